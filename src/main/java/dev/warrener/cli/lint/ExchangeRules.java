package dev.warrener.cli.lint;

import static java.util.Map.entry;

import dev.warrener.kube.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What RabbitMQ and its usual plugins ask of an exchange's type and arguments. */
final class ExchangeRules {
    private static final String DELAYED = "x-delayed-message";
    private static final String DELAYED_TYPE = "x-delayed-type";
    private static final List<String> STANDARD_TYPES = List.of("direct", "fanout", "topic", "headers");
    private static final List<String> TYPES = Stream.concat(
                    STANDARD_TYPES.stream(),
                    Stream.of(
                            "x-consistent-hash",
                            DELAYED,
                            "x-federation-upstream",
                            "x-jms-topic",
                            "x-local-random",
                            "x-lvc",
                            "x-management",
                            "x-message-deduplication",
                            "x-modulus-hash",
                            "x-random",
                            "x-recent-history",
                            "x-rtopic"))
            .toList();
    private static final Map<String, ValueRule> ARGUMENTS = Map.ofEntries(
            entry("alternate-exchange", ValueRule.TEXT),
            entry("hash-header", ValueRule.TEXT.advised()),
            entry("hash-property", ValueRule.TEXT.advised()),
            entry(DELAYED_TYPE, ValueRule.TEXT.advised()),
            entry("x-recent-history-length", ValueRule.ANY),
            entry("x-cache-size", ValueRule.ANY),
            entry("x-cache-ttl", ValueRule.ANY),
            entry("x-cache-persistence", ValueRule.ANY));
    private static final Set<String> NAMES = new TreeSet<>(ARGUMENTS.keySet());

    private ExchangeRules() {}

    static Stream<Violation> check(JsonNode spec) {
        return Stream.concat(
                type(spec).stream(), Setting.in(spec, "arguments").flatMap(setting -> argument(setting).stream()));
    }

    private static Optional<Violation> type(JsonNode spec) {
        String type = Json.text(spec, "/type");
        if (type.equals(DELAYED) && !spec.path("arguments").hasNonNull(DELAYED_TYPE)) {
            return Optional.of(Violation.warning("spec.type", "its plugin needs the argument " + DELAYED_TYPE));
        }
        if (type.isEmpty() || TYPES.contains(type)) {
            return Optional.empty();
        }
        String choices = String.join(", ", STANDARD_TYPES);
        // AMQP keeps the names that start with x- for extensions.
        if (!type.startsWith("x-") && Spelling.isTypo(type, STANDARD_TYPES)) {
            return Optional.of(Violation.mistake(
                    "spec.type",
                    "must be one of " + choices + ", or a plugin's type" + Spelling.hint(type, STANDARD_TYPES)));
        }
        return Optional.of(Violation.unknownType("spec.type", choices, Spelling.hint(type, TYPES)));
    }

    private static Optional<Violation> argument(Setting setting) {
        ValueRule rule = ARGUMENTS.get(setting.key());
        return rule == null ? setting.ifMisspelt(NAMES) : setting.against(rule);
    }
}
