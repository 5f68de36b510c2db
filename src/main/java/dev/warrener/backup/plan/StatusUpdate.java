package dev.warrener.backup.plan;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Condition;
import dev.warrener.api.backup.BackupStatus;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a backup's next status from the stored one. */
final class StatusUpdate {
    private final Backup backup;
    private final Instant now;
    private BackupStatus.Phase phase;
    private List<Condition> conditions;

    @Nullable
    String clusterUid;

    @Nullable
    String startedAt;

    @Nullable
    String completedAt;

    @Nullable
    Long sizeBytes;

    @Nullable
    String rabbitmqVersion;

    @Nullable
    Integer nodes;

    @Nullable
    String stoppedAt;

    @Nullable
    Integer stoppedSeconds;

    @Nullable
    String oldestKept;

    StatusUpdate(Backup backup, Instant now) {
        this.backup = backup;
        this.now = now;
        BackupStatus stored = backup.status();
        phase = backup.phase();
        conditions = stored.conditions();
        clusterUid = stored.clusterUid();
        startedAt = stored.startedAt();
        completedAt = stored.completedAt();
        sizeBytes = stored.sizeBytes();
        rabbitmqVersion = stored.rabbitmqVersion();
        nodes = stored.nodes();
        stoppedAt = stored.stoppedAt();
        stoppedSeconds = stored.stoppedSeconds();
        oldestKept = stored.oldestKept();
    }

    /** The phase is the reason too. */
    StatusUpdate progress(BackupStatus.Phase next, String message) {
        startedAt = requireNonNullElse(startedAt, Resources.text(now));
        return set(next, Resources.Standing.RECONCILING, next.name(), message);
    }

    StatusUpdate set(BackupStatus.Phase next, Resources.Standing standing, String reason, String message) {
        phase = next;
        conditions =
                Resources.conditions(backup.status().conditions(), standing, reason, message, backup.object(), now);
        return this;
    }

    StatusUpdate pruned(boolean holds, String reason, String message) {
        Condition pruned = Resources.condition(
                backup.status().conditions(), "Pruned", holds, reason, message, backup.object(), now);
        conditions = Stream.concat(conditions.stream(), Stream.of(pruned)).toList();
        return this;
    }

    BackupPlan then(BackupPlan.Command... commands) {
        return then(List.of(commands));
    }

    BackupPlan then(List<BackupPlan.Command> commands) {
        BackupStatus status = new BackupStatus(
                conditions,
                backup.object().meta().generation(),
                phase,
                backup.id(),
                clusterUid,
                startedAt,
                completedAt,
                sizeBytes,
                rabbitmqVersion,
                nodes,
                stoppedAt,
                stoppedSeconds,
                oldestKept);
        return new BackupPlan(status, commands);
    }
}
