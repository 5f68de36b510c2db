package dev.warrener.cluster.hold;

import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.AnnotationCodec;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A backup's request to stop a cluster, as stored on the cluster. The backup controller writes it, the cluster's planner
 * grants it, and the backup controller removes it when the brokers run again.
 *
 * @param id the backup's ID in the repository, by which the brokers know it
 * @param seconds how long the brokers may be stopped
 * @param grantedAt in seconds since the epoch; null until the planner has granted it
 */
public record BackupHold(
        String clusterUid,
        String backup,
        String id,
        int seconds,
        @Nullable Long grantedAt) {
    public static final String ANNOTATION = "warrener.dev/backup-hold";

    /** For the backup to send the stop, and for the brokers to start afterwards. */
    private static final Duration MARGIN = Duration.ofMinutes(5);

    public BackupHold {
        Stream.of(clusterUid, backup, id).forEach(Objects::requireNonNull);
    }

    /** A hold that was copied from another cluster means nothing. */
    public static Optional<BackupHold> storedOn(KubeObject cluster) {
        return cluster.meta()
                .annotation(ANNOTATION)
                .flatMap(text -> AnnotationCodec.parse(text, BackupHold.class))
                .filter(hold -> hold.clusterUid.equals(cluster.meta().uid()));
    }

    public Optional<Instant> granted() {
        return Optional.ofNullable(grantedAt)
                .filter(time -> time > 0 && time < 1L << 40)
                .map(Instant::ofEpochSecond);
    }

    /** The brokers start by themselves well before this. Empty until the hold is granted. */
    public Optional<Instant> expiresAt() {
        return granted().map(time -> time.plusSeconds(seconds).plus(MARGIN));
    }

    BackupHold grantedAt(Instant now) {
        return new BackupHold(clusterUid, backup, id, seconds, now.getEpochSecond());
    }

    public String text() {
        return AnnotationCodec.format(this);
    }
}
