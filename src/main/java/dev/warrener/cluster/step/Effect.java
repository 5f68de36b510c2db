package dev.warrener.cluster.step;

import dev.warrener.api.Condition;
import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.RestoreStatus;
import dev.warrener.api.cluster.VolumeMoveStatus;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.apply.Desired;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing that a step asks for. Steps make these through the methods of {@link StepResult}. */
public sealed interface Effect {
    /** Writes that are made together, in their order. */
    record Writes(List<Action> actions) implements Effect {}

    /** Sets an annotation on the cluster, or removes it if the value is null. */
    record Annotate(String key, @Nullable String value, String reason) implements Effect {}

    record Run(BrokerTask task) implements Effect {}

    record Refuse(Refusal refusal) implements Effect {}

    /** A cause is shown before the other waits, since it explains them. */
    record Wait(StatusReason reason, boolean isCause) implements Effect {}

    record Warn(StatusReason reason, boolean isUrgent) implements Effect {}

    /** Sets a condition that one step is responsible for. The first of the reasons is the condition's. */
    record Report(ConditionType type, Condition.Status status, List<StatusReason> reasons) implements Effect {}

    /** Sets {@code status.restore}, or removes it. Without this effect it stays as it is stored. */
    record Restoring(@Nullable RestoreStatus status) implements Effect {}

    /** Sets {@code status.volumeMove}, or removes it. Without this effect it stays as it is stored. */
    record Moving(@Nullable VolumeMoveStatus status) implements Effect {}

    /** The step's result changes at that time, with no event. */
    record Recheck(Instant at) implements Effect {}

    /**
     * A child has been compared with what is wanted.
     *
     * @param isContested whether another writer keeps changing it
     */
    record Compared(Desired desired, boolean isInPlace, boolean isContested) implements Effect {}

    /** What a step needs of the next poll of the brokers. */
    enum Poll implements Effect {
        /** The step waits for an answer to change. */
        SOON,
        /** The step is about to stop a node, which takes a fresh answer. */
        FRESH,
        /** The upgrade gate needs the deprecated features that are in use now. */
        DEPRECATIONS,
        /** The step must know of a pod that is not ready whether its broker runs, which only exec can tell. */
        UNREADY_PODS
    }
}
