package dev.warrener.cluster.health;

import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.membership.PendingBackfill;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerPod.StartFailure;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.Snapshot.CreateFailure;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.StartedVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Says why a pod does not start or stop, and what a person can do about it. */
final class PodFailures {
    static final Duration STOPPING_PATIENCE = Duration.ofMinutes(2);

    /** A new pod is often unschedulable for a moment, while its volume is bound or detached. */
    private static final Duration SCHEDULING_PATIENCE = Duration.ofSeconds(10);

    /** The kubelet fails a start that coincides with a change of a mounted ConfigMap, and then tries again. */
    private static final Duration START_PATIENCE = Duration.ofMinutes(1);

    /** Enough for an autoscaler to add a machine, or for all nodes to boot together. */
    private static final Duration RECOVERY_PATIENCE = Duration.ofMinutes(3);

    /** Twice what the startup probe allows. */
    private static final Duration BOOT_PATIENCE = Duration.ofMinutes(10);

    private static final Duration EVENT_CLOCK_SLACK = Duration.ofSeconds(5);

    private static final String NOT_CREATED = "PodsNotCreated";

    /** The first cause that is found, and the times at which one that comes before it would show. */
    static StepResult first(Snapshot snapshot, Pods pods) {
        List<Supplier<StepResult>> checks = new ArrayList<>();
        Stream.concat(pods.all().stream(), pods.former(snapshot).stream())
                .forEach(pod -> checks.add(
                        () -> pod.stopping() ? stuckStopping(snapshot, pod) : notStarting(snapshot, pods, pod)));
        checks.add(() -> pods.all().size() < pods.wanted() ? createFailure(snapshot, pods) : StepResult.NONE);
        checks.add(() -> lostMajority(snapshot, pods));
        pods.all().forEach(pod -> checks.add(() -> neverReady(snapshot, pod)));

        List<StepResult> results = new ArrayList<>();
        for (Supplier<StepResult> check : checks) {
            StepResult result = check.get();
            results.add(result);
            if (!result.waits().isEmpty()) {
                break;
            }
        }
        return StepResult.all(results.stream());
    }

    private static StepResult stuckStopping(Snapshot snapshot, BrokerPod pod) {
        String message = "Pod %1$s has been stopping for minutes; it waits until its queues keep a majority without it."
                + " Bring the other nodes up, or let it go with: kubectl exec %1$s -c %2$s -- touch %3$s";
        return stall("PodStuckStopping", message.formatted(pod.name(), NodeShell.CONTAINER, PodLifecycle.SKIP_FILE))
                .notBefore(pod.stoppingSince().orElseThrow().plus(STOPPING_PATIENCE), snapshot);
    }

    private static StepResult notStarting(Snapshot snapshot, Pods pods, BrokerPod pod) {
        if (pod.startFailure().isEmpty()) {
            return StepResult.NONE;
        }
        StartFailure failure = pod.startFailure().get();
        String reason = failure.reason();
        String problem = "Pod " + pod.name() + ": " + failure.message();
        StepResult result = stall(reason, problem);
        if (reason.equals(StartFailure.CRASH_LOOP)) {
            StepResult readLog = StepResult.run(new ReadBootFailure(pod)).onlyIf(pod.hasRun());
            result = stall(reason, problem + afterCrash(snapshot, pod) + volumeAdvice(snapshot, pods, pod))
                    .and(readLog);
        } else if (reason.equals(StartFailure.UNSCHEDULABLE)) {
            String message = problem + " Add capacity, or relax the requests and the affinity";
            result = StepResult.causeThatStallsAt(failure.since().plus(RECOVERY_PATIENCE), snapshot, reason, message);
        } else if (reason.equals(StartFailure.NOT_STARTED)) {
            Instant stallsAt = unreadyFor(pod, START_PATIENCE).orElse(snapshot.now());
            String message = problem + ". If that lasts, correct it or delete the pod";
            result = StepResult.causeThatStallsAt(stallsAt, snapshot, reason, message);
        }
        return result.notBefore(failure.since().plus(SCHEDULING_PATIENCE), snapshot);
    }

    private static String afterCrash(Snapshot snapshot, BrokerPod pod) {
        Optional<String> cause = snapshot.brokers().bootFailure(pod);
        Optional<String> before = Optional.ofNullable(snapshot.status().version());
        String wayOut = StartedVersion.newerThan(before, snapshot).isPresent()
                ? "and keep the image: the new release may have migrated the node's data already"
                : "or revert the last change";
        return cause.map(", because "::concat).orElse("; its log says why") + ". Correct that, " + wayOut;
    }

    /** The other nodes' Khepri writes to an empty node while it boots, and RabbitMQ does not always survive that. */
    private static String volumeAdvice(Snapshot snapshot, Pods pods, BrokerPod pod) {
        if (pods.ready().isEmpty() || !PendingBackfill.mayBeUnused(snapshot, pod)) {
            return "";
        }
        return ". A failed first boot can also leave a new volume unusable: if nothing has changed and the node has"
                + " never been ready on it, delete its claim and its pod";
    }

    /** Under pause_minority the remaining nodes stop too, so there may be no broker left to say so. */
    private static StepResult lostMajority(Snapshot snapshot, Pods pods) {
        List<BrokerPod> members = pods.all().stream()
                .filter(pod -> !PendingBackfill.isAdded(snapshot.cluster(), pod.ordinal()))
                .toList();
        List<StepResult> rechecks = new ArrayList<>();
        List<String> down = new ArrayList<>();
        for (BrokerPod pod : members) {
            Optional<Instant> countsAsDownAt = unreadyFor(pod, RECOVERY_PATIENCE);
            rechecks.add(StepResult.from(countsAsDownAt, StepResult::recheckAt));
            countsAsDownAt.filter(snapshot::isPast).ifPresent(unused -> down.add(pod.name()));
        }
        boolean isLost = members.size() >= 2
                && 2 * down.size() >= members.size()
                && snapshot.stored().hasHeardBrokers();
        String message = "The cluster has had no majority for minutes. Bring back " + String.join(", ", down)
                + ", whose events and logs say what they wait for, and delete no claim";
        return StepResult.all(rechecks.stream())
                .and(stall("MajorityLost", message).onlyIf(isLost));
    }

    private static StepResult neverReady(Snapshot snapshot, BrokerPod pod) {
        String wayOut = "Fix what its events and its log name, or delete the pod";
        StepResult stall =
                stall("PodNeverReady", "Pod " + pod.name() + " has not been ready for ten minutes. " + wayOut);
        return StepResult.from(unreadyFor(pod, BOOT_PATIENCE), time -> stall.notBefore(time, snapshot));
    }

    /** When the pod will have been unready for that long; empty if it is ready or is stopping. */
    private static Optional<Instant> unreadyFor(BrokerPod pod, Duration time) {
        return pod.unreadySince().filter(unused -> !pod.stopping()).map(since -> since.plus(time));
    }

    /** Events outlive their cause, so only one from the time since pods have been missing counts. */
    private static StepResult createFailure(Snapshot snapshot, Pods pods) {
        Instant since =
                snapshot.stored().notAllReadySince().orElse(snapshot.now()).minus(EVENT_CLOCK_SLACK);
        String uid = pods.statefulSet().meta().uid();
        Optional<CreateFailure> latest = snapshot.createFailures().stream()
                .filter(failure ->
                        failure.statefulSetUid().equals(uid) && failure.at().isAfter(since))
                // The StatefulSet controller reports this now and then, when its own cache is behind.
                .filter(failure -> !failure.message().contains("already exists"))
                .max(Comparator.comparing(CreateFailure::at).thenComparing(CreateFailure::message));
        return StepResult.from(latest, failure -> notCreated(snapshot, failure.message(), since));
    }

    /** A claim that is deleted together with its pod outlasts that pod by a moment. */
    private static StepResult notCreated(Snapshot snapshot, String cause, Instant since) {
        if (cause.contains("is being deleted")) {
            String message = cause + ". If that lasts, look at the claim's finalizers";
            return StepResult.causeThatStallsAt(since.plus(RECOVERY_PATIENCE), snapshot, NOT_CREATED, message);
        }
        return stall(NOT_CREATED, cause + ". Raise that quota, or meet that policy");
    }

    private static StepResult stall(String reason, String message) {
        return StepResult.cause(StatusReason.stall(reason, message));
    }
}
