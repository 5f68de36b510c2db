package dev.warrener.backup.plan;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

import dev.warrener.api.Condition;
import dev.warrener.api.backup.BackupSpec;
import dev.warrener.api.backup.ScheduleStatus;
import dev.warrener.backup.plan.Resources.Standing;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.Conditions;
import dev.warrener.runtime.Cron;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides what to do about one schedule, as a pure function.
 *
 * @param backups those that it has made, the oldest first
 */
public record SchedulePlanner(Schedule schedule, List<Backup> backups, Instant now) {
    static final String INVALID = "InvalidSchedule";

    private static final DateTimeFormatter NAME_TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmm").withZone(ZoneOffset.UTC);
    private static final int NAME_PREFIX = 200;
    private static final int FAILED_KEPT = 3;

    /**
     * The backup is made before the status is written. Its name comes from the time of its run, so a crash between the
     * two does not make it twice.
     *
     * @param outdated the resources whose backups are no longer in the repository, or never were
     */
    public record Plan(
            Optional<ObjectNode> create,
            List<KubeObject> outdated,
            ScheduleStatus status,
            Optional<Instant> nextRunAt) {}

    public Plan plan() {
        try {
            return plan(schedule.firstRunAfter(now));
        } catch (Cron.InvalidException invalid) {
            String message = requireNonNull(invalid.getMessage());
            return new Plan(
                    Optional.empty(),
                    List.of(),
                    status(Standing.STALLED, INVALID, message, Optional.empty(), Optional.empty()),
                    Optional.empty());
        }
    }

    private Plan plan(Instant upcoming) {
        if (schedule.spec().suspend()) {
            return new Plan(
                    Optional.empty(),
                    outdated(),
                    status(Standing.READY, "Suspended", "", Optional.empty(), Optional.empty()),
                    Optional.empty());
        }
        // An edit of the times must not stop the cluster now for a run that the new times would have had earlier today.
        Instant due = Resources.time(schedule.status().nextRunAt())
                .filter(unused -> schedule.timing().equals(schedule.status().observedSchedule()))
                .orElse(upcoming);
        boolean isMade = backups.stream().anyMatch(backup -> backup.ref().name().equals(nameFor(due)));
        boolean starts = !due.isAfter(now)
                && (isMade
                        || backups.stream()
                                .allMatch(backup -> backup.completedAt().isPresent()));
        Optional<Instant> started = Optional.of(due).filter(unused -> starts);
        Optional<Instant> next = Optional.of(starts ? upcoming : due);

        Optional<Backup> troubled = lastOf(backup -> backup.isProved() || backup.hasFailed() || isStalled(backup))
                .filter(not(Backup::isProved));
        ScheduleStatus status = troubled.map(backup -> status(
                        Standing.STALLED,
                        "BackupFailed",
                        "RabbitmqBackup %s: %s"
                                .formatted(
                                        backup.ref().name(),
                                        backup.ready().map(Condition::message).orElse("")),
                        next,
                        started))
                .orElseGet(() -> status(Standing.READY, "Scheduled", "", next, started));
        return new Plan(
                started.filter(unused -> !isMade).map(this::backupFor), outdated(), status, next.filter(now::isBefore));
    }

    private static boolean isStalled(Backup backup) {
        return Conditions.has(backup.status().conditions(), "Stalled", Condition.Status.True);
    }

    private List<KubeObject> outdated() {
        List<Backup> ended = backups.stream()
                .filter(backup -> backup.completedAt().isPresent())
                .toList();
        List<Backup> failed = ended.stream().filter(Backup::hasFailed).toList();
        Optional<Backup> pruner = lastOf(backup -> backup.status().oldestKept() != null);
        Stream<Backup> pruned = ended.stream()
                .filter(backup -> backup.isProved()
                        && pruner.filter(newest -> hasPruned(newest, backup)).isPresent());
        return Stream.concat(failed.stream().limit(Math.max(0, failed.size() - FAILED_KEPT)), pruned)
                .map(Backup::object)
                .toList();
    }

    /** A backup prunes only those of its own cluster, contents and repository. */
    private static boolean hasPruned(Backup newest, Backup older) {
        BackupSpec one = newest.spec();
        BackupSpec other = older.spec();
        return one.cluster().equals(other.cluster())
                && one.contents() == other.contents()
                && one.repository().equals(other.repository())
                && Objects.equals(newest.status().clusterUid(), older.status().clusterUid())
                && older.id().compareTo(requireNonNull(newest.status().oldestKept())) < 0;
    }

    private ObjectNode backupFor(Instant run) {
        KubeObject owner = schedule.object();
        ObjectNode backup = Kind.BACKUP.newObject();
        ObjectNode metadata = backup.putObject("metadata")
                .put("name", nameFor(run))
                .put("namespace", owner.ref().namespace());
        metadata.putArray("ownerReferences").add(owner.asController());
        ObjectNode spec = Json.tree(schedule.spec().backup());
        spec.withObjectProperty("repository").removeNulls();
        return backup.set("spec", spec);
    }

    private String nameFor(Instant run) {
        String name = schedule.object().name();
        return name.substring(0, Math.min(name.length(), NAME_PREFIX)).replaceFirst("\\.$", "") + "-"
                + NAME_TIME.format(run);
    }

    private ScheduleStatus status(
            Standing standing, String reason, String message, Optional<Instant> next, Optional<Instant> started) {
        ScheduleStatus stored = schedule.status();
        Optional<Backup> proved =
                lastOf(backup -> backup.isProved() && backup.completedAt().isPresent());
        Optional<Instant> lastSuccess = Stream.of(
                        proved.flatMap(Backup::completedAt), Resources.time(stored.lastSuccessAt()))
                .flatMap(Optional::stream)
                .max(Instant::compareTo);
        boolean isNewlyProved = !lastSuccess.equals(Resources.time(stored.lastSuccessAt()));
        Optional<Instant> unprovedSince = Resources.time(stored.unprovedSince())
                .filter(unused -> !isNewlyProved && !schedule.spec().suspend())
                .or(() -> started);
        return new ScheduleStatus(
                Resources.conditions(stored.conditions(), standing, reason, message, schedule.object(), now),
                schedule.object().meta().generation(),
                next.map(Resources::text).orElse(null),
                next.map(unused -> schedule.timing()).orElse(null),
                started.map(this::nameFor).orElse(stored.lastBackup()),
                lastSuccess.map(Resources::text).orElse(null),
                unprovedSince.map(Resources::text).orElse(null));
    }

    private Optional<Backup> lastOf(Predicate<Backup> test) {
        return backups.stream().filter(test).reduce((older, newer) -> newer);
    }
}
