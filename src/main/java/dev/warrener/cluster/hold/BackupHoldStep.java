package dev.warrener.cluster.hold;

import dev.warrener.api.Condition;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.limit.Excerpt;
import java.util.Optional;

/** Grants a {@link BackupHold} when nothing else is under way, and lets nothing else begin until it has ended. */
public final class BackupHoldStep {
    private BackupHoldStep() {}

    /** Present while a hold is granted. No later step runs then, since each would take the stopped brokers for faulty. */
    public static Optional<StepResult> whileHeld(Snapshot snapshot) {
        return BackupHold.storedOn(snapshot.cluster())
                .flatMap(hold -> hold.expiresAt().map(end -> {
                    if (snapshot.isPast(end)) {
                        return StepResult.writeAnnotation(
                                snapshot.cluster(), BackupHold.ANNOTATION, null, "the backup has not ended in time");
                    }
                    String message =
                            "RabbitmqBackup %s has stopped the brokers, for %d s at most. Deleting it starts them now";
                    StatusReason why = new StatusReason(
                            StatusReasons.STOPPED_FOR_BACKUP,
                            message.formatted(Excerpt.of(hold.backup(), 253), hold.seconds()));
                    return StepResult.waitFor(why)
                            .and(
                                    StepResult.report(ConditionType.ClusterAvailable, Condition.Status.False, why),
                                    StepResult.report(ConditionType.BrokersHealthy, Condition.Status.False, why),
                                    StepResult.recheckAt(end));
                }));
    }

    /** Is given what all other steps have returned. */
    public static StepResult grant(RunningCluster cluster, StepResult others) {
        return StepResult.from(BackupHold.storedOn(cluster.object()), hold -> {
            String granted = hold.grantedAt(cluster.snapshot().now()).text();
            StepResult write = StepResult.writeAnnotation(
                    cluster.object(), BackupHold.ANNOTATION, granted, "a backup is about to stop the brokers");
            return StepResult.of(Effect.Poll.FRESH)
                    .and(write.onlyIf(cluster.hasFreshStatuses()))
                    .onlyIf(cluster.isWhole() && others.isAtRest());
        });
    }
}
