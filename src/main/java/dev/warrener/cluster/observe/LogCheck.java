package dev.warrener.cluster.observe;

import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Placement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether the members of the queues, the streams and the internal logs hold their logs. Only exec can tell. */
public sealed interface LogCheck {
    /** The cluster has one node, or no queue. */
    record NotNeeded() implements LogCheck {}

    record Failed(String cause) implements LogCheck {}

    record Done(Placement placement) implements LogCheck {}

    default Optional<Placement> found() {
        return this instanceof Done done ? Optional.of(done.placement()) : Optional.empty();
    }

    default boolean passed() {
        return this instanceof NotNeeded
                || found().filter(found -> found.incomplete().findAny().isEmpty())
                        .isPresent();
    }

    /** Corrects what a node says would lose its majority without it, since RabbitMQ counts every member that runs. */
    default NodeReport correct(NodeReport report, BrokerPod pod) {
        if (this instanceof Failed) {
            return report.withCritical(report.critical().filter(named -> !named.isEmpty()));
        }
        List<String> more = found().stream()
                .flatMap(found ->
                        found.members().stream().filter(pod::isNode).flatMap(node -> found.dependingOn(node).stream()))
                .toList();
        Optional<Stream<String>> all = report.critical().map(named -> Stream.concat(named.stream(), more.stream()));
        return report.withCritical(all.map(names -> names.distinct().sorted().toList()));
    }
}
