package dev.warrener.cluster.health;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.StoredStatus;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.ManagementAccess;
import dev.warrener.cluster.validate.ClusterSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides when the brokers are asked for their status again. It is the last step, since that depends on what the others
 * are waiting for.
 *
 * @param others what all other steps have returned
 */
public record PollStep(RunningCluster cluster, StepResult others, ManagementAccess access, ClusterSettings settings) {
    /**
     * @param poll present while the cluster is settled
     * @param awaitsOnlyReadiness whether the ordinary stages of a pod's start need no reconcile
     * @param delaysStatus whether the status would be outdated within seconds, and so is not written now
     */
    public record Polling(Optional<HealthPoll> poll, boolean awaitsOnlyReadiness, boolean delaysStatus) {
        public static final Polling NONE = new Polling(Optional.empty(), false, false);
    }

    private static final Duration POLL_WHILE_WAITING = Duration.ofSeconds(15);
    private static final Duration STATUS_WAITS = Duration.ofSeconds(20);

    /** One period of the readiness probe. */
    private static final Duration OTHERS_FOLLOW = Duration.ofSeconds(10);

    /** Each exec starts an Erlang runtime in the pod, and each refused login is a line in the broker's log. */
    private static final int SLOWER_THROUGH_EXEC = 5;

    private static final int QUICK_REPEATS = 2;

    public StepResult.With<Polling> plan() {
        Snapshot snapshot = cluster.snapshot();
        boolean onlyReadiness = awaitsOnlyReadiness();
        // When a pod has just become ready while others start, the status waits for those a little, to be written once.
        Optional<Instant> othersReadyBy = lastBecameReady(OTHERS_FOLLOW)
                .filter(unused -> onlyReadiness
                        && snapshot.stored()
                                .awaitsMorePods(cluster.pods().ready().size()));
        Optional<Instant> stoppedBy = cluster.pods().all().stream()
                .flatMap(pod -> pod.stoppingSince().stream())
                .map(since -> since.plus(PodFailures.STOPPING_PATIENCE))
                .filter(time -> !snapshot.isPast(time) && !cluster.polled().isEmpty())
                .findFirst();
        boolean mayAsk = !cluster.polled().isEmpty() && stoppedBy.isEmpty();
        boolean answerIsDue = mayAsk
                && cluster.statuses().isEmpty()
                && !snapshot.brokers().isStale()
                && snapshot.stored().isCurrent();
        Optional<Instant> answeredBy = lastBecameReady(STATUS_WAITS)
                .filter(unused -> answerIsDue && cluster.pods().allReady() && !statusRestsOnEarlierProcess());
        boolean delaysStatus =
                othersReadyBy.isPresent() || answeredBy.isPresent() || (answerIsDue && statusRestsOnEarlierProcess());

        StepResult rechecks = StepResult.all(Stream.concat(
                                cluster.pods().owned().stream().map(RunningCluster::bootEnds),
                                Stream.of(othersReadyBy, stoppedBy, answeredBy))
                        .flatMap(Optional::stream)
                        .map(StepResult::recheckAt))
                .and(StepResult.recheckAt(snapshot.now().plus(RunningCluster.BOOT_TIME))
                        .onlyIf(onlyReadiness));
        // While a pod stops or others are about to be ready, any answer would be outdated within seconds.
        if (!mayAsk || othersReadyBy.isPresent()) {
            return rechecks.with(new Polling(Optional.empty(), onlyReadiness, delaysStatus));
        }
        if (cluster.statuses().filter(this::isSettled).isPresent()) {
            return rechecks.with(new Polling(
                    Optional.of(new HealthPoll(task(), settings.pollInterval())), onlyReadiness, delaysStatus));
        }
        Instant dueAt = cluster.statuses().map(this::dueAt).orElse(snapshot.now());
        return rechecks.and(StepResult.run(task()).notBefore(dueAt, snapshot))
                .with(new Polling(Optional.empty(), onlyReadiness, delaysStatus));
    }

    /** Whether this process has yet to repeat the poll that the stored status rests on, even if no broker answered it. */
    private boolean statusRestsOnEarlierProcess() {
        StoredStatus stored = cluster.snapshot().stored();
        return cluster.snapshot().brokers().statuses().isEmpty()
                && (stored.restsOnBrokers() || (cluster.pods().allReady() && stored.hasAllPodsReady()));
    }

    /** The time that long after a pod last became ready, unless it is past. */
    private Optional<Instant> lastBecameReady(Duration plus) {
        return cluster.polled().stream()
                .flatMap(pod -> pod.readySince().stream())
                .max(Instant::compareTo)
                .map(since -> since.plus(plus))
                .filter(time -> !cluster.snapshot().isPast(time));
    }

    private boolean awaitsOnlyReadiness() {
        return !ReadinessStep.awaitedPods(cluster).isEmpty()
                && others.waits().size() == 1
                && others.refusals().isEmpty()
                && others.tasks().isEmpty()
                && cluster.pods().outdated().isEmpty()
                && !isUrgent();
    }

    private boolean isUrgent() {
        return others.needs(Effect.Poll.SOON)
                || others.needs(Effect.Poll.FRESH)
                || others.needs(Effect.Poll.DEPRECATIONS);
    }

    private ReadNodeStatuses task() {
        Pods pods = cluster.pods();
        Optional<NodeStatuses> last = cluster.snapshot().brokers().statuses();
        Optional<Duration> deprecations = others.needs(Effect.Poll.DEPRECATIONS)
                ? Optional.of(Duration.ZERO)
                : Optional.of(settings.deprecationsInterval()).filter(unused -> settings.checkDeprecatedFeatures());
        // A node is back in its queues a little before its pod is ready, which is not worth a status of its own.
        boolean anyStarting = pods.owned().stream().anyMatch(pod -> pod.running() && !pod.ready() && !pod.stopping());
        Optional<String> keptQuorum = last.filter(statuses -> anyStarting
                        && statuses.scope().ready().equals(cluster.scope().ready()))
                .map(NodeStatuses::quorumStatus);
        // An exec slows a boot down further, and only a restart or a removal must know that a broker is not running.
        boolean askBooting =
                others.needs(Effect.Poll.UNREADY_PODS) || !pods.outdated().isEmpty();
        return new ReadNodeStatuses(
                cluster.scope(),
                last.map(NodeStatuses::at).orElse(Instant.EPOCH),
                cluster.polled(),
                access,
                deprecations,
                askBooting,
                keptQuorum);
    }

    /** Whether every pod is ready and has answered over HTTP, and nothing waits for what they say next. */
    private boolean isSettled(NodeStatuses statuses) {
        return !isUrgent()
                && cluster.pods().allReady()
                && !needsRepeat()
                && !cluster.snapshot().brokers().isMembershipChanged()
                && statuses.execFallback().isEmpty()
                && statuses.runningReports().count() == cluster.pods().wanted();
    }

    /** One lost call would otherwise show in the status for several poll intervals. */
    private boolean needsRepeat() {
        int degraded = cluster.snapshot().brokers().degradedInARow();
        return cluster.pods().allReady() && degraded > 0 && degraded <= QUICK_REPEATS;
    }

    private Instant dueAt(NodeStatuses last) {
        Snapshot snapshot = cluster.snapshot();
        if (snapshot.brokers().isMembershipChanged()) {
            return last.at();
        }
        boolean lacksDeprecations = others.needs(Effect.Poll.DEPRECATIONS)
                && last.freshDeprecations(snapshot.now()).isEmpty();
        if (needsRepeat() || lacksDeprecations || others.needs(Effect.Poll.FRESH)) {
            return last.at().plus(RunningCluster.FRESH);
        }
        if (isUrgent() || !cluster.polled().stream().allMatch(BrokerPod::ready)) {
            return last.at().plus(POLL_WHILE_WAITING);
        }
        boolean throughExec = last.execFallback().isPresent() || last.reports().isEmpty();
        Duration interval = settings.pollInterval().multipliedBy(throughExec ? SLOWER_THROUGH_EXEC : 1);
        // Up to a fifth more, and another share each time, so that a fleet does not ask all at once.
        long share = Math.floorMod(Objects.hash(cluster.object().meta().uid(), last.at()), 200);
        return last.at().plus(interval).plus(interval.multipliedBy(share).dividedBy(1000));
    }
}
