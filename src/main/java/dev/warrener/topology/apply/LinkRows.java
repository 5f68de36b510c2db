package dev.warrener.topology.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.warrener.kube.Json;
import dev.warrener.limit.Excerpt;
import dev.warrener.topology.model.Link;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import java.net.URLDecoder;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads what the broker lists of shovels and of federation links. */
final class LinkRows {
    private static final int LONGEST_KEPT = 2_000;
    private static final int LONGEST_SHOWN = 300;

    /** A link that is held up by flow control or by an alarm is connected, and goes on by itself. */
    private static final Set<String> RUNNING = Set.of("running", "flow", "blocked");

    /** Process ids, references and the client's own port differ in each attempt. */
    private static final Pattern OF_ONE_ATTEMPT = Pattern.compile("(#[A-Za-z]{3,4})?<[\\d.]{5,60}>|:\\d{1,5}(?= ->)");

    private static final Pattern PASSWORD = Pattern.compile("://[^:/@]*+:([^/]*)@|[?&]password=([^&]*)");
    private static final String WITHHELD = "its words are withheld, as they may quote a password";
    private static final Pattern MAY_QUOTE_A_PASSWORD = Pattern.compile("://|amqp_params|<<\\d|\\{plain,|/utf8");

    /**
     * The worst of an object's links.
     *
     * @param subject the federated exchange or queue; "" for a shovel
     * @param reason in the broker's words, which may hold a password
     */
    record Worst(Link.State state, String subject, String reason) {
        private static final List<Link.State> WORST_FIRST =
                List.of(Link.State.DOWN, Link.State.STARTING, Link.State.RUNNING);

        /** The broker lists links in no fixed order, and the message must not change with that. */
        Worst or(Worst other) {
            Comparator<Worst> order = Comparator.<Worst>comparingInt(link -> WORST_FIRST.indexOf(link.state))
                    .thenComparing(Worst::subject);
            return order.compare(this, other) <= 0 ? this : other;
        }

        @Override
        public String toString() {
            return state.toString();
        }
    }

    private LinkRows() {}

    static ObjectKey keyOf(ObjectType type, JsonNode row) {
        return type.of(Json.text(row, "/vhost"), Json.text(row, type == ObjectType.SHOVELS ? "/name" : "/upstream"));
    }

    static Worst read(ObjectType type, JsonNode row) {
        boolean shovel = type == ObjectType.SHOVELS;
        String word = Json.text(row, shovel ? "/state" : "/status");
        String field = row.has("queue") ? "queue" : "exchange";
        String subject = shovel
                ? ""
                : "%s \"%s\"".formatted(field, Excerpt.of(row.path(field).asString(""), LONGEST_SHOWN));
        if (RUNNING.contains(word) || word.equals("starting")) {
            return new Worst(RUNNING.contains(word) ? Link.State.RUNNING : Link.State.STARTING, subject, "");
        }
        String reason = row.path(shovel ? "reason" : "error").asString(word);
        return new Worst(Link.State.DOWN, subject, Excerpt.of(reason.replaceAll("\\s++", " "), LONGEST_KEPT));
    }

    /** @param uris those of the link, whose passwords must not be shown */
    static Link describe(ObjectType type, Optional<Worst> listed, List<String> uris) {
        if (listed.isEmpty()) {
            String noPolicy = "the broker lists no link: it makes one only where a policy applies this upstream";
            return type == ObjectType.SHOVELS
                    ? new Link(Link.State.NOT_REPORTED, "the broker does not list the shovel's state")
                    : new Link(Link.State.NO_LINK, noPolicy);
        }
        Worst worst = listed.get();
        String subject = worst.subject().isEmpty() ? "the shovel" : "the link of " + worst.subject();
        String down = "%s is down: %s (the broker tries again by itself, and its log has the details)";
        return switch (worst.state()) {
            case RUNNING -> new Link(worst.state(), "");
            case STARTING -> new Link(worst.state(), subject + " is still connecting");
            default -> new Link(worst.state(), down.formatted(subject, shown(worst.reason(), uris)));
        };
    }

    private static String shown(String reason, List<String> uris) {
        if (MAY_QUOTE_A_PASSWORD.matcher(reason).find()) {
            return WITHHELD;
        }
        String shown = reason;
        for (String password : uris.stream().flatMap(LinkRows::passwordsIn).toList()) {
            shown = shown.replace(password, "\0");
        }
        String steady = OF_ONE_ATTEMPT.matcher(shown).replaceAll("").replace("\0", "[hidden]");
        return Excerpt.of(steady, LONGEST_SHOWN);
    }

    /** Each password in every form: as it is in the URI, decoded, and as Erlang would quote it. */
    private static Stream<String> passwordsIn(String uri) {
        return PASSWORD.matcher(uri)
                .results()
                .map(found -> requireNonNullElse(found.group(1), found.group(2)))
                .flatMap(password -> Stream.of(password, decoded(password)))
                .flatMap(password -> Stream.of(password.replace("\\", "\\\\").replace("\"", "\\\""), password))
                .filter(password -> !password.isEmpty());
    }

    private static String decoded(String password) {
        try {
            return URLDecoder.decode(password.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            // The password has a plain percent sign, so it has no decoded form.
            return password;
        }
    }
}
