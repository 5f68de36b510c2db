package dev.warrener.cluster.membership;

import dev.warrener.cluster.step.StepResult;

/**
 * How many replicas the StatefulSet gets now, and what else the step that has decided this asks for.
 *
 * @param isUnderWay whether the membership is changing, so that no running broker may restart. A blocked scale down is not
 */
public record Scaling(int replicas, boolean isUnderWay, StepResult result) {
    static Scaling of(int replicas, boolean isUnderWay) {
        return new Scaling(replicas, isUnderWay, StepResult.NONE);
    }

    Scaling and(StepResult later) {
        return new Scaling(replicas, isUnderWay, result.and(later));
    }

    Scaling after(StepResult earlier) {
        return new Scaling(replicas, isUnderWay, earlier.and(result));
    }
}
