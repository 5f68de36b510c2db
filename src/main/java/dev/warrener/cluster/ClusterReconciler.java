package dev.warrener.cluster;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.health.HealthPoll;
import dev.warrener.cluster.health.HealthPoller;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Backend;
import dev.warrener.cluster.plan.Plan;
import dev.warrener.cluster.plan.PlanLoop;
import dev.warrener.cluster.plan.Planner;
import dev.warrener.cluster.status.StatusBuilder;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.task.TaskRunner;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiException;
import dev.warrener.limit.Allowance;
import dev.warrener.limit.TooLargeException;
import dev.warrener.pipeline.Outcome;
import dev.warrener.runtime.ControllerContext;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One reconcile of one cluster: it runs the {@link PlanLoop}, then starts the broker tasks and writes the status. */
final class ClusterReconciler {
    /** What all reconciles have in common. */
    record Shared(
            ControllerContext context,
            ClusterSettings settings,
            ClusterCaches caches,
            TaskRunner tasks,
            HealthPoller poller,
            RolloutLimiter limiter,
            ClusterMetrics metrics) {}

    /** A conflict means only that someone was quicker, unless it keeps coming. */
    private static final int CONFLICTS_IN_A_ROW = 5;

    private final Ref cluster;
    private final Shared shared;
    private final ControllerContext context;
    private final ClusterMemory memory;
    private final ReconcileLog log;
    private final Backend backend;
    private final LookupResults lookups = new LookupResults();

    ClusterReconciler(Ref cluster, Shared shared, ClusterMemory memory, ReconcileLog log) {
        this.cluster = cluster;
        this.shared = shared;
        this.context = shared.context();
        this.memory = memory;
        this.log = log;
        this.backend = new ApiServerBackend(cluster, shared, memory, GeneratedCredentials.draw(), log);
    }

    Single<Outcome> run() {
        memory.dryRuns().expire(context.clock().instant());
        if (memory.previous().began()) {
            backend.observe(lookups).filter(ClusterReconciler::isBrandNew).ifPresent(this::beginCreation);
        }
        return Allowance.during(context.api().budget(), cluster.namespace(), this::planAndFinish)
                .onErrorResumeNext(this::fail)
                .flatMap(outcome -> log.close().toSingleDefault(outcome));
    }

    private Single<Outcome> planAndFinish(Allowance allowance) {
        return new PlanLoop(snapshot -> plan(snapshot, allowance), backend, lookups, memory, context.clock())
                .run()
                .doOnEvent((end, error) -> memory.previous().setCreating(false))
                .doOnDispose(() -> memory.previous().setCreating(false))
                .flatMapSingle(end -> finish(end.snapshot(), end.plan()))
                .defaultIfEmpty(Outcome.DONE);
    }

    private Plan plan(Snapshot snapshot, Allowance allowance) {
        Plan plan = shared.caches()
                .missingInput(snapshot)
                .map(missing -> Planner.withheld(snapshot, missing))
                .orElseGet(() -> Planner.plan(snapshot, shared.settings()));
        allowance.resize(ModelCacheBudget.weightOf(snapshot.cluster(), memory.models()));
        // The slot is taken at once, before another cluster's plan can count on it.
        if (plan.actions().stream()
                .anyMatch(action -> action instanceof Action.Restart restart
                        && restart.pod().ready())) {
            shared.limiter().restarting(cluster);
        }
        return plan;
    }

    private Single<Outcome> finish(Snapshot snapshot, Plan plan) {
        List<Effect.Compared> children =
                plan.result().each(Effect.Compared.class).toList();
        Set<String> ownKeys = children.stream()
                .flatMap(child -> child.desired().metadataKeys().stream())
                .collect(toSet());
        memory.previous().converged(ownKeys, plan.polling().awaitsOnlyReadiness());
        context.secrets().keepOnly(cluster, lookups.followedSecrets());
        Optional<HealthPoll> poll = plan.polling().poll();
        poll.ifPresentOrElse(
                next -> shared.poller().start(cluster, memory.brokers(), next),
                () -> shared.poller().cancel(cluster));
        shared.tasks().want(cluster, memory.brokers(), plan.tasks());
        if (snapshot.cluster().meta().deleting()) {
            memory.previous().teardownWaits(snapshot.now());
        }
        shared.limiter().settle(cluster, plan.rollout().slot());
        shared.metrics().show(cluster, plan);
        Stream<Ref> inPlace = children.stream()
                .filter(Effect.Compared::isInPlace)
                .map(child -> child.desired().ref());
        inPlace.filter(not(log::wrote)).forEach(child -> context.writer().suppressed(child.kind()));

        Optional<Duration> delay = plan.lookAgainAt().map(time -> Duration.between(snapshot.now(), time));
        Outcome outcome = delay.isPresent() ? new Outcome.Again(delay.get().plusMillis(1)) : Outcome.DONE;
        return writeStatus(snapshot, plan.status()).toSingleDefault(outcome);
    }

    private Single<Outcome> fail(Throwable error) {
        if (error instanceof ApiException failure
                && ApiException.isConflict(failure)
                && memory.previous().conflicted() <= CONFLICTS_IN_A_ROW) {
            log.conflicted(failure);
            return Single.just(new Outcome.Again(Duration.ZERO));
        }
        Outcome failed =
                new Outcome.Failed(error instanceof ApiException failure ? failure.retryAfter() : Duration.ZERO);
        // A server that asks for less traffic is not sent a status about it.
        if (ApiException.hasCode(error, 429)) {
            return Single.just(failed);
        }
        String cause = error instanceof ApiException || error instanceof TooLargeException
                ? Failures.cause(error)
                : "an internal error, which the operator's log has in full";
        log.failed(error, memory.previous().failedWith(cause));
        return Maybe.defer(() -> Maybe.fromOptional(backend.observe(lookups)))
                .flatMapCompletable(snapshot -> writeStatus(snapshot, new StatusBuilder(snapshot).failed(cause)))
                .doOnError(log::statusNotWritten)
                .onErrorComplete()
                .toSingleDefault(failed);
    }

    private Completable writeStatus(Snapshot snapshot, Optional<ClusterStatus> status) {
        shared.metrics().show(cluster, status.orElseGet(snapshot::status));
        if (status.isEmpty()) {
            context.writer().suppressed(cluster.kind());
            return Completable.complete();
        }
        return context.writer()
                .writeStatus(snapshot.cluster(), Json.tree(status.get()))
                .doOnSuccess(written -> {
                    log.reported(snapshot.status().withOperations(snapshot.operations()), status.get());
                    boolean isKept = written.status().has("operations");
                    memory.previous()
                            .keepOperations(isKept ? List.of() : status.get().operations());
                })
                .ignoreElement();
    }

    private static boolean isBrandNew(Snapshot snapshot) {
        return !snapshot.cluster().meta().finalizers().contains(Annotations.FINALIZER)
                && snapshot.children().isEmpty()
                && snapshot.pods().isEmpty();
    }

    /**
     * Saves a read of each child. A create touches nothing that exists, and its conflict leads to a reconcile that does
     * read. Only the StatefulSet decides more than its own creation.
     */
    private void beginCreation(Snapshot snapshot) {
        memory.previous().setCreating(true);
        snapshot.names().children().stream()
                .filter(child -> !child.kind().equals(Kind.STATEFUL_SET))
                .forEach(child -> lookups.read(child, Optional.empty()));
    }
}
