package dev.warrener.cluster.rollout;

import dev.warrener.api.Condition;
import dev.warrener.broker.Version;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.rollout.RolloutState.Slot;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.Operation;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.HeldFields;
import dev.warrener.cluster.validate.LastGoodSpec;
import dev.warrener.cluster.validate.Takeover;
import dev.warrener.cluster.validate.TemplateIntent;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.limit.Excerpt;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Replaces outdated pods, one at a time, as {@link RestartChoice} allows. It runs only while the StatefulSet is as we
 * want it, so a template that somebody has broken is repaired and never rolled out.
 *
 * @param operation while one is under way, only pods whose broker is down are replaced
 * @param isInherited whether the outdated pods were so already at the takeover
 */
public record RolloutStep(RunningCluster cluster, ValidatedSpec spec, Operation operation, boolean isInherited) {

    private static final int LONGEST_IMAGE = 400;

    public StepResult.With<RolloutState> plan() {
        Pods pods = cluster.pods();
        if (pods.outdated().isEmpty() || pods.wanted() == 0) {
            return StepResult.NONE.with(
                    new RolloutState(RolloutState.Phase.NONE, 0, SafeStop.slotBetweenRestarts(cluster.pods())));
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
            return pending(new StatusReason(StatusReasons.RESTART_HELD, message))
                    .with(new RolloutState(RolloutState.Phase.HELD, outdated, Slot.NOT_NEEDED));
        }
        RolloutState waiting = RolloutState.of(model, outdated, SafeStop.slotBetweenRestarts(cluster.pods()));
        if (waiting.phase() == RolloutState.Phase.PAUSED) {
            return pending(new StatusReason(
                            StatusReasons.ROLLOUT_PAUSED, progress + ", but spec.rollout.paused holds them"))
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
        StatusReason reason = new StatusReason(StatusReasons.ROLLING_RESTART, progress);
        return SafeStop.requestRebalance(cluster).and(restart, pending(reason), StepResult.waitFor(reason));
    }

    private StepResult.With<Slot> act(RestartChoice choice) {
        if (choice instanceof RestartChoice.Down down) {
            StepResult restart = StepResult.write(
                    new Action.Restart(down.pod(), reason(down.pod()) + ", and its broker is not running"));
            return (down.pod().running() ? SafeStop.onFreshStatuses(cluster, restart) : restart)
                    .with(SafeStop.slotBetweenRestarts(cluster.pods()));
        }
        if (!operation.allowsRestarts(cluster.pods())) {
            return StepResult.NONE.with(Slot.NOT_NEEDED);
        }
        return new SafeStop(cluster, pendingSince())
                .plan(choice, pod -> StepResult.write(new Action.Restart(pod, reason(pod))));
    }

    private Instant pendingSince() {
        return ConditionType.RestartPending.in(cluster.snapshot().status(), Condition.Status.True)
                .filter(found -> StatusReasons.ROLLING_RESTART.equals(found.reason()))
                .map(Condition::lastTransitionTime)
                .map(Instant::parse)
                .orElse(cluster.snapshot().now());
    }

    private List<String> fieldsThatTheTemplateLacks() {
        List<String> held = HeldFields.affectingPods(spec.refusals());
        Optional<LastGoodSpec> stored = held.isEmpty() ? Optional.empty() : LastGoodSpec.storedOn(cluster.object());
        return stored.map(LastGoodSpec::intent).filter(TemplateIntent::partial).isPresent() ? held : List.of();
    }

    private StepResult renewAllowance() {
        Pods pods = cluster.pods();
        return StepResult.all(pods.owned().stream()
                .filter(pod -> pods.isOutdated(pod) && pod.running() && pod.stopping())
                .map(new SafeStop(cluster, pendingSince())::renewAllowance));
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
