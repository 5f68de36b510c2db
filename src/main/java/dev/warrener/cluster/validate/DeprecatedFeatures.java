package dev.warrener.cluster.validate;

import static java.util.stream.Collectors.joining;

import dev.warrener.broker.ConfFile;
import dev.warrener.broker.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What becomes of RabbitMQ's deprecated features, from their declarations in its source up to 4.3. */
final class DeprecatedFeatures {
    private static final Version V4_0 = new Version(4, 0, 0);
    private static final Version V4_3 = new Version(4, 3, 0);
    private static final Version NEWEST_KNOWN = V4_3;

    private static final String MIRRORING = "classic_queue_mirroring";
    private static final String TRANSIENT_QUEUES = "transient_nonexcl_queues";

    private static final Map<String, Version> REMOVED_IN = Map.of(MIRRORING, V4_0, "ram_node_type", V4_3);

    /** A node does not boot while one of these is in use, unless its configuration permits that. */
    private static final Map<String, Version> DENIED_IN = Map.of(
            TRANSIENT_QUEUES,
            V4_3,
            "amqp_address_v1",
            V4_3,
            "amqp_filter_set_bug",
            V4_3,
            "global_qos",
            V4_3,
            "queue_master_locator",
            V4_3);

    private DeprecatedFeatures() {}

    /** Why brokers that use these cannot go to that series with that configuration, and the way out. */
    static Optional<String> obstacle(List<String> inUse, Version to, ConfFile config) {
        String all = inUse.stream()
                .sorted()
                .flatMap(feature -> obstacle(feature, to, config).stream())
                .collect(joining(". Also, "));
        return Optional.of(all).filter(text -> !text.isEmpty());
    }

    private static Optional<String> obstacle(String feature, Version to, ConfFile config) {
        String series = UpgradeGate.name(to);
        String used = "the deprecated feature " + feature + " is in use, and ";
        if (isReached(REMOVED_IN, feature, to)) {
            return Optional.of(
                    feature.equals(MIRRORING)
                            ? used + series + " would leave each mirrored queue with one copy. Move to quorum queues,"
                                    + " and take ha-mode out of every policy and operator policy"
                            : used + series + " does not have it any more. Stop using it first");
        }
        if (!NEWEST_KNOWN.isAtLeast(to)) {
            return Optional.of(used + "this operator does not know whether " + series
                    + " still boots with it. Stop using it, or check the release notes");
        }
        String permit = "deprecated_features.permit." + feature;
        if (!isReached(DENIED_IN, feature, to) || config.value(permit).equals(Optional.of("true"))) {
            return Optional.empty();
        }
        String stop = feature.equals(TRANSIENT_QUEUES)
                ? "Delete the queues that are neither durable nor exclusive"
                : "Stop using it";
        return Optional.of(used + series + " would not boot. " + stop + ", or add `" + permit
                + " = true` to spec.rabbitmq.additionalConfig");
    }

    private static boolean isReached(Map<String, Version> phases, String feature, Version series) {
        return Optional.ofNullable(phases.get(feature))
                .filter(series::isAtLeast)
                .isPresent();
    }
}
