package dev.warrener.cluster;

import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Plan;
import dev.warrener.cluster.plan.Planner;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.task.TaskRunner;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.ApiException;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.limit.Allowance;
import dev.warrener.limit.TooLargeException;
import dev.warrener.pipeline.Outcome;
import dev.warrener.runtime.ControllerContext;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** One pass over one cluster: plan, do what the plan says, and plan again, until only the status is left to write. */
final class ClusterReconciler {
    /** What all passes have in common. */
    record Shared(
            ControllerContext context,
            ClusterSettings settings,
            ClusterCaches caches,
            TaskRunner tasks,
            RolloutLimiter turns,
            ClusterMetrics gauges) {}

    /** Far more than finding the refused fields of any spec takes. */
    private static final int MOST_ROUNDS = 150;

    /** A conflict means only that someone was quicker, unless it keeps coming. */
    private static final int CONFLICTS_IN_A_ROW = 5;

    private final Ref cluster;
    private final ControllerContext context;
    private final ClusterSettings settings;
    private final ClusterCaches caches;
    private final TaskRunner tasks;
    private final RolloutLimiter turns;
    private final ClusterMetrics gauges;
    private final ClusterMemory memory;
    private final ReconcileLog log;
    private final LookupResults answers = new LookupResults();
    private final GeneratedCredentials generated = GeneratedCredentials.draw();
    private final ApiServerBackend backend;

    ClusterReconciler(Ref cluster, Shared shared, ClusterMemory memory, ReconcileLog log) {
        this.cluster = cluster;
        this.context = shared.context();
        this.settings = shared.settings();
        this.caches = shared.caches();
        this.tasks = shared.tasks();
        this.turns = shared.turns();
        this.gauges = shared.gauges();
        this.memory = memory;
        this.log = log;
        this.backend = new ApiServerBackend(cluster, context, caches, answers, memory, log);
    }

    Single<Outcome> run() {
        memory.dryRuns().expire(context.clock().instant());
        if (memory.previous().began()) {
            observe().filter(ClusterReconciler::isBrandNew).ifPresent(this::presumeNamesFree);
        }
        return Allowance.during(context.api().budget(), cluster.namespace(), held -> round(1, held))
                .onErrorResumeNext(this::fail)
                .flatMap(outcome -> log.close().toSingleDefault(outcome));
    }

    private static boolean isBrandNew(Snapshot snapshot) {
        return snapshot.cluster().meta().finalizers().stream().noneMatch(Annotations.FINALIZER::equals)
                && snapshot.children().isEmpty()
                && snapshot.pods().isEmpty();
    }

    /**
     * Saves a read of each. A create touches nothing that exists, and its conflict leads to a pass that does read. Only
     * the StatefulSet decides more than its own creation.
     */
    private void presumeNamesFree(Snapshot snapshot) {
        snapshot.names().children().stream()
                .filter(child -> !child.kind().equals(Kind.STATEFUL_SET))
                .forEach(child -> answers.read(child, Optional.empty()));
    }

    private Single<Outcome> round(int number, Allowance held) {
        return Single.defer(() -> {
            Optional<Snapshot> snapshot = observe();
            if (snapshot.isEmpty()) {
                return Single.just(Outcome.DONE);
            }
            if (number > MOST_ROUNDS) {
                throw new IllegalStateException("the plan for " + cluster + " does not come to rest");
            }
            Plan plan = caches.missingInput(snapshot.get())
                    .map(missing -> Planner.withheld(snapshot.get(), missing))
                    .orElseGet(() -> Planner.plan(snapshot.get(), settings));
            held.resize(ModelCacheBudget.weightOf(snapshot.get().cluster(), memory.models()));
            if (!plan.lookups().isEmpty()) {
                return Flowable.fromIterable(plan.lookups())
                        .concatMapCompletable(backend::answer)
                        .andThen(round(number + 1, held));
            }
            if (!plan.actions().isEmpty()) {
                // At once, before another cluster's plan can count on the same turn.
                if (plan.actions().stream()
                        .anyMatch(action -> action instanceof Action.Restart restart
                                && restart.pod().ready())) {
                    turns.restarting(cluster);
                }
                return Flowable.fromIterable(plan.actions())
                        .concatMapCompletable(backend::perform)
                        .andThen(round(number + 1, held));
            }
            return conclude(snapshot.get(), plan);
        });
    }

    private Single<Outcome> conclude(Snapshot snapshot, Plan plan) {
        memory.previous().converged(plan.ownKeys(), plan.awaitsOnlyReadiness());
        context.secrets().keepOnly(cluster, answers.followedSecrets());
        tasks.want(cluster, memory.brokers(), plan.tasks(), plan.poll());
        turns.settle(cluster, plan.turn());
        gauges.show(cluster, plan.gauges());
        plan.unchanged().stream()
                .filter(child -> !log.wrote(child))
                .forEach(child -> context.writer().suppressed(child.kind()));
        Outcome outcome = plan.lookAgainAt()
                .<Outcome>map(time ->
                        new Outcome.Again(Duration.between(snapshot.now(), time).plusMillis(1)))
                .orElse(Outcome.DONE);
        return writeStatus(snapshot, plan.status()).toSingleDefault(outcome);
    }

    private Single<Outcome> fail(Throwable error) {
        if (error instanceof ApiException failure
                && failure.isStaleView()
                && memory.previous().conflicted() <= CONFLICTS_IN_A_ROW) {
            log.overtaken(failure);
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
        return Completable.defer(() -> observe()
                        .map(snapshot -> writeStatus(snapshot, Planner.failed(snapshot, cause)))
                        .orElse(Completable.complete()))
                .onErrorComplete()
                .toSingleDefault(failed);
    }

    private Completable writeStatus(Snapshot snapshot, Optional<ClusterStatus> status) {
        gauges.show(cluster, status.orElseGet(snapshot::status));
        if (status.isEmpty()) {
            context.writer().suppressed(cluster.kind());
            return Completable.complete();
        }
        return context.writer()
                .writeStatus(snapshot.cluster(), Json.tree(status.get()))
                .doOnSuccess(written -> log.reported(snapshot.status(), status.get()))
                .ignoreElement();
    }

    /** Empty if the cluster has gone, or has been replaced by one that a later pass will see to. */
    private Optional<Snapshot> observe() {
        return caches.get(cluster).filter(memory::isOf).map(current -> {
            Instant now = context.clock().instant();
            if (current.meta().deleting()) {
                memory.previous().sawDeletion(now);
            }
            return caches.snapshot(current, answers, memory, turns.mayRoll(cluster), generated, now);
        });
    }
}
