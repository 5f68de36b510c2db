package dev.warrener.cluster.membership;

import dev.warrener.cluster.step.StepResult;

/**
 * How many replicas the StatefulSet gets now, and what else the step that has decided this asks for.
 *
 * @param isScaling whether the membership is changing, so that no running broker may be restarted
 */
public record Size(int replicas, boolean isScaling, StepResult result) {
    static Size of(int replicas, boolean isScaling) {
        return new Size(replicas, isScaling, StepResult.NONE);
    }

    Size and(StepResult later) {
        return new Size(replicas, isScaling, result.and(later));
    }

    Size after(StepResult earlier) {
        return new Size(replicas, isScaling, earlier.and(result));
    }
}
