package dev.warrener.backup;

import dev.warrener.backup.plan.Backup;
import dev.warrener.job.JobWatch;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Writer;
import dev.warrener.kube.cache.Change;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.cache.Selection;
import dev.warrener.pipeline.Backoff;
import dev.warrener.pipeline.Pacing;
import dev.warrener.pipeline.Pipeline;
import dev.warrener.pipeline.Trigger;
import dev.warrener.pipeline.Urgency;
import dev.warrener.runtime.Controller;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Crds;
import dev.warrener.runtime.Events;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.disposables.Disposable;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds the changes of backups, schedules, their clusters and their Jobs to a pipeline. Each kind is turned on once its
 * CRD is installed. Its informers are its own, so that nothing else waits for them, or suffers if their CRD goes.
 */
public final class BackupController implements Controller {
    private static final Logger LOG = LoggerFactory.getLogger(BackupController.class);

    /** Quicker than for clusters: several reconciles in a row fall into the time in which the brokers are stopped. */
    private static final Pacing PACING = new Pacing(
            Duration.ofMillis(20),
            Duration.ofMillis(250),
            10,
            Duration.ofMillis(500),
            new Backoff(Duration.ofMillis(500), Duration.ofSeconds(20)),
            Duration.ofMinutes(2),
            16);

    private final ControllerContext context;
    private final Informers informers;
    private final BackupCaches caches;
    private final BackupReconciler backups;
    private final ScheduleReconciler schedules;
    private final Pipeline<Ref> pipeline;
    private final Set<Kind> missing = new LinkedHashSet<>(List.of(Kind.BACKUP, Kind.BACKUP_SCHEDULE));
    private Disposable discovery = Disposable.disposed();
    private boolean leading;
    private boolean synced;
    private boolean saidMissing;

    public BackupController(ControllerContext context, String image) {
        this.context = context;
        informers = context.informers().separate();
        caches = new BackupCaches(context.informers());
        Writer writer = new Writer(informers, context.fence(), context.metrics());
        Events events = new Events(context.writer(), context.clock(), "warrener");
        backups = new BackupReconciler(context, caches, writer, events, image);
        schedules = new ScheduleReconciler(caches, writer, events, context.clock());
        pipeline = context.pipeline(
                "backup",
                PACING,
                (ref, triggers) -> ref.kind().equals(Kind.BACKUP) ? backups.reconcile(ref) : schedules.reconcile(ref));
        BackupMetrics.register(context.metrics(), caches, context.clock(), () -> leading && synced);

        caches.clusters().onChange(this::clusterChanged);
        JobWatch.listen(context.informers(), Kind.BACKUP, backup -> submit(backup, Kind.JOB));
        context.secrets().onChange((follower, secret) -> {
            if (follower.kind().equals(Kind.BACKUP)) {
                submit(follower, Kind.SECRET);
            }
        });
    }

    @Override
    public void watch() {
        discovery = Crds.await(context, missing, this::turnOn)
                .subscribe(() -> {}, error -> LOG.error("Backups cannot start", error));
    }

    @Override
    public void start() {
        leading = true;
        caches.backups()
                .filter(backup -> backup.completedAt().isEmpty())
                .forEach(backup -> submit(backup.ref(), Kind.BACKUP));
        caches.schedules().forEach(schedule -> submit(schedule.object().ref(), Kind.BACKUP_SCHEDULE));
        // A backup that was deleted while no operator ran may have left its cluster stopped.
        caches.clusters()
                .all()
                .forEach(cluster ->
                        BackupCaches.holderOf(cluster).ifPresent(backup -> submit(backup, Kind.RABBITMQ_CLUSTER)));
    }

    @Override
    public Completable stop() {
        discovery.dispose();
        return pipeline.stop().doOnComplete(informers::stop);
    }

    private Completable turnOn(List<Kind> installed) {
        List<Kind> kinds = installed.contains(Kind.BACKUP) || !missing.contains(Kind.BACKUP) ? installed : List.of();
        kinds.forEach(missing::remove);
        if (!missing.isEmpty() && !saidMissing) {
            saidMissing = true;
            LOG.info("Backups wait for the CRDs of {}: apply k8s/crds, or pass --backup=false", missing);
        }
        if (kinds.isEmpty()) {
            return Completable.complete();
        }
        kinds.forEach(kind -> informers.cache(Selection.all(kind)).onChange(this::resourceChanged));
        return informers.start().doOnComplete(() -> {
            synced = true;
            if (leading) {
                start();
            }
        });
    }

    private void resourceChanged(Change change) {
        Ref ref = change.latest().ref();
        Optional<Backup> before = caches.backup(ref);
        caches.takeIn(change);
        Optional<Backup> after = caches.backup(ref);
        Function<KubeObject, List<?>> identity = object -> List.of(
                object.meta().uid(), object.meta().generation(), object.meta().deleting());
        if (!change.before().map(identity).equals(change.after().map(identity))) {
            submit(ref, ref.kind());
        }
        after.or(() -> before).flatMap(Backup::schedule).ifPresent(schedule -> submit(schedule, Kind.BACKUP));
        if (before.filter(Backup::isUnderWay).isPresent()
                && after.filter(Backup::isUnderWay).isEmpty()) {
            // Only the next in line is told, so that a long queue costs no more than a short one. The others poll.
            caches.backupsIn(ref.namespace())
                    .filter(other -> other.completedAt().isEmpty() && other.competesWith(before.orElseThrow()))
                    .min(Backup.OLDEST_FIRST)
                    .ifPresent(next -> submit(next.ref(), Kind.BACKUP));
        }
    }

    private void clusterChanged(Change change) {
        Ref cluster = change.latest().ref();
        BackupCaches.holderOf(change.latest()).ifPresent(backup -> submit(backup, Kind.RABBITMQ_CLUSTER));
        caches.backupsIn(cluster.namespace())
                .filter(backup ->
                        backup.completedAt().isEmpty() && backup.cluster().equals(cluster))
                .forEach(backup -> submit(backup.ref(), Kind.RABBITMQ_CLUSTER));
    }

    private void submit(Ref ref, Kind changed) {
        if (leading && synced) {
            pipeline.submit(ref, new Trigger(changed.name(), "", "changed"), Urgency.CHANGE);
        }
    }
}
