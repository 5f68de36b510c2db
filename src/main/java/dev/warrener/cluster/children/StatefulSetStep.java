package dev.warrener.cluster.children;

import dev.warrener.cluster.membership.ScalingStep;
import dev.warrener.cluster.membership.Size;
import dev.warrener.cluster.membership.TooManyReplicas;
import dev.warrener.cluster.membership.UsedClaims;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.ChildSync;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.storage.VolumeExpansionStep;
import dev.warrener.cluster.teardown.TeardownStep;
import dev.warrener.cluster.template.TemplateChoice;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.Takeover;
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
     * @param isInPlace whether the StatefulSet needs no write
     * @param restartIsInherited whether any outdated pods were so already at the takeover
     */
    public record Progress(boolean isScaling, boolean isInPlace, boolean restartIsInherited) {
        static final Progress NONE = new Progress(false, false, false);
    }

    /** @param isBeingReplaced whether a volume expansion is about to put the StatefulSet back */
    public StepResult create(boolean isBeingReplaced) {
        StepResult waiting = StepResult.waitFor("MissingStatefulSet", "The StatefulSet does not exist yet");
        if (!podsCanStart() || isBeingReplaced) {
            return waiting;
        }
        int replicas = ScalingStep.initial(snapshot, template.model());
        return UsedClaims.markUsed(snapshot, replicas)
                .and(ChildSync.of(snapshot, template.statefulSet(Optional.empty(), replicas)), waiting);
    }

    public StepResult limitReplicas(Pods pods) {
        Size size = TooManyReplicas.plan(snapshot, template.model(), pods);
        return size.result().and(podsCanStart() ? sync(pods, size.replicas()) : StepResult.NONE);
    }

    public StepResult.With<Progress> update(RunningCluster cluster) {
        Pods pods = cluster.pods();
        if (pods.statefulSet().meta().deleting()) {
            return StepResult.waitFor("AwaitingDeletion", "The previous StatefulSet is still being deleted")
                    .with(Progress.NONE);
        }
        if (!podsCanStart()) {
            // This write changes no pod. Without it, the edit that corrects the spec would count as part of the
            // takeover.
            boolean takesOver = !specCanRun && Takeover.isDue(pods.statefulSet());
            return (takesOver ? sync(pods, pods.wanted()) : StepResult.NONE).with(Progress.NONE);
        }
        StepResult expansion = new VolumeExpansionStep(snapshot, settings).begin(template.model(), pods.statefulSet());
        Size size = new ScalingStep(cluster).plan();
        StepResult.With<Boolean> mayScale =
                size.replicas() == 0 ? TeardownStep.beforeAllStop(cluster) : StepResult.NONE.with(true);
        StepResult result = expansion.and(
                size.result(), mayScale.result(), sync(pods, mayScale.value() ? size.replicas() : pods.wanted()));
        return result.with(new Progress(
                size.isScaling(), result.isInPlace(pods.statefulSet().ref()), template.inherits(pods.revision())));
    }

    private boolean podsCanStart() {
        return specCanRun && childrenInPlace;
    }

    private StepResult sync(Pods pods, int replicas) {
        return ChildSync.of(
                snapshot, template.statefulSet(Optional.of(pods.statefulSet().tree()), replicas));
    }
}
