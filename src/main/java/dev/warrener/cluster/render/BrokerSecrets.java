package dev.warrener.cluster.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warrener.broker.Credentials;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.kube.apply.Desired;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The Erlang cookie's Secret and the default user's. Neither function makes up a value: it is given those to keep. */
public final class BrokerSecrets {
    public static final String COOKIE_KEY = ".erlang.cookie";

    /** Takes the cookie as the Secret has it, in base64. */
    public static Desired cookie(ClusterModel model, String encodedCookie) {
        return secret(model, model.names().cookie(), Json.object().put(COOKIE_KEY, encodedCookie));
    }

    /**
     * Adds what applications need to connect.
     *
     * @param kept the Secret's present {@code data}, whose credentials stay byte for byte
     */
    public static Desired defaultUser(ClusterModel model, Credentials user, JsonNode kept) {
        Map<String, String> values = connectionDetails(model, user);
        values.put("username", user.username());
        values.put("password", user.password());
        user.asConf().ifPresent(conf -> values.put(Credentials.CONF_KEY, conf));

        ObjectNode data = new SecretData(values).encoded();
        keysToKeep(user, kept).stream()
                .filter(key -> !kept.path(key).asString("").isEmpty())
                .forEach(key -> data.set(key, kept.path(key)));
        return secret(model, model.names().defaultUser(), data);
    }

    /** The file that an empty node starts from follows the two keys, which are what people edit. */
    private static List<String> keysToKeep(Credentials user, JsonNode kept) {
        String keptConf = new String(
                Base64.getDecoder().decode(kept.path(Credentials.CONF_KEY).asString("")), UTF_8);
        boolean confIsStale =
                user.asConf().isPresent() && !Credentials.fromConf(keptConf).equals(Optional.of(user));
        return confIsStale ? List.of("username", "password") : List.of("username", "password", Credentials.CONF_KEY);
    }

    private static Map<String, String> connectionDetails(ClusterModel model, Credentials user) {
        Map<String, String> values = new TreeMap<>();
        boolean tls = isServedWithTls(model, Protocol.AMQP);
        boolean isExposed = Services.exposes(model, Protocol.AMQP.port(tls).name());
        String host = Names.hostOf(
                isExposed ? model.names().clientService() : model.names().internalService());
        int port = Protocol.AMQP.port(tls).number();
        String scheme = tls ? "amqps" : "amqp";
        values.put("provider", "rabbitmq");
        values.put("type", "rabbitmq");
        values.put("host", host);
        values.put("port", Integer.toString(port));
        String login = escape(user.username()) + ":" + escape(user.password());
        values.put("connection_string", scheme + "://" + login + "@" + host + ":" + port + "/");
        for (Protocol protocol : Protocol.enabled(model)) {
            Protocol.Port served = protocol.port(isServedWithTls(model, protocol));
            if (protocol.isOptional() && Services.exposes(model, served.name()) == isExposed) {
                values.put(protocol.port(false).name() + "-port", Integer.toString(served.number()));
            }
        }
        return values;
    }

    /** TLS is preferred, unless the client Service has only the plain port. */
    private static boolean isServedWithTls(ClusterModel model, Protocol protocol) {
        boolean hasPlain =
                !model.tlsOnly() && Services.exposes(model, protocol.port(false).name());
        return model.tls() && (Services.exposes(model, protocol.port(true).name()) || !hasPlain);
    }

    private static Desired secret(ClusterModel model, Ref ref, ObjectNode data) {
        ObjectMeta metadata = ChildMetadata.of(model, ref);
        // Retained data opens only with the credentials that it was made with, so they must stay as long as it does.
        if (model.claimsOutliveCluster()) {
            metadata.setOwnerReferences(List.of());
        }
        ObjectNode secret = Json.object();
        secret.set("metadata", Json.tree(metadata));
        secret.set("data", data);
        return Desired.of(Kind.SECRET, secret);
    }

    private static String escape(String userInfo) {
        return URLEncoder.encode(userInfo, UTF_8).replace("+", "%20");
    }
}
