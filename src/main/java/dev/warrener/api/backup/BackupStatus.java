package dev.warrener.api.backup;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Absent;
import dev.warrener.api.Condition;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Format;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Doc("How far the backup has got.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record BackupStatus(
        @Doc("`Ready` is true once the backup is proved. Until then `Reconciling` or `Stalled` gives the cause."
                + " `Pruned` says whether a scheduled backup has removed older ones from the repository.")
        List<Condition> conditions,

        @Doc("The `metadata.generation` that this status describes.") @Nullable
        Long observedGeneration,

        @Doc("The stage of the backup. `Ready` and `Failed` are final.") @Nullable
        Phase phase,

        @Doc("The backup's name in the repository, for `spec.restore.backup` of a cluster.") @Nullable
        String id,

        @Doc("The UID of the cluster. A schedule prunes only the backups of the one that exists now.") @Nullable
        String clusterUid,

        @Doc("When the backup began to read the cluster.") @Format("date-time") @Nullable
        String startedAt,

        @Doc("When the backup had ended, its Jobs were removed and its cluster ran again.")
        @Format("date-time")
        @Nullable
        String completedAt,

        @Doc("The size of the backup when it is restored. The repository compresses it, and stores equal parts once.")
        @Nullable
        Long sizeBytes,

        @Doc("The version of the brokers.") @Nullable String rabbitmqVersion,

        @Doc("The number of nodes whose volumes are in the backup.") @Nullable
        Integer nodes,

        @Doc("When the brokers were told to stop.") @Format("date-time") @Nullable
        String stoppedAt,

        @Doc("How long the cluster was stopped, until its last broker had started again.") @Nullable
        Integer stoppedSeconds,

        @Doc("For a scheduled backup: the ID of the schedule's oldest backup that was left in the repository.")
        @Nullable
        String oldestKept) {

    public static final BackupStatus EMPTY =
            new BackupStatus(List.of(), null, null, null, null, null, null, null, null, null, null, null, null);

    public BackupStatus {
        conditions = Absent.asEmpty(conditions);
    }

    /** Spelled as the status has them. */
    public enum Phase {
        Pending,
        Exporting,
        CopyingAhead,
        Stopped,
        Starting,
        Verifying,
        Ready,
        Failed
    }
}
