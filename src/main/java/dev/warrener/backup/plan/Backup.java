package dev.warrener.backup.plan;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Condition;
import dev.warrener.api.backup.BackupContents;
import dev.warrener.api.backup.BackupSpec;
import dev.warrener.api.backup.BackupStatus;
import dev.warrener.job.Manifest;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.runtime.Conditions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.Optional;

/** A RabbitmqBackup, read. */
public record Backup(KubeObject object, BackupSpec spec, BackupStatus status) {
    public static final Comparator<Backup> OLDEST_FIRST = Comparator.comparing(
                    (Backup backup) -> backup.object.meta().createdAt())
            .thenComparing(backup -> backup.object.name());

    private static final DateTimeFormatter ID_TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss").withZone(ZoneOffset.UTC);
    private static final int UID_PREFIX = 5;
    private static final int NAME_PREFIX = 40;

    /** Empty if the resource is being deleted, or cannot be read. */
    public static Optional<Backup> of(KubeObject object) {
        return Resources.read(
                object, BackupSpec.class, BackupStatus.class, (spec, status) -> new Backup(object, spec, status));
    }

    public Ref ref() {
        return object.ref();
    }

    public Ref cluster() {
        return Kind.RABBITMQ_CLUSTER.ref(ref().namespace(), spec.cluster());
    }

    /** The schedule that has made it. */
    public Optional<Ref> schedule() {
        return object.meta()
                .controller()
                .filter(owner -> owner.kind().equals(Kind.BACKUP_SCHEDULE.name()))
                .map(owner -> Kind.BACKUP_SCHEDULE.ref(ref().namespace(), owner.name()));
    }

    /** IDs sort by age, which pruning relies on. */
    public String id() {
        return ID_TIME.format(object.meta().createdAt()) + "-" + shortUid();
    }

    public BackupStatus.Phase phase() {
        return requireNonNullElse(status.phase(), BackupStatus.Phase.Pending);
    }

    public boolean hasMessages() {
        return spec.contents() == BackupContents.Everything;
    }

    public boolean isUnderWay() {
        return showsUnderWay(status);
    }

    /** For a status that is planned, and not yet stored. */
    public static boolean showsUnderWay(BackupStatus status) {
        return status.phase() != null && status.phase() != BackupStatus.Phase.Pending && status.completedAt() == null;
    }

    boolean isCopyJob(KubeObject job) {
        return job.name().startsWith(jobName(Manifest.PART_PREFIX));
    }

    public boolean isProved() {
        return phase() == BackupStatus.Phase.Ready;
    }

    public boolean hasFailed() {
        return phase() == BackupStatus.Phase.Failed;
    }

    public Optional<Instant> completedAt() {
        return Resources.time(status.completedAt());
    }

    public Optional<Condition> ready() {
        return Conditions.find(status.conditions(), "Ready");
    }

    /** Two backups must not stop one cluster, or initialise or prune one repository, at the same time. */
    public boolean competesWith(Backup other) {
        return !ref().equals(other.ref())
                && (spec.cluster().equals(other.spec.cluster())
                        || spec.repository().equals(other.spec.repository()));
    }

    /** A Job's name may have only 63 characters. */
    String jobName(String suffix) {
        String name = ref().name().replace('.', '-');
        return name.substring(0, Math.min(name.length(), NAME_PREFIX)) + "-" + shortUid() + "-" + suffix;
    }

    private String shortUid() {
        return object.meta().uid().substring(0, UID_PREFIX);
    }
}
