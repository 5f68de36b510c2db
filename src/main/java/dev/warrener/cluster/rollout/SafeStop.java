package dev.warrener.cluster.rollout;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.rollout.RolloutState.Slot;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StepResult;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * Stops a pod whose broker runs, if a {@link RestartChoice} allows that and the cluster has a rollout slot.
 *
 * @param since since when the pod has been due to stop
 */
public record SafeStop(RunningCluster cluster, Instant since) {
    private static final String BLOCKED = "RestartBlocked";

    /** In case the event from the cluster whose rollout ends gets lost. */
    private static final Duration ASK_FOR_SLOT_AGAIN = Duration.ofMinutes(1);

    private static final Duration ORDINARY_STOP = Duration.ofSeconds(30);
    private static final Duration BLOCK_PATIENCE = Duration.ofMinutes(2);

    private static final String BY_HAND = "To accept an interruption instead, create the file " + PodLifecycle.SKIP_FILE
            + " in that pod and delete the pod";

    /** The function gives the writes that end in the pod's deletion. */
    public StepResult.With<Slot> plan(RestartChoice choice, Function<BrokerPod, StepResult> delete) {
        if (choice instanceof RestartChoice.Blocked blocked) {
            return blocked(blocked.why(), "Fix that; for a queue, bring its members back or add some. " + BY_HAND)
                    .and(StepResult.of(Effect.Poll.SOON))
                    .with(Slot.NOT_NEEDED);
        }
        if (choice instanceof RestartChoice.Safe safe) {
            return restart(safe, delete.apply(safe.pod()));
        }
        return StepResult.NONE.with(
                choice instanceof RestartChoice.Unasked ? Slot.KEPT : slotBetweenRestarts(cluster.pods()));
    }

    /** For a pod that is stopping. An allowance lasts a minute, and the delete may have taken longer to get through. */
    public StepResult renewAllowance(BrokerPod pod) {
        return StepResult.run(new PreStopTask.AllowRestart(pod))
                .notBefore(pod.stoppingSince().orElseThrow().plus(ORDINARY_STOP), cluster.snapshot())
                .onlyIf(cluster.pods().wanted() == 2 && !cluster.pods().ready().isEmpty());
    }

    /** A cluster keeps its slot while a restarted pod is on its way back, unless a pod cannot start. */
    static Slot slotBetweenRestarts(Pods pods) {
        boolean anyFails = pods.all().stream().map(BrokerPod::startFailure).anyMatch(Optional::isPresent);
        return pods.allReady() || anyFails ? Slot.NOT_NEEDED : Slot.KEPT;
    }

    static StepResult onFreshStatuses(RunningCluster cluster, StepResult result) {
        return StepResult.of(Effect.Poll.FRESH).and(result.onlyIf(cluster.hasFreshStatuses()));
    }

    /** Restarts move the leaders of queues, so they are rebalanced afterwards. */
    public static StepResult requestRebalance(RunningCluster cluster) {
        String key = Annotations.REBALANCE_NEEDED;
        boolean isWanted =
                cluster.pods().wanted() > 1 && !cluster.model().spec().skipPostDeploySteps();
        String now = cluster.snapshot().now().truncatedTo(ChronoUnit.SECONDS).toString();
        return StepResult.writeAnnotation(cluster.object(), key, now, "a rolling restart moves queue leaders")
                .onlyIf(isWanted && cluster.snapshot().annotation(key).isEmpty());
    }

    private StepResult.With<Slot> restart(RestartChoice.Safe safe, StepResult delete) {
        Snapshot snapshot = cluster.snapshot();
        if (!snapshot.mayRoll()) {
            String message = "Other clusters are restarting, as many as MAX_CONCURRENT_ROLLS allows";
            StepResult recheck = StepResult.recheckIn(snapshot, ASK_FOR_SLOT_AGAIN);
            return StepResult.waitFor("AwaitingTurn", message).and(recheck).with(Slot.AWAITED);
        }
        StepResult stop = stop(safe.pod(), delete);
        StepResult restart = safe.restsOnStatuses() ? onFreshStatuses(cluster, stop) : stop;
        int minReadySeconds = cluster.model().override().minReadySeconds();
        Instant readyLongEnough =
                minReadySeconds == 0 ? snapshot.now() : lastReady(Instant.EPOCH).plusSeconds(minReadySeconds);
        return restart.notBefore(readyLongEnough, snapshot).with(Slot.KEPT);
    }

    /** First tells the pod's preStop hook not to check the quorum again. With two nodes that check would never pass. */
    private StepResult stop(BrokerPod pod, StepResult delete) {
        boolean wouldHang = cluster.pods().wanted() == 2;
        PreStopBypass bypass = wouldHang && pod.origin().foreignHook()
                ? PreStopBypass.forGood(
                        cluster.snapshot(), List.of(pod), "with two nodes it would wait for a majority for ever")
                : PreStopBypass.forRestart(cluster.snapshot(), pod);
        if (wouldHang && bypass.failure().isPresent()) {
            String why = "Pod " + pod.name() + " waits, because it cannot be told to stop: "
                    + bypass.failure().get();
            return bypass.result().and(blocked(why, "Let the operator exec into it. " + BY_HAND));
        }
        return bypass.result().and(delete.onlyIf(bypass.triedAll()));
    }

    /** Members need a moment to catch up after each restart. A block that outlasts that will not end by itself. */
    private StepResult blocked(String why, String wayOut) {
        Instant stallsAt = lastReady(since).plus(BLOCK_PATIENCE);
        return cluster.snapshot().isPast(stallsAt)
                ? StepResult.stall(BLOCKED, why + ". " + wayOut)
                : StepResult.waitFor(BLOCKED, why).and(StepResult.recheckAt(stallsAt));
    }

    /** When a pod last became ready, or the given time if that is later. */
    private Instant lastReady(Instant atLeast) {
        return cluster.pods().all().stream()
                .flatMap(pod -> pod.readySince().stream())
                .reduce(atLeast, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }
}
