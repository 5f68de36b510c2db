package dev.warrener.cluster.children;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.membership.Scaling;
import dev.warrener.cluster.membership.ScalingStep;
import dev.warrener.cluster.membership.UsedClaims;
import dev.warrener.cluster.move.StagingStep;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.ChildSync;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.storage.VolumeExpansionStep;
import dev.warrener.cluster.teardown.TeardownStep;
import dev.warrener.cluster.template.TemplateChoice;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.LastGoodSpec;
import dev.warrener.cluster.validate.Takeover;
import dev.warrener.cluster.validate.UntriedSpec;
import java.util.Optional;

/**
 * Writes the StatefulSet: the chosen template, with as many replicas as scaling allows now. While a new pod could not
 * start, the StatefulSet is left as it is.
 *
 * @param specCanRun whether pods may be run from the validated spec
 * @param childrenInPlace whether the other children that pods need are as they should be
 */
public record StatefulSetStep(
        Snapshot snapshot,
        ClusterSettings settings,
        TemplateChoice template,
        boolean specCanRun,
        boolean childrenInPlace) {
    /**
     * How far the StatefulSet is from the spec.
     *
     * @param isInPlace whether the StatefulSet needs no write
     * @param restartIsInherited whether any outdated pods were so already at the takeover
     */
    public record Progress(boolean isScaling, boolean isInPlace, boolean restartIsInherited) {
        static final Progress NONE = new Progress(false, false, false);
    }

    /** Creates the StatefulSet, unless it is being replaced and a volume expansion is about to put it back. */
    public StepResult create(boolean isBeingReplaced) {
        StepResult waiting = StepResult.waitFor("MissingStatefulSet", "The StatefulSet does not exist yet");
        if (!podsCanStart() || isBeingReplaced) {
            return waiting;
        }
        int replicas = ScalingStep.initial(snapshot, template.model());
        StepResult created = ChildSync.of(snapshot, template.statefulSet(Optional.empty(), replicas));
        if (!created.refusals().isEmpty() && UntriedSpec.mustBeWithdrawn(snapshot)) {
            String reason = "the StatefulSet is refused, and the spec is validated again";
            return StepResult.writeAnnotation(snapshot.cluster(), LastGoodSpec.ANNOTATION, null, reason);
        }
        return UsedClaims.markUsed(snapshot, replicas).and(created, waiting);
    }

    /**
     * Brings back a StatefulSet that somebody has scaled past the limit. Pods that have never started go all at once. The
     * nodes that remain then leave one at a time, as in any scale down.
     */
    public StepResult limitReplicas(Pods pods) {
        int kept = Math.min(pods.wanted(), Math.max(template.model().replicas(), snapshot.nodesInUse()));
        String message =
                "StatefulSet %s has %d replicas, and the operator looks after at most %d nodes. Take the nodes beyond"
                        + " that out of the cluster, if any has joined, and scale the StatefulSet down yourself";
        String name = snapshot.names().statefulSet().name();
        return StepResult.stall("TooManyReplicas", message.formatted(name, pods.wanted(), ClusterSpec.MAX_REPLICAS))
                .and(podsCanStart() ? sync(pods, kept) : StepResult.NONE);
    }

    public StepResult.With<Progress> update(RunningCluster cluster) {
        Pods pods = cluster.pods();
        if (pods.statefulSet().meta().deleting()) {
            return StepResult.waitFor("AwaitingDeletion", "The previous StatefulSet is still being deleted")
                    .with(Progress.NONE);
        }
        if (!podsCanStart()) {
            // This write changes no pod. Without it, the edit that corrects the spec would count as the takeover's.
            boolean takesOver = !specCanRun && Takeover.isDue(pods.statefulSet().object());
            return (takesOver ? sync(pods, pods.wanted()) : StepResult.NONE).with(Progress.NONE);
        }
        StepResult.With<Boolean> staged = new StagingStep(cluster).plan();
        StepResult expansion = staged.result()
                .and(
                        staged.value()
                                ? new VolumeExpansionStep(snapshot, settings)
                                        .begin(template.model(), pods.statefulSet())
                                : StepResult.NONE);
        if (expansion.waits().contains(VolumeExpansionStep.GROWING)) {
            return expansion.with(Progress.NONE);
        }
        Scaling scaling = new ScalingStep(cluster).plan();
        StepResult.With<Boolean> mayScale =
                scaling.replicas() == 0 ? TeardownStep.beforeAllStop(cluster) : StepResult.NONE.with(true);
        StepResult synced = sync(pods, mayScale.value() ? scaling.replicas() : pods.wanted());
        boolean isInPlace = synced.isInPlace(snapshot.names().statefulSet());
        Progress progress = new Progress(scaling.isUnderWay(), isInPlace, template.inherits(pods.revision()));
        return expansion.and(scaling.result(), mayScale.result(), synced).with(progress);
    }

    private boolean podsCanStart() {
        return specCanRun && childrenInPlace;
    }

    private StepResult sync(Pods pods, int replicas) {
        return ChildSync.of(
                snapshot, template.statefulSet(Optional.of(pods.statefulSet().tree()), replicas));
    }
}
