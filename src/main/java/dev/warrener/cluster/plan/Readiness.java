package dev.warrener.cluster.plan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Says which pod the cluster is waiting for, and why if that is known. The words stay the same while a pod goes through
 * its ordinary stages, so that replacing it does not cost a status write for each.
 */
final class Readiness {
    /** A new pod is often unschedulable for a moment, while its volume is bound or detached. */
    private static final Duration SCHEDULING_PATIENCE = Duration.ofSeconds(10);

    static final Duration STOPPING_PATIENCE = Duration.ofMinutes(2);
    private static final Duration EVENT_CLOCK_SLACK = Duration.ofSeconds(5);
    private static final int MOST_NAMED = 5;

    private Readiness() {}

    static void explain(Draft draft, Pods pods) {
        if (pods.allReady()) {
            if (pods.revision().isEmpty() && pods.wanted() > 0) {
                draft.waits.add(new Finding(
                        "AwaitingStatefulSet", "Kubernetes has not yet taken in the StatefulSet's latest change"));
            }
            return;
        }
        cause(draft, pods).ifPresent(cause -> draft.waits.add(0, cause));
        Set<String> ready = pods.ready().stream().map(BrokerPod::name).collect(toSet());
        String awaited = IntStream.range(0, pods.wanted())
                .mapToObj(draft.snapshot().names()::pod)
                .filter(name -> !ready.contains(name))
                .limit(MOST_NAMED)
                .collect(joining(", "));
        draft.waits.add(
                awaited.isEmpty()
                        ? new Finding("PodsStopping", "Waiting for pods to stop")
                        : new Finding("PodsNotReady", "Waiting for " + awaited + " to become ready"));
    }

    private static Optional<Finding> cause(Draft draft, Pods pods) {
        for (BrokerPod pod : pods.all()) {
            if (pod.stoppingSince()
                    .filter(since -> draft.reached(since.plus(STOPPING_PATIENCE)))
                    .isPresent()) {
                return Optional.of(
                        new Finding(
                                "PodStuckStopping",
                                "Pod " + pod.name()
                                        + " has been stopping for minutes; it waits until its queues keep a majority without it"));
            }
            Optional<BrokerPod.Trouble> trouble =
                    pod.trouble().filter(found -> draft.reached(found.since().plus(SCHEDULING_PATIENCE)));
            if (trouble.isPresent() && !pod.stopping()) {
                return Optional.of(new Finding(
                        trouble.get().reason(),
                        "Pod " + pod.name() + ": " + trouble.get().message()));
            }
        }
        return pods.all().size() < pods.wanted() ? createFailure(draft.snapshot(), pods) : Optional.empty();
    }

    /** Events outlive their cause, so only one from the present spell of missing pods counts. */
    private static Optional<Finding> createFailure(Snapshot snapshot, Pods pods) {
        Instant spell = Report.notAllReadySince(snapshot).minus(EVENT_CLOCK_SLACK);
        return snapshot.createFailures().stream()
                .filter(failure -> failure.statefulSetUid()
                                .equals(pods.statefulSet().meta().uid())
                        && failure.at().isAfter(spell))
                // The StatefulSet controller trips over its own cache now and then.
                .filter(failure -> !failure.message().contains("already exists"))
                .max(Comparator.comparing(Snapshot.CreateFailure::at).thenComparing(Snapshot.CreateFailure::message))
                .map(failure -> new Finding("PodsNotCreated", failure.message()));
    }
}
