package dev.warrener.cli.lint;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What RabbitMQ 3.13 to 4.3 ask of a policy's definition. Unlike an argument, a key that they do not know is refused. */
final class PolicyRules {
    private static final String DEFINITION = "definition";

    /** The keys that an operator policy may have, as any other may. */
    private static final Map<String, ValueRule> LIMITS = Map.ofEntries(
            entry("delayed-retry-max", ValueRule.POSITIVE),
            entry("delayed-retry-min", ValueRule.POSITIVE),
            entry("delayed-retry-type", ValueRule.RETRY_TYPE),
            entry("delivery-limit", ValueRule.WHOLE),
            entry("expires", ValueRule.POSITIVE),
            entry("max-in-memory-bytes", ValueRule.COUNT),
            entry("max-in-memory-length", ValueRule.COUNT),
            entry("max-length", ValueRule.COUNT),
            entry("max-length-bytes", ValueRule.COUNT),
            entry("member-placement-tag", ValueRule.ANY),
            entry("message-ttl", ValueRule.COUNT),
            entry("overflow", ValueRule.OVERFLOW),
            entry("queue-master-locator", ValueRule.ANY),
            entry("queue-version", ValueRule.between(1, 2)),
            entry("target-group-size", ValueRule.POSITIVE));

    private static final Map<String, ValueRule> OTHERS = Map.ofEntries(
            entry("alternate-exchange", ValueRule.TEXT),
            entry("consumer-disconnected-timeout", ValueRule.COUNT),
            entry("consumer-timeout", ValueRule.COUNT),
            entry("dead-letter-exchange", ValueRule.TEXT),
            entry("dead-letter-routing-key", ValueRule.TEXT),
            entry("dead-letter-strategy", ValueRule.DEAD_LETTER_STRATEGY),
            entry("federation-upstream", ValueRule.TEXT),
            entry("federation-upstream-pattern", ValueRule.TEXT),
            entry("federation-upstream-set", ValueRule.TEXT),
            entry("initial-cluster-size", ValueRule.COUNT),
            entry("max-age", ValueRule.AGE),
            entry("queue-leader-locator", ValueRule.oneOf("client-local", "balanced", "random", "least-leaders")),
            entry("queue-mode", ValueRule.QUEUE_MODE),
            entry("routing-key", ValueRule.ANY),
            entry("shards-per-node", ValueRule.ANY),
            entry("stream-filter-size-bytes", ValueRule.FILTER_SIZE),
            entry("stream-max-segment-size-bytes", ValueRule.between(0, 3_000_000_000L)));

    private static final Set<String> MIRRORING = Set.of(
            "ha-mode",
            "ha-params",
            "ha-promote-on-failure",
            "ha-promote-on-shutdown",
            "ha-sync-batch-size",
            "ha-sync-mode");
    private static final Set<String> KEYS = new TreeSet<>(Stream.of(LIMITS.keySet(), OTHERS.keySet(), MIRRORING)
            .flatMap(Set::stream)
            .toList());

    private PolicyRules() {}

    static Stream<Violation> check(JsonNode spec, boolean operatorPolicy) {
        if (Setting.in(spec, DEFINITION).findAny().isEmpty()) {
            return Stream.of(Violation.mistake("spec." + DEFINITION, "must have at least one key"));
        }
        return Setting.in(spec, DEFINITION).flatMap(setting -> key(setting, operatorPolicy).stream());
    }

    private static Optional<Violation> key(Setting setting, boolean operatorPolicy) {
        String key = setting.key();
        if (operatorPolicy && OTHERS.containsKey(key)) {
            return Optional.of(Violation.mistake(setting.field(), "is for a Policy, and not for an OperatorPolicy"));
        }
        if (MIRRORING.contains(key)) {
            return Optional.of(Violation.warning(
                    setting.field(), "RabbitMQ 4 has no mirrored queues, and refuses this key. Use quorum queues"));
        }
        ValueRule rule = LIMITS.containsKey(key) ? LIMITS.get(key) : OTHERS.get(key);
        if (rule != null) {
            return setting.against(rule);
        }
        boolean typo = Spelling.isTypo(key, KEYS);
        String message = "RabbitMQ refuses a key that it does not know" + (typo ? "" : ", unless a plugin adds it");
        return Optional.of(new Violation(typo, setting.field(), message + Spelling.hint(key, KEYS)));
    }
}
