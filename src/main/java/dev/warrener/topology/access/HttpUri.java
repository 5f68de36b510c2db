package dev.warrener.topology.access;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.broker.Credentials;
import dev.warrener.broker.Endpoint;
import dev.warrener.topology.model.Problem;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The address of an HTTP API, as somebody typed it or copied it from a browser.
 *
 * @param pathPrefix as {@code /prefix}, or ""
 * @param login what the text had before an {@code @}
 */
record HttpUri(boolean tls, String host, int port, String pathPrefix, Optional<Credentials> login) {
    private static final int HIGHEST_PORT = 65_535;
    private static final Pattern SERVICE = Pattern.compile("([^.]+\\.[^.]+)(\\.svc(\\..*?)??\\.?)?");

    /** @param refusal makes the error from a phrase that never quotes the text, which may hold a password */
    static HttpUri parse(String typed, Function<String, Problem> refusal) {
        String text = typed.replace("\uFEFF", "").strip().replaceFirst("/#/.*", "");
        URI uri;
        try {
            uri = new URI(text.contains("://") ? text : "http://" + text).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw refusal.apply("is not a URL: " + e.getReason().toLowerCase(Locale.ROOT));
        }
        String scheme = requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
        if (!scheme.equals("http") && !scheme.equals("https")) {
            throw refusal.apply("must start with http:// or https://"
                    + (scheme.startsWith("amqp") ? ": it is the management API's address, not AMQP's" : ""));
        }
        // An unescaped password usually causes these, and part of it would be taken for the host.
        boolean spills = uri.getRawQuery() != null
                || uri.getRawFragment() != null
                || uri.getRawPath().contains("@");
        if (uri.getHost() == null || uri.getPort() > HIGHEST_PORT || spills) {
            throw refusal.apply("must have the form http://HOST:PORT/PREFIX");
        }
        boolean tls = scheme.equals("https");
        int usualPort = tls ? 443 : 80;
        String host = uri.getHost().replaceAll("^\\[|]$", "").toLowerCase(Locale.ROOT);
        String prefix = uri.getRawPath().replaceFirst("(?<!/)/++$", "").replaceFirst("/api$", "");
        Optional<Credentials> login = Optional.ofNullable(uri.getUserInfo())
                .map(info -> info.split(":", 2))
                .map(parts -> new Credentials(parts[0], parts.length > 1 ? parts[1] : ""));
        return new HttpUri(tls, host, uri.getPort() < 0 ? usualPort : uri.getPort(), prefix, login);
    }

    Endpoint endpoint(String namespace, String trusted, Credentials user, Optional<Endpoint.ClientCertificate> own) {
        return new Endpoint(namespace, host, port, host, pathPrefix, tls, trusted, user, own);
    }

    /**
     * A name that is equal for the usual ways of naming one broker: a Service's longer names and its two ports.
     *
     * @param domains what may follow {@code .svc}; under any other domain the name may be anybody's
     */
    String brokerId(Set<String> domains) {
        Matcher service = SERVICE.matcher(host);
        boolean isService = service.matches()
                && (service.group(2) == null
                        ? port == 15672 || port == 15671
                        : service.group(3) == null || domains.contains(service.group(3)));
        return isService ? service.group(1) : host + ":" + port + pathPrefix;
    }
}
