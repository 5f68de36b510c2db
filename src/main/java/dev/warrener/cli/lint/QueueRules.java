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

/** What RabbitMQ 3.13 to 4.3 ask of a queue's type and arguments. */
final class QueueRules {
    static final String TYPE_ARGUMENT = "x-queue-type";

    private static final String CLASSIC = "classic";
    private static final String QUORUM = "quorum";
    private static final String STREAM = "stream";
    private static final List<String> TYPES = List.of(CLASSIC, QUORUM, STREAM);
    private static final String DEAD_LETTER_EXCHANGE = "x-dead-letter-exchange";
    private static final String DEAD_LETTER_KEY = "x-dead-letter-routing-key";
    private static final long TEN_YEARS_IN_MILLISECONDS = 315_360_000_000L;

    /** @param refusedByOthers whether every release refuses it for the built-in types that are not listed */
    private record Argument(ValueRule rule, List<String> types, boolean refusedByOthers) {}

    private static final Map<String, Argument> ARGUMENTS = Map.ofEntries(
            entry(TYPE_ARGUMENT, ofAll(ValueRule.ANY)),
            entry("x-max-length-bytes", ofAll(ValueRule.COUNT)),
            entry(
                    "x-queue-leader-locator",
                    ofAll(ValueRule.oneOf("client-local", "balanced", "random", "least-leaders", "min-masters"))),
            entry("x-expires", of(ValueRule.between(1, TEN_YEARS_IN_MILLISECONDS), CLASSIC, QUORUM)),
            entry("x-message-ttl", of(ValueRule.between(0, TEN_YEARS_IN_MILLISECONDS), CLASSIC, QUORUM)),
            entry(DEAD_LETTER_EXCHANGE, of(ValueRule.TEXT, CLASSIC, QUORUM)),
            entry(DEAD_LETTER_KEY, of(ValueRule.TEXT, CLASSIC, QUORUM)),
            entry("x-max-length", of(ValueRule.COUNT, CLASSIC, QUORUM)),
            entry("x-overflow", of(ValueRule.OVERFLOW, CLASSIC, QUORUM)),
            entry("x-single-active-consumer", of(ValueRule.BOOLEAN, CLASSIC, QUORUM)),
            entry("x-max-priority", of(ValueRule.between(0, 255), CLASSIC)),
            entry("x-queue-mode", of(ValueRule.QUEUE_MODE.advised(), CLASSIC)),
            entry("x-queue-version", of(ValueRule.between(1, 2), CLASSIC)),
            entry("x-queue-master-locator", of(ValueRule.TEXT.advised(), CLASSIC)),
            entry("x-dead-letter-strategy", of(ValueRule.DEAD_LETTER_STRATEGY, QUORUM)),
            entry("x-delivery-limit", of(ValueRule.WHOLE.advised(), QUORUM)),
            entry("x-max-in-memory-length", of(ValueRule.COUNT, QUORUM)),
            entry("x-max-in-memory-bytes", of(ValueRule.COUNT, QUORUM)),
            entry("x-quorum-initial-group-size", of(ValueRule.POSITIVE, QUORUM)),
            entry("x-max-age", of(ValueRule.AGE, STREAM)),
            entry("x-initial-cluster-size", of(ValueRule.POSITIVE, STREAM)),
            entry("x-stream-max-segment-size-bytes", of(ValueRule.COUNT, STREAM)),
            entry("x-stream-filter-size-bytes", since43(ValueRule.FILTER_SIZE, STREAM)),
            entry("x-consumer-timeout", since43(ValueRule.COUNT, QUORUM)),
            entry("x-consumer-disconnected-timeout", since43(ValueRule.COUNT, QUORUM)),
            entry("x-delayed-retry-type", since43(ValueRule.RETRY_TYPE, QUORUM)),
            entry("x-delayed-retry-min", since43(ValueRule.COUNT, QUORUM)),
            entry("x-delayed-retry-max", since43(ValueRule.COUNT, QUORUM)),
            entry("x-quorum-target-group-size", ofAll(ValueRule.POSITIVE.advised())),
            entry("x-member-placement-tag", ofAll(ValueRule.TEXT.advised())),
            entry("x-message-deduplication", ofAll(ValueRule.ANY)));
    private static final Set<String> NAMES = new TreeSet<>(ARGUMENTS.keySet());

    private QueueRules() {}

    static Stream<Violation> check(JsonNode spec) {
        String type = typeOf(spec);
        return Stream.of(type(spec, type).stream(), properties(spec, type), arguments(spec, "arguments", type))
                .flatMap(violations -> violations);
    }

    /** The type that the operator asks for; "" for the vhost's default. */
    static String typeOf(JsonNode spec) {
        String stated = Json.text(spec, "/type");
        return stated.isEmpty() ? spec.path("arguments").path(TYPE_ARGUMENT).asString("") : stated;
    }

    /** Checks the map at that field of the spec. */
    static Stream<Violation> arguments(JsonNode spec, String map, String type) {
        return Setting.in(spec, map).flatMap(setting -> argument(setting, type, spec.path(map)).stream());
    }

    private static Optional<Violation> type(JsonNode spec, String type) {
        String argument = "spec.arguments." + TYPE_ARGUMENT;
        // The broker takes this word for the vhost's default.
        if (type.isEmpty() || type.equals("undefined")) {
            return Optional.empty();
        }
        if (TYPES.contains(type)) {
            JsonNode other = spec.path("arguments").path(TYPE_ARGUMENT);
            boolean differs = !other.isNull() && !other.asString(type).equals(type);
            return Optional.of(Violation.warning(argument, "is ignored, since spec.type names another type"))
                    .filter(unused -> differs);
        }
        String field = Json.text(spec, "/type").isEmpty() ? argument : "spec.type";
        String choices = String.join(", ", TYPES);
        String hint = Spelling.hint(type, TYPES);
        Violation typo = Violation.mistake(field, "must be one of " + choices + hint);
        return Optional.of(Spelling.isTypo(type, TYPES) ? typo : Violation.unknownType(field, choices, hint));
    }

    private static Stream<Violation> properties(JsonNode spec, String type) {
        Stream.Builder<Violation> violations = Stream.builder();
        if (type.equals(QUORUM) || type.equals(STREAM)) {
            if (spec.path("autoDelete").asBoolean(false)) {
                violations.add(Violation.mistake("spec.autoDelete", "cannot be true for the type " + type));
            }
            if (!spec.path("durable").asBoolean(true)) {
                violations.add(Violation.mistake("spec.durable", "cannot be false for the type " + type));
            }
        }
        return violations.build();
    }

    private static Optional<Violation> argument(Setting setting, String type, JsonNode all) {
        Argument known = ARGUMENTS.get(setting.key());
        if (known == null) {
            return setting.ifMisspelt(NAMES);
        }
        if (TYPES.contains(type) && !known.types().contains(type)) {
            String who = known.refusedByOthers() ? "RabbitMQ" : "RabbitMQ 4.3";
            String message =
                    who + " refuses it for the type " + type + ": it is for " + String.join(" and ", known.types());
            return Optional.of(new Violation(known.refusedByOthers(), setting.field(), message));
        }
        if (setting.key().equals(DEAD_LETTER_KEY) && !all.hasNonNull(DEAD_LETTER_EXCHANGE)) {
            return Optional.of(
                    Violation.mistake(setting.field(), "needs the argument " + DEAD_LETTER_EXCHANGE + " too"));
        }
        return setting.against(known.rule());
    }

    private static Argument of(ValueRule rule, String... types) {
        return new Argument(rule, List.of(types), true);
    }

    private static Argument ofAll(ValueRule rule) {
        return new Argument(rule, TYPES, true);
    }

    /** Earlier releases do not check it. */
    private static Argument since43(ValueRule rule, String type) {
        return new Argument(rule.advised(), List.of(type), false);
    }
}
