package dev.warrener.backup;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Condition;
import dev.warrener.api.backup.BackupStatus;
import dev.warrener.api.backup.Repository;
import dev.warrener.backup.plan.Backup;
import dev.warrener.backup.plan.BackupPlan;
import dev.warrener.backup.plan.BackupPlanner;
import dev.warrener.backup.plan.BackupView;
import dev.warrener.backup.plan.Source;
import dev.warrener.cluster.hold.BackupHold;
import dev.warrener.job.Jobs;
import dev.warrener.job.ResticAccess;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Writer;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.ApiException;
import dev.warrener.pipeline.Outcome;
import dev.warrener.runtime.BackgroundErrors;
import dev.warrener.runtime.Conditions;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Events;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads what a backup's plan needs, and carries the plan out. A backup that has ended costs no call. */
final class BackupReconciler {
    private static final Logger LOG = LoggerFactory.getLogger(BackupController.class);

    /** No event announces a deadline, a Job that gets no pod, or a broker's pod that stops during a hold. */
    private static final Duration POLL = Duration.ofSeconds(10);

    private static final Duration POLL_WHILE_STOPPED = Duration.ofSeconds(1);

    /**
     * What this process knows of one backup beyond its stored status. {@code isUnderWay} keeps a competing backup waiting
     * until that status is written. All of it is found out again after a restart.
     */
    private static final class Memory {
        final String uid;
        boolean isUnderWay;
        boolean hasSentStop;
        Optional<Duration> resumedAfter = Optional.empty();
        Optional<String> rejection = Optional.empty();

        Memory(String uid) {
            this.uid = uid;
        }
    }

    private final ControllerContext context;
    private final BackupCaches caches;
    private final Writer writer;
    private final Events events;
    private final String image;
    private final StoppedBrokers brokers;
    private final Map<Ref, Memory> memories = new HashMap<>();

    BackupReconciler(ControllerContext context, BackupCaches caches, Writer writer, Events events, String image) {
        this.context = context;
        this.caches = caches;
        this.writer = writer;
        this.events = events;
        this.image = image;
        brokers = new StoppedBrokers(context);
    }

    Single<Outcome> reconcile(Ref ref) {
        Optional<Backup> open =
                caches.backup(ref).filter(backup -> backup.completedAt().isEmpty() && caches.isOurs(backup.cluster()));
        if (open.isEmpty()) {
            memories.remove(ref);
            context.secrets().keepOnly(ref, Set.of());
        }
        Optional<KubeObject> abandoned = caches.clustersHeldFor(ref).stream()
                .filter(cluster ->
                        !BackupHold.storedOn(cluster).map(BackupHold::id).equals(open.map(Backup::id)))
                .findFirst();
        Single<Outcome> work = abandoned
                .map(cluster ->
                        brokers.endHold(cluster).<Outcome>toSingleDefault(new Outcome.Again(POLL_WHILE_STOPPED)))
                .or(() -> open.map(this::reconcile))
                .orElse(Single.just(Outcome.DONE));
        return work.onErrorReturn(error -> failed(ref, error));
    }

    private Single<Outcome> reconcile(Backup backup) {
        String uid = backup.object().meta().uid();
        Memory memory = memories.compute(
                backup.ref(), (ref, known) -> known != null && known.uid.equals(uid) ? known : new Memory(uid));
        return observe(backup, memory).flatMap(view -> {
            // Another backup may have begun during the reads. From here to the mark nothing else runs.
            if (view.queuedBehind().isEmpty() && queuedBehind(backup).isPresent()) {
                return Single.just(new Outcome.Again(Duration.ZERO));
            }
            BackupPlan plan = new BackupPlanner(view).plan();
            memory.isUnderWay = Backup.showsUnderWay(plan.status());
            return writeStatus(backup, plan.status())
                    .andThen(Flowable.fromIterable(plan.commands())
                            .concatMapCompletable(command -> execute(backup, command, memory)))
                    .toSingleDefault(new Outcome.Again(delayAfter(backup, plan)));
        });
    }

    private static Duration delayAfter(Backup backup, BackupPlan plan) {
        boolean waitsForStop = plan.commands().stream().allMatch(BackupPlan.StopBrokers.class::isInstance);
        if (plan.status().phase() != backup.phase() || plan.status().completedAt() != null || !waitsForStop) {
            return Duration.ZERO;
        }
        return backup.phase() == BackupStatus.Phase.Stopped ? POLL_WHILE_STOPPED : POLL;
    }

    private Single<BackupView> observe(Backup backup, Memory memory) {
        String namespace = backup.ref().namespace();
        Repository repository = backup.spec().repository();
        Single<Optional<KubeObject>> secret = Optional.ofNullable(repository.secretName())
                .map(name -> context.secrets().follow(backup.ref(), Kind.SECRET.ref(namespace, name)))
                .orElse(Single.just(Optional.empty()));
        return secret.flatMap(found -> {
            ResticAccess access = new ResticAccess(image, repository, found, false);
            BackupView cached = view(backup, access, Optional.empty(), false, Jobs.NONE, memory);
            if (new BackupPlanner(cached).waitsWhateverIsRead()
                    && backup.status().startedAt() == null) {
                return Single.just(cached);
            }
            ApiClient api = context.api();
            String selector = Jobs.selector(backup.object());
            Single<Jobs> jobs = api.list(Kind.JOB, namespace, selector)
                    .flatMap(made ->
                            api.list(Kind.POD, namespace, selector).map(pods -> Jobs.of(backup.object(), made, pods)));
            Single<Boolean> lacksClaim = Optional.ofNullable(repository.claimName())
                    .filter(unused -> backup.phase() == BackupStatus.Phase.Pending)
                    .map(name -> api.read(Kind.CLAIM.ref(namespace, name)).map(Optional::isEmpty))
                    .orElse(Single.just(false));
            Single<Optional<Source>> source =
                    cached.cluster().map(brokers::readSource).orElse(Single.just(Optional.empty()));
            return Single.zip(
                    source, lacksClaim, jobs, (read, lacks, made) -> view(backup, access, read, lacks, made, memory));
        });
    }

    private BackupView view(
            Backup backup, ResticAccess access, Optional<Source> source, boolean lacksClaim, Jobs jobs, Memory memory) {
        Optional<KubeObject> cluster = caches.clusters().get(backup.cluster());
        Optional<Source> current =
                source.flatMap(read -> cluster.filter(read.statefulSet().meta()::isControlledBy)
                        .map(latest -> new Source(latest, read.statefulSet(), read.pods())));
        Optional<Integer> keep = backup.schedule()
                .flatMap(caches::schedule)
                .filter(schedule -> backup.object().meta().isControlledBy(schedule.object()))
                .map(schedule -> schedule.spec().keep());
        return new BackupView(
                backup,
                cluster,
                current,
                access,
                lacksClaim,
                jobs,
                queuedBehind(backup),
                keep,
                memory.resumedAfter,
                memory.rejection,
                context.clock().instant());
    }

    private Optional<Backup> queuedBehind(Backup backup) {
        Predicate<Backup> hasBegun = other -> other.isUnderWay()
                || Optional.ofNullable(memories.get(other.ref()))
                        .filter(memory -> memory.isUnderWay)
                        .isPresent();
        return backup.phase() == BackupStatus.Phase.Pending
                ? caches.backupsIn(backup.ref().namespace())
                        .filter(hasBegun)
                        .filter(backup::competesWith)
                        .min(Backup.OLDEST_FIRST)
                : Optional.empty();
    }

    private Completable execute(Backup backup, BackupPlan.Command command, Memory memory) {
        if (command instanceof BackupPlan.CreateJob create) {
            return context.writer()
                    .create(Kind.JOB, create.job())
                    .ignoreElement()
                    .onErrorComplete(error -> {
                        boolean isRejected = error instanceof ApiException failure && failure.isRejection();
                        memory.rejection =
                                Optional.ofNullable(error.getMessage()).filter(unused -> isRejected);
                        return isRejected;
                    });
        }
        if (command instanceof BackupPlan.DeleteJob delete) {
            return context.writer().delete(delete.job());
        }
        if (command instanceof BackupPlan.RequestHold request) {
            return brokers.setHold(request.cluster(), request.hold().text());
        }
        if (command instanceof BackupPlan.ReleaseHold release) {
            return brokers.setHold(release.cluster(), null);
        }
        if (command instanceof BackupPlan.StopBrokers stop) {
            return memory.hasSentStop
                    ? Completable.complete()
                    : brokers.stop(backup.id(), stop).doOnComplete(() -> memory.hasSentStop = true);
        }
        if (command instanceof BackupPlan.ResumeBrokers resume) {
            return brokers.resume(backup.id(), resume.pods())
                    .doOnSuccess(time -> memory.resumedAfter = time)
                    .ignoreElement();
        }
        throw new IllegalArgumentException("unknown command " + command.getClass());
    }

    private Completable writeStatus(Backup backup, BackupStatus status) {
        if (status.equals(backup.status())) {
            writer.suppressed(Kind.BACKUP);
            return Completable.complete();
        }
        Condition ready = Conditions.find(status.conditions(), "Ready").orElseThrow();
        String reason = requireNonNullElse(ready.reason(), "");
        boolean isStalled = Conditions.has(status.conditions(), "Stalled", Condition.Status.True);
        Events.Notice notice = new Events.Notice(isStalled, reason, requireNonNullElse(ready.message(), ""));
        boolean isNews = !backup.ready().map(Condition::reason).equals(Optional.of(reason));
        return writer.writeStatus(backup.object(), Json.tree(status))
                .ignoreElement()
                .andThen(isNews ? events.logAndRecord(backup.object(), notice) : Completable.complete());
    }

    private static Outcome failed(Ref ref, Throwable error) {
        if (ApiException.isConflict(error)) {
            return new Outcome.Again(Duration.ZERO);
        }
        BackgroundErrors.faultIn(error)
                .ifPresentOrElse(
                        fault -> LOG.error("{}: will retry after an internal error: {}", ref, fault),
                        () -> LOG.warn("{}: will retry: {}", ref, Failures.cause(error)));
        return new Outcome.Failed(error instanceof ApiException failure ? failure.retryAfter() : Duration.ZERO);
    }
}
