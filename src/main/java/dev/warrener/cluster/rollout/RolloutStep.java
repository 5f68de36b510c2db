package dev.warrener.cluster.rollout;

import dev.warrener.api.Condition;
import dev.warrener.broker.Version;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.plan.ClusterGauges;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.validate.HeldFields;
import dev.warrener.cluster.validate.LastGoodSpec;
import dev.warrener.cluster.validate.Takeover;
import dev.warrener.cluster.validate.TemplateIntent;
import dev.warrener.kube.KubeObject;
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
 * Replaces outdated pods, one at a time, as {@link RestartChoice} allows. A pod is outdated only if the StatefulSet is
 * as we want it and the pod is not, so a template that somebody has broken is repaired and never rolled out.
 */
public final class RolloutStep {
    public static final String UNDER_WAY = "RollingRestart";

    /** In case the wake-up from the cluster whose turn ends gets lost. */
    private static final Duration ASK_FOR_TURN_AGAIN = Duration.ofMinutes(1);

    private static final Duration ORDINARY_STOP = Duration.ofSeconds(30);

    private static final int LONGEST_IMAGE = 400;
    private static final String BLOCKED = "RestartBlocked";
    private static final Duration BLOCK_PATIENCE = Duration.ofMinutes(2);
    private static final String BY_HAND = "To accept an interruption instead, create the file " + PodLifecycle.SKIP_FILE
            + " in that pod and delete the pod";

    private final Draft draft;
    private final ClusterModel model;
    private final Pods pods;
    private final BrokerView census;

    public RolloutStep(Draft draft, ClusterModel model, Pods pods, BrokerView census) {
        this.draft = draft;
        this.model = model;
        this.pods = pods;
        this.census = census;
    }

    /** While the membership is changing, only pods whose broker is down are replaced. */
    public void plan(boolean membershipChanging) {
        List<BrokerPod> outdated = pods.outdated();
        draft.turn = pods.allReady()
                        || pods.all().stream().anyMatch(pod -> pod.startFailure().isPresent())
                ? RolloutSlot.NOT_NEEDED
                : RolloutSlot.KEPT;
        if (outdated.isEmpty() || pods.wanted() == 0) {
            return;
        }
        String progress = "%d of %d pods must restart because %s"
                .formatted(outdated.size(), pods.wanted(), reason(outdated.get(0)));
        warnOfUnknownVersion(outdated.get(0));
        List<String> lacking = fieldsThatTheTemplateLacks();
        boolean awaitsApproval = draft.restartIsInherited && model.operatorRestartsPods();
        if (!lacking.isEmpty() && !awaitsApproval) {
            hold(progress, lacking);
            return;
        }
        draft.backlog = Optional.of(ClusterGauges.Backlog.of(outdated.size(), model));
        if (model.spec().rollout().paused() && model.operatorRestartsPods()) {
            draft.pendingRestart =
                    Optional.of(new StatusReason("RolloutPaused", progress + ", but spec.rollout.paused holds them"));
            return;
        }
        if (awaitsApproval) {
            StatusReason held = StatusReason.stall(
                    RefusalReasons.AWAITING_APPROVAL,
                    progress + ", but the previous operator began that restart. To finish it, "
                            + Takeover.HOW_TO_APPROVE);
            draft.pendingRestart = Optional.of(held);
            draft.waits.add(held);
            return;
        }
        StatusReason underWay = new StatusReason(
                UNDER_WAY,
                progress + (model.operatorRestartsPods() ? "" : "; the override's updateStrategy decides when"));
        draft.pendingRestart = Optional.of(underWay);
        noteRebalance();
        if (model.operatorRestartsPods()) {
            renewAllowance();
            act(RestartChoice.of(pods, census.current()), membershipChanging);
        }
        draft.waits.add(underWay);
    }

    private List<String> fieldsThatTheTemplateLacks() {
        List<String> held = HeldFields.bearingOnPods(draft.heldFields);
        boolean partial = !held.isEmpty()
                && LastGoodSpec.storedOn(draft.snapshot().cluster())
                        .map(LastGoodSpec::intent)
                        .filter(TemplateIntent::partial)
                        .isPresent();
        return partial ? held : List.of();
    }

    /** Also a pod whose broker is down: it would come up with settings that nobody wrote, which may be less safe. */
    private void hold(String progress, List<String> lacking) {
        draft.turn = RolloutSlot.NOT_NEEDED;
        draft.backlog = Optional.of(new ClusterGauges.Backlog(pods.outdated().size(), ClusterGauges.State.HELD));
        draft.pendingRestart = Optional.of(new StatusReason(
                "RestartHeld",
                progress + ", but they would start without the change to " + String.join(" and ", lacking)
                        + ". They restart when that is accepted or set back"));
    }

    /** Members need a moment to catch up after each restart. A block that outlasts that will not end by itself. */
    private StatusReason blocked(String why, String wayOut) {
        Instant pendingSince = draft.snapshot()
                .condition("RestartPending")
                .filter(pending -> pending.status() == Condition.Status.True && UNDER_WAY.equals(pending.reason()))
                .map(Condition::lastTransitionTime)
                .map(Instant::parse)
                .orElse(draft.snapshot().now());
        Instant lastProgress = pods.all().stream()
                .flatMap(pod -> pod.readySince().stream())
                .reduce(pendingSince, BinaryOperator.maxBy(Comparator.naturalOrder()));
        return draft.reached(lastProgress.plus(BLOCK_PATIENCE))
                ? StatusReason.stall(BLOCKED, why + ". " + wayOut)
                : new StatusReason(BLOCKED, why);
    }

    private void act(RestartChoice choice, boolean membershipChanging) {
        if (choice instanceof RestartChoice.Down down) {
            if (!down.pod().running() || census.fresh().isPresent()) {
                draft.step(new Action.Restart(down.pod(), reason(down.pod()) + ", and its broker is not running"));
            }
        } else if (membershipChanging) {
            draft.turn = RolloutSlot.NOT_NEEDED;
        } else if (choice instanceof RestartChoice.Blocked blocked) {
            census.hurry();
            draft.turn = RolloutSlot.NOT_NEEDED;
            draft.waits.add(blocked(
                    blocked.why(), "Mend that, for a queue by bringing its members back or adding some. " + BY_HAND));
        } else if (choice instanceof RestartChoice.Unasked) {
            draft.turn = RolloutSlot.KEPT;
        } else if (choice instanceof RestartChoice.Safe safe) {
            restart(safe);
        }
    }

    private void restart(RestartChoice.Safe safe) {
        if (!draft.snapshot().mayRoll()) {
            draft.turn = RolloutSlot.AWAITED;
            draft.reached(draft.snapshot().now().plus(ASK_FOR_TURN_AGAIN));
            draft.waits.add(new StatusReason(
                    "AwaitingTurn", "Other clusters are restarting, as many as MAX_CONCURRENT_ROLLS allows"));
            return;
        }
        draft.turn = RolloutSlot.KEPT;
        if (!othersHaveBeenReadyLongEnough()
                || (safe.restsOnSurvey() && census.fresh().isEmpty())) {
            return;
        }
        if (isLetGo(safe.pod())) {
            draft.step(new Action.Restart(safe.pod(), reason(safe.pod())));
        }
    }

    /** Tells the pod's preStop hook not to check the quorum again. With two nodes that check would never pass. */
    private boolean isLetGo(BrokerPod pod) {
        boolean wouldHang = pods.wanted() == 2;
        PreStopBypass notice = wouldHang && pod.origin().foreignHook()
                ? PreStopBypass.release(draft, List.of(pod), "with two nodes it would wait for a majority for ever")
                : PreStopBypass.allowRestart(draft, pod);
        Optional<String> failure = notice.failure();
        if (wouldHang && failure.isPresent()) {
            draft.waits.add(blocked(
                    "Pod " + pod.name() + " waits, because it cannot be told to stop: " + failure.get(),
                    "Let the operator exec into it. " + BY_HAND));
            return false;
        }
        return notice.triedAll();
    }

    /** An allowance lasts a minute, and the delete may have taken longer to get through. */
    private void renewAllowance() {
        if (pods.wanted() == 2 && !pods.ready().isEmpty()) {
            pods.owned().stream()
                    .filter(pod -> pods.isOutdated(pod) && pod.running())
                    .filter(pod -> pod.stoppingSince()
                            .filter(since -> draft.reached(since.plus(ORDINARY_STOP)))
                            .isPresent())
                    .forEach(pod -> PreStopBypass.allowRestart(draft, pod));
        }
    }

    private boolean othersHaveBeenReadyLongEnough() {
        int seconds = model.override().minReadySeconds();
        return seconds == 0
                || pods.all().stream()
                        .flatMap(pod -> pod.readySince().stream())
                        .allMatch(since -> draft.reached(since.plusSeconds(seconds)));
    }

    private void noteRebalance() {
        KubeObject cluster = draft.snapshot().cluster();
        if (pods.wanted() > 1
                && !model.spec().skipPostDeploySteps()
                && cluster.meta().annotation(Annotations.REBALANCE_NEEDED).isEmpty()) {
            String now = draft.snapshot().now().truncatedTo(ChronoUnit.SECONDS).toString();
            draft.step(Action.PatchMetadata.annotation(
                    cluster, Annotations.REBALANCE_NEEDED, now, "a rolling restart moves queue leaders"));
        }
    }

    private void warnOfUnknownVersion(BrokerPod outdated) {
        String image = pods.origin().image();
        if (!image.equals(outdated.origin().image()) && Version.ofImage(image).isEmpty()) {
            draft.warnings.add(new StatusReason(
                    "UpgradeUnchecked",
                    "The tag of " + image
                            + " has no version in it, so the upgrade path and the feature flags were not checked"));
        }
    }

    private String reason(BrokerPod pod) {
        BrokerPod.Origin has = pod.origin();
        BrokerPod.Origin wanted = pods.origin();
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
