package dev.warrener.cluster.validate;

import static java.util.stream.Collectors.joining;

import dev.warrener.broker.ConfFile;
import dev.warrener.broker.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What becomes of RabbitMQ's deprecated features, from their declarations in its source up to 4.3. */
final class DeprecatedFeatures {
    private static final Version V4_0 = new Version(4, 0, 0);
    private static final Version V4_3 = new Version(4, 3, 0);
    private static final Version NEWEST_KNOWN = V4_3;

    private static final String MIRRORING = "classic_queue_mirroring";
    private static final String TRANSIENT_QUEUES = "transient_nonexcl_queues";

    private static final Map<String, Version> REMOVED_IN = Map.of(MIRRORING, V4_0, "ram_node_type", V4_3);

    /** From 4.3 on, a node does not boot while one of these is in use, unless its configuration permits that. */
    private static final Set<String> DENIED =
            Set.of(TRANSIENT_QUEUES, "amqp_address_v1", "amqp_filter_set_bug", "global_qos", "queue_master_locator");

    /** Why brokers that use these cannot go to that series with that configuration, and the way out. */
    static Optional<String> obstacle(List<String> inUse, Version to, ConfFile config) {
        Stream<String> obstacles = inUse.stream().sorted().flatMap(feature -> obstacle(feature, to, config).stream());
        return Optional.of(obstacles.collect(joining(". Also, "))).filter(text -> !text.isEmpty());
    }

    private static Optional<String> obstacle(String feature, Version to, ConfFile config) {
        String series = to.seriesName();
        String used = "the deprecated feature " + feature + " is in use, and ";
        if (Optional.ofNullable(REMOVED_IN.get(feature)).filter(to::isAtLeast).isPresent()) {
            String mirrors = " would leave each mirrored queue with one copy. Move to quorum queues,"
                    + " and take ha-mode out of every policy and operator policy";
            String other = " does not have it any more. Stop using it first";
            return Optional.of(used + series + (feature.equals(MIRRORING) ? mirrors : other));
        }
        if (!NEWEST_KNOWN.isAtLeast(to)) {
            return Optional.of(used + "this operator does not know whether " + series
                    + " still boots with it. Stop using it, or check the release notes");
        }
        String permit = "deprecated_features.permit." + feature;
        if (!DENIED.contains(feature)
                || !to.isAtLeast(V4_3)
                || config.value(permit).equals(Optional.of("true"))) {
            return Optional.empty();
        }
        String stop = feature.equals(TRANSIENT_QUEUES)
                ? "Delete the queues that are neither durable nor exclusive"
                : "Stop using it";
        return Optional.of(used + series + " would not boot. " + stop + ", or add `" + permit
                + " = true` to spec.rabbitmq.additionalConfig");
    }
}
