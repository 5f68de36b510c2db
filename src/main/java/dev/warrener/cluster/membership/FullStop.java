package dev.warrener.cluster.membership;

import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.render.Distribution;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.InterNodeChecks;

/** Stops all nodes when the new ones could not talk to them. It is a scale to zero that ends when the last has gone. */
final class FullStop {

    private FullStop() {}

    /** Validation has seen to the approval: without it, no spec that needs this can run pods. */
    static boolean isNeeded(RunningCluster cluster) {
        return !InterNodeChecks.incompatiblePods(cluster.model(), cluster.pods().all())
                .isEmpty();
    }

    static StepResult explain(RunningCluster cluster) {
        String change = Distribution.usesTls(cluster.model())
                ? "with TLS between them, from " + Distribution.modeOf(cluster.model())
                : "without TLS between them";
        return StepResult.cause(
                new StatusReason(InterNodeChecks.FULL_STOP, "All nodes stop, to start again " + change));
    }
}
