package dev.warrener.cluster.health;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.ManagementAccess;
import dev.warrener.cluster.validate.ClusterSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Decides when the brokers are asked for their status again. It is the last step, since that depends on what the others
 * are waiting for.
 *
 * @param others what all other steps have returned
 */
public record PollStep(RunningCluster cluster, StepResult others, ManagementAccess access, ClusterSettings settings) {
    /**
     * How the brokers are watched until the next reconcile.
     *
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
        boolean moreAreReady =
                snapshot.stored().awaitsMorePods(cluster.pods().ready().size());
        Optional<Instant> othersReadyBy =
                onlyReadiness && moreAreReady ? lastBecameReady(OTHERS_FOLLOW) : Optional.empty();
        Optional<Instant> stoppedBy = cluster.pods().all().stream()
                .flatMap(pod -> pod.stoppingSince().stream())
                .map(since -> since.plus(PodFailures.STOPPING_PATIENCE))
                .filter(time -> !snapshot.isPast(time) && !cluster.polled().isEmpty())
                .findFirst();
        boolean mayAsk = !cluster.polled().isEmpty() && stoppedBy.isEmpty();
        boolean lacksAnswer =
                cluster.statuses().isEmpty() && !snapshot.brokers().polls().isStale();
        boolean answerIsDue = mayAsk && lacksAnswer && snapshot.stored().isCurrent();
        // A new process first repeats the poll that the stored status rests on.
        boolean isFirstPoll =
                answerIsDue && snapshot.brokers().polls().statuses().isEmpty();
        boolean awaitsFirstAnswer =
                isFirstPoll && snapshot.stored().restsOnAPoll(cluster.pods().allReady());
        Optional<Instant> answeredBy = lastBecameReady(STATUS_WAITS)
                .filter(unused ->
                        answerIsDue && !awaitsFirstAnswer && cluster.pods().allReady());
        boolean delaysStatus = othersReadyBy.isPresent() || answeredBy.isPresent() || awaitsFirstAnswer;

        List<Optional<Instant>> times = new ArrayList<>(List.of(othersReadyBy, stoppedBy, answeredBy));
        times.add(Optional.of(snapshot.now().plus(RunningCluster.BOOT_TIME)).filter(unused -> onlyReadiness));
        cluster.pods().owned().forEach(pod -> times.add(RunningCluster.bootEnds(pod)));
        StepResult result = StepResult.all(times.stream().map(time -> StepResult.from(time, StepResult::recheckAt)));
        Optional<HealthPoll> poll = Optional.empty();
        // While a pod stops or others are about to be ready, any answer would be outdated within seconds.
        if (mayAsk && othersReadyBy.isEmpty()) {
            if (cluster.statuses().filter(this::isSettled).isPresent()) {
                poll = Optional.of(new HealthPoll(task(), settings.pollInterval()));
            } else {
                Instant dueAt = cluster.statuses().map(this::dueAt).orElse(snapshot.now());
                result = result.and(StepResult.run(task()).notBefore(dueAt, snapshot));
            }
        }
        return result.with(new Polling(poll, onlyReadiness, delaysStatus));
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
        boolean waitsForPods = others.waits().size() == 1
                && !ReadinessStep.awaitedPods(cluster).isEmpty();
        boolean isIdle = others.refusals().isEmpty() && others.tasks().isEmpty() && !isUrgent();
        return waitsForPods && isIdle && cluster.pods().outdated().isEmpty();
    }

    private boolean isUrgent() {
        return others.needs(Effect.Poll.SOON)
                || others.needs(Effect.Poll.FRESH)
                || others.needs(Effect.Poll.DEPRECATIONS);
    }

    private ReadNodeStatuses task() {
        Pods pods = cluster.pods();
        Optional<NodeStatuses> last = cluster.snapshot().brokers().polls().statuses();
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
        Instant replaces = last.map(NodeStatuses::at).orElse(Instant.EPOCH);
        return new ReadNodeStatuses(
                cluster.scope(), replaces, cluster.polled(), access, deprecations, askBooting, keptQuorum);
    }

    /** Whether every pod is ready and has answered over HTTP, and nothing waits for what they say next. */
    private boolean isSettled(NodeStatuses statuses) {
        boolean allAnswered =
                statuses.runningReports().count() == cluster.pods().wanted();
        boolean isDue =
                isUrgent() || needsRepeat() || cluster.snapshot().brokers().isMembershipChanged();
        return !isDue
                && allAnswered
                && statuses.execFallback().isEmpty()
                && cluster.pods().allReady();
    }

    /** One lost call would otherwise show in the status for several poll intervals. */
    private boolean needsRepeat() {
        int degraded = cluster.snapshot().brokers().polls().degradedInARow();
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
