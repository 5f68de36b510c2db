package dev.warrener.cluster.rollout;

import dev.warrener.api.Condition;
import dev.warrener.broker.Version;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.rollout.RolloutState.Slot;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.Operation;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.HeldFields;
import dev.warrener.cluster.validate.LastGoodSpec;
import dev.warrener.cluster.validate.Takeover;
import dev.warrener.cluster.validate.TemplateIntent;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.limit.Excerpt;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/**
 * Replaces outdated pods, one at a time, as {@link RestartChoice} allows. It runs only while the StatefulSet is as we
 * want it, so a template that somebody has broken is repaired and never rolled out.
 *
 * @param operation while one is under way, only pods whose broker is down are replaced
 * @param isInherited whether the outdated pods were so already at the takeover
 */
public record RolloutStep(RunningCluster cluster, ValidatedSpec spec, Operation operation, boolean isInherited) {
    private static final String UNDER_WAY = "RollingRestart";
    private static final String BLOCKED = "RestartBlocked";

    /** In case the event from the cluster whose rollout ends gets lost. */
    private static final Duration ASK_FOR_SLOT_AGAIN = Duration.ofMinutes(1);

    private static final Duration ORDINARY_STOP = Duration.ofSeconds(30);
    private static final Duration BLOCK_PATIENCE = Duration.ofMinutes(2);
    private static final int LONGEST_IMAGE = 400;
    private static final String BY_HAND = "To accept an interruption instead, create the file " + PodLifecycle.SKIP_FILE
            + " in that pod and delete the pod";

    public StepResult.With<RolloutState> plan() {
        Pods pods = cluster.pods();
        if (pods.outdated().isEmpty() || pods.wanted() == 0) {
            return StepResult.NONE.with(new RolloutState(RolloutState.Phase.NONE, 0, slotBetweenRestarts()));
        }
        BrokerPod first = pods.outdated().get(0);
        StepResult.With<RolloutState> rollout = roll("%d of %d pods must restart because %s"
                .formatted(pods.outdated().size(), pods.wanted(), reason(first)));
        return warnOfUnknownVersion(first).and(rollout.result()).with(rollout.value());
    }

    private StepResult.With<RolloutState> roll(String progress) {
        ClusterModel model = cluster.model();
        int outdated = cluster.pods().outdated().size();
        boolean awaitsApproval = isInherited && model.operatorRestartsPods();
        List<String> lacking = fieldsThatTheTemplateLacks();
        // Even a pod whose broker is down is held: it would come up with settings that nobody wrote.
        if (!lacking.isEmpty() && !awaitsApproval) {
            String message = progress + ", but they would start without the change to " + String.join(" and ", lacking)
                    + ". They restart when that is accepted or set back";
            return pending(new StatusReason("RestartHeld", message))
                    .with(new RolloutState(RolloutState.Phase.HELD, outdated, Slot.NOT_NEEDED));
        }
        RolloutState waiting = RolloutState.of(model, outdated, slotBetweenRestarts());
        if (waiting.phase() == RolloutState.Phase.PAUSED) {
            return pending(new StatusReason("RolloutPaused", progress + ", but spec.rollout.paused holds them"))
                    .with(waiting);
        }
        if (awaitsApproval) {
            String why = ", but the previous operator began that restart. To finish it, " + Takeover.HOW_TO_APPROVE;
            StatusReason held = StatusReason.stall(RefusalReasons.AWAITING_APPROVAL, progress + why);
            return pending(held).and(StepResult.waitFor(held)).with(waiting);
        }
        if (!model.operatorRestartsPods()) {
            return underWay(StepResult.NONE, progress + "; the override's updateStrategy decides when")
                    .with(waiting);
        }
        StepResult.With<Slot> next = act(RestartChoice.of(cluster.pods(), cluster.statuses()));
        return underWay(renewAllowance().and(next.result()), progress)
                .with(RolloutState.of(model, outdated, next.value()));
    }

    private StepResult underWay(StepResult restart, String progress) {
        StatusReason reason = new StatusReason(UNDER_WAY, progress);
        return requestRebalance().and(restart, pending(reason), StepResult.waitFor(reason));
    }

    private StepResult.With<Slot> act(RestartChoice choice) {
        if (choice instanceof RestartChoice.Down down) {
            StepResult restart = StepResult.write(
                    new Action.Restart(down.pod(), reason(down.pod()) + ", and its broker is not running"));
            return (down.pod().running() ? onFreshStatuses(restart) : restart).with(slotBetweenRestarts());
        }
        if (!operation.allowsRestarts(cluster.pods())) {
            return StepResult.NONE.with(Slot.NOT_NEEDED);
        }
        if (choice instanceof RestartChoice.Blocked blocked) {
            return blocked(blocked.why(), "Fix that; for a queue, bring its members back or add some.  " + BY_HAND)
                    .and(StepResult.of(Effect.Poll.SOON))
                    .with(Slot.NOT_NEEDED);
        }
        if (choice instanceof RestartChoice.Safe safe) {
            return restart(safe);
        }
        return StepResult.NONE.with(choice instanceof RestartChoice.Unasked ? Slot.KEPT : slotBetweenRestarts());
    }

    private StepResult.With<Slot> restart(RestartChoice.Safe safe) {
        Snapshot snapshot = cluster.snapshot();
        if (!snapshot.mayRoll()) {
            String message = "Other clusters are restarting, as many as MAX_CONCURRENT_ROLLS allows";
            StepResult recheck = StepResult.recheckAt(snapshot.now().plus(ASK_FOR_SLOT_AGAIN));
            return StepResult.waitFor("AwaitingTurn", message).and(recheck).with(Slot.AWAITED);
        }
        StepResult restart = safe.restsOnStatuses() ? onFreshStatuses(stop(safe.pod())) : stop(safe.pod());
        int minReadySeconds = cluster.model().override().minReadySeconds();
        Instant readyLongEnough =
                minReadySeconds == 0 ? snapshot.now() : lastReady(Instant.EPOCH).plusSeconds(minReadySeconds);
        return restart.notBefore(readyLongEnough, snapshot).with(Slot.KEPT);
    }

    /** First tells the pod's preStop hook not to check the quorum again. With two nodes that check would never pass. */
    private StepResult stop(BrokerPod pod) {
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
        return bypass.result()
                .and(StepResult.write(new Action.Restart(pod, reason(pod))).onlyIf(bypass.triedAll()));
    }

    private StepResult onFreshStatuses(StepResult result) {
        return StepResult.of(Effect.Poll.FRESH).and(result.onlyIf(cluster.hasFreshStatuses()));
    }

    /** A cluster keeps its slot while a restarted pod is on its way back, unless a pod cannot start. */
    private Slot slotBetweenRestarts() {
        Pods pods = cluster.pods();
        boolean anyFails = pods.all().stream().map(BrokerPod::startFailure).anyMatch(Optional::isPresent);
        return pods.allReady() || anyFails ? Slot.NOT_NEEDED : Slot.KEPT;
    }

    private List<String> fieldsThatTheTemplateLacks() {
        List<String> held = HeldFields.affectingPods(spec.refusals());
        Optional<LastGoodSpec> stored = held.isEmpty() ? Optional.empty() : LastGoodSpec.storedOn(cluster.object());
        return stored.map(LastGoodSpec::intent).filter(TemplateIntent::partial).isPresent() ? held : List.of();
    }

    /** Members need a moment to catch up after each restart. A block that outlasts that will not end by itself. */
    private StepResult blocked(String why, String wayOut) {
        Snapshot snapshot = cluster.snapshot();
        Optional<Condition> pending = ConditionType.RestartPending.in(snapshot.status(), Condition.Status.True);
        Optional<String> since =
                pending.filter(found -> UNDER_WAY.equals(found.reason())).map(Condition::lastTransitionTime);
        Instant pendingSince = since.map(Instant::parse).orElse(snapshot.now());
        Instant stallsAt = lastReady(pendingSince).plus(BLOCK_PATIENCE);
        return snapshot.isPast(stallsAt)
                ? StepResult.stall(BLOCKED, why + ". " + wayOut)
                : StepResult.waitFor(BLOCKED, why).and(StepResult.recheckAt(stallsAt));
    }

    /** When a pod last became ready, or the given time if that is later. */
    private Instant lastReady(Instant atLeast) {
        return cluster.pods().all().stream()
                .flatMap(pod -> pod.readySince().stream())
                .reduce(atLeast, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    /** An allowance lasts a minute, and the delete may have taken longer to get through. */
    private StepResult renewAllowance() {
        Pods pods = cluster.pods();
        return StepResult.all(pods.owned().stream()
                        .filter(pod -> pods.isOutdated(pod) && pod.running() && pod.stopping())
                        .map(pod -> StepResult.run(new PreStopTask.AllowRestart(pod))
                                .notBefore(pod.stoppingSince().orElseThrow().plus(ORDINARY_STOP), cluster.snapshot())))
                .onlyIf(pods.wanted() == 2 && !pods.ready().isEmpty());
    }

    private StepResult requestRebalance() {
        String key = Annotations.REBALANCE_NEEDED;
        boolean isWanted =
                cluster.pods().wanted() > 1 && !cluster.model().spec().skipPostDeploySteps();
        String now = cluster.snapshot().now().truncatedTo(ChronoUnit.SECONDS).toString();
        return StepResult.writeAnnotation(cluster.object(), key, now, "a rolling restart moves queue leaders")
                .onlyIf(isWanted && cluster.snapshot().annotation(key).isEmpty());
    }

    private StepResult warnOfUnknownVersion(BrokerPod outdated) {
        String image = cluster.pods().statefulSet().brokerImage();
        String message = "The tag of " + image
                + " has no version in it, so the upgrade path and the feature flags were not checked";
        return StepResult.warn("UpgradeUnchecked", message)
                .onlyIf(!image.equals(outdated.image())
                        && Version.ofImage(image).isEmpty());
    }

    private static StepResult pending(StatusReason reason) {
        return StepResult.report(ConditionType.RestartPending, Condition.Status.True, reason);
    }

    private String reason(BrokerPod pod) {
        BrokerPod.Origin has = pod.origin();
        BrokerPod.Origin wanted =
                BrokerPod.Origin.of(cluster.pods().statefulSet().template());
        List<String> reasons = new ArrayList<>();
        if (!has.image().equals(wanted.image())) {
            reasons.add("the image changed to " + Excerpt.of(wanted.image(), LONGEST_IMAGE));
        }
        if (!has.configHash().isEmpty() && !has.configHash().equals(wanted.configHash())) {
            reasons.add("the configuration changed");
        }
        if (!has.restartedAt().equals(wanted.restartedAt())) {
            reasons.add("a restart was asked for");
        }
        return reasons.isEmpty() ? "the pod template changed" : String.join(" and ", reasons);
    }
}
