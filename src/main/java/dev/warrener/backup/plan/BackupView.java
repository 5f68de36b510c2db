package dev.warrener.backup.plan;

import dev.warrener.cluster.hold.BackupHold;
import dev.warrener.job.Jobs;
import dev.warrener.job.ResticAccess;
import dev.warrener.kube.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * One backup at one moment.
 *
 * @param cluster empty if there is none of that name
 * @param source empty if it has no StatefulSet, or if the backup waits and so has not read that
 * @param queuedBehind a backup of the same cluster or repository that is under way
 * @param keep how many backups its schedule keeps
 * @param resumedAfter how long the brokers were stopped, once this process has seen all of them start again
 * @param rejection why the API server has refused one of its Jobs
 */
public record BackupView(
        Backup backup,
        Optional<KubeObject> cluster,
        Optional<Source> source,
        ResticAccess access,
        boolean lacksRepositoryClaim,
        Jobs jobs,
        Optional<Backup> queuedBehind,
        Optional<Integer> keep,
        Optional<Duration> resumedAfter,
        Optional<String> rejection,
        Instant now) {

    /** The hold on the cluster, if it is this backup's. */
    Optional<BackupHold> ownHold() {
        return cluster.flatMap(BackupHold::storedOn).filter(hold -> hold.id().equals(backup.id()));
    }

    boolean isLate() {
        return isPast(
                backup.object().meta().createdAt().plusSeconds(backup.spec().timeoutSeconds()));
    }

    boolean isPast(Instant time) {
        return !time.isAfter(now);
    }
}
