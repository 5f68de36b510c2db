package dev.warrener.backup;

import dev.warrener.api.backup.ScheduleStatus;
import dev.warrener.backup.plan.Backup;
import dev.warrener.backup.plan.Schedule;
import dev.warrener.backup.plan.SchedulePlanner;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Writer;
import dev.warrener.kube.client.ApiException;
import dev.warrener.pipeline.Outcome;
import dev.warrener.runtime.Events;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Carries out the plan for a schedule. It reads nothing but the caches. */
record ScheduleReconciler(BackupCaches caches, Writer writer, Events events, Clock clock) {
    private static final Logger LOG = LoggerFactory.getLogger(BackupController.class);

    /** Timers run on a monotonic clock, which may stand still while the wall clock goes on. */
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(10);

    Single<Outcome> reconcile(Ref ref) {
        Optional<Schedule> found = caches.schedule(ref);
        if (found.isEmpty() || !caches.isOurs(found.get().cluster())) {
            // The cluster may come to this shard later.
            return Single.just(found.isEmpty() ? Outcome.DONE : new Outcome.Again(Duration.ofMinutes(1)));
        }
        Schedule schedule = found.get();
        List<Backup> backups = caches.backupsIn(ref.namespace())
                .filter(backup -> backup.object().meta().isControlledBy(schedule.object()))
                .sorted(Backup.OLDEST_FIRST)
                .toList();
        Instant now = clock.instant();
        SchedulePlanner.Plan plan = new SchedulePlanner(schedule, backups, now).plan();
        Duration delay = plan.nextRunAt()
                .map(time -> Duration.between(now, time).plusMillis(1))
                .orElse(LONGEST_SLEEP);
        return plan.create()
                .map(backup -> create(schedule, backup))
                .orElse(Completable.complete())
                .andThen(Completable.defer(() -> writeStatus(schedule, plan.status())))
                .andThen(Flowable.fromIterable(plan.outdated()).concatMapCompletable(writer::delete))
                .<Outcome>toSingleDefault(new Outcome.Again(Collections.min(List.of(delay, LONGEST_SLEEP))))
                .onErrorResumeNext(error -> events.logAndRecord(
                                schedule.object(), Events.Notice.warning("FailedReconcile", Failures.cause(error)))
                        .toSingleDefault(new Outcome.Failed(Duration.ZERO)));
    }

    private Completable create(Schedule schedule, ObjectNode backup) {
        return writer.create(Kind.BACKUP, backup)
                .doOnSuccess(made ->
                        LOG.info("{}: created {}", schedule.object(), made.ref().label()))
                .ignoreElement()
                .onErrorComplete(error -> ApiException.isConflict(error));
    }

    private Completable writeStatus(Schedule schedule, ScheduleStatus status) {
        if (status.equals(schedule.status())) {
            writer.suppressed(Kind.BACKUP_SCHEDULE);
            return Completable.complete();
        }
        return writer.writeStatus(schedule.object(), Json.tree(status)).ignoreElement();
    }
}
