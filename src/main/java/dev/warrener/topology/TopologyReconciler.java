package dev.warrener.topology;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.warrener.broker.BrokerException;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.client.ApiException;
import dev.warrener.limit.Allowance;
import dev.warrener.limit.TooLargeException;
import dev.warrener.pipeline.Outcome;
import dev.warrener.pipeline.Triggers;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.access.Target;
import dev.warrener.topology.apply.ApplyStep;
import dev.warrener.topology.delete.DeleteStep;
import dev.warrener.topology.delete.OfflineDeleteStep;
import dev.warrener.topology.delete.ProtectionRecorder;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.reconcile.BrokerApi;
import dev.warrener.topology.reconcile.BrokerSnapshot;
import dev.warrener.topology.reconcile.Dependencies;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.schedule.Batch;
import dev.warrener.topology.schedule.BrokerScheduler;
import dev.warrener.topology.schedule.BrokerWorkQueue;
import dev.warrener.topology.schedule.Task;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run for one broker: first all that can be settled without it, then declarations, then deletions. */
public final class TopologyReconciler {
    private static final Logger LOG = LoggerFactory.getLogger(TopologyReconciler.class);
    private static final Duration WHILE_STARTING = Duration.ofSeconds(5);

    /** Few, since whoever may use the broker waits for the next pass meanwhile. */
    private static final int BARRED_PER_PASS = 8;

    private final Dependencies tools;
    private final BrokerScheduler engine;
    private final BrokerWorkQueue broker;
    private final boolean sweep;

    public TopologyReconciler(Dependencies tools, BrokerScheduler engine, BrokerWorkQueue broker) {
        this.tools = tools;
        this.engine = engine;
        this.broker = broker;
        sweep = broker.markDue(tools.now(), tools.syncPeriod());
    }

    public Single<Outcome> run(Triggers triggers) {
        // Only deletions that were known before the fresh reads may rest on them.
        List<Task> leaving = broker.take(Resource::deleting).stream()
                .filter(task -> task.resource().leaving())
                .toList();
        if (!broker.clearQueues.isEmpty() && broker.resources().stream().noneMatch(Resource::leaving)) {
            broker.clearQueues.clear();
        }
        if (leaving.isEmpty() && !broker.hasPending()) {
            return Single.just(rest());
        }
        LOG.debug("{}: topology pass for {}", broker.ref(), triggers);
        return tools.resolver()
                .find(broker.ref(), !leaving.isEmpty())
                .flatMap(target -> tools.resolver().isInOurShard(target)
                        ? run(new ReconcileContext(tools, engine, broker, target), target, leaving)
                        : Single.just(leaveToItsShard()))
                // Whatever was taken and not finished is found again by a sweep.
                .doOnDispose(broker::sweepSoon)
                .doOnError(error -> broker.sweepSoon())
                .onErrorResumeNext(error -> {
                    if (!(error instanceof ApiException failure)) {
                        return Single.error(error);
                    }
                    LOG.warn("{}: {}; will retry", broker.ref(), failure.getMessage());
                    return Single.just(new Outcome.Failed(failure.retryAfter()));
                });
    }

    /** Should the broker come back to this shard, that starts a sweep. */
    private Outcome leaveToItsShard() {
        broker.handOver();
        return Outcome.DONE;
    }

    private Single<Outcome> run(ReconcileContext work, Target target, List<Task> leaving) {
        ProtectionRecorder ledger = new ProtectionRecorder(work);
        if (hasAnyAdmitted(work)) {
            broker.agreedTo();
        }
        // Those that may not use the broker come last, so that no number of them delays one that may.
        return ledger.record()
                .andThen(Single.defer(() -> new OfflineDeleteStep(work, ledger).run(withFewBarred(work, leaving))))
                .flatMap(removals ->
                        target instanceof Target.Present present && (hasWorkOnBroker(work) || !removals.isEmpty())
                                ? online(work, ledger, present.object(), removals)
                                : Single.just(rest()))
                .flatMap(outcome -> reportBarred(work).toSingle(() -> after(outcome)));
    }

    private boolean hasWorkOnBroker(ReconcileContext work) {
        return broker.hasPending(resource -> !resource.deleting() && work.admits(resource));
    }

    /** What has been reported or put off since the outcome was chosen may bring the next pass forward. */
    private Outcome after(Outcome outcome) {
        return broker.downSince.isEmpty() ? rest() : outcome;
    }

    /** Leaves the other deletions of those that may not use the broker to later passes. */
    private List<Task> withFewBarred(ReconcileContext work, List<Task> leaving) {
        Map<Boolean, List<Task>> byAdmission =
                leaving.stream().collect(partitioningBy(task -> work.admits(task.resource())));
        List<Task> barred = requireNonNull(byAdmission.get(false));
        int most = mostBarred(work);
        barred.stream().skip(most).forEach(task -> broker.mark(task.resource().ref(), task.urgency()));
        return Stream.concat(
                        requireNonNull(byAdmission.get(true)).stream(),
                        barred.stream().limit(most))
                .toList();
    }

    private int mostBarred(ReconcileContext work) {
        return broker.downSince.isEmpty() && hasAnyAdmitted(work) ? BARRED_PER_PASS : Integer.MAX_VALUE;
    }

    private Completable reportBarred(ReconcileContext work) {
        List<Task> barred = broker.take(
                resource -> !resource.deleting() && !work.admits(resource),
                new Batch(mostBarred(work), Long.MAX_VALUE));
        return work.each(barred, resource -> {
            Target.Denial denial = work.denial(resource).orElseThrow();
            if (resource.redirected() && !denial.brokerMayExist()) {
                // What it held has gone with its cluster.
                return work.release(resource);
            }
            ReadyState state = denial.state();
            return work.report(
                    resource, state, state.phase() == ReadyState.Phase.WAITING ? "" : "FailedCreateOrUpdate");
        });
    }

    private boolean hasAnyAdmitted(ReconcileContext work) {
        return broker.resources().stream().anyMatch(work::admits);
    }

    private Single<Outcome> online(
            ReconcileContext work, ProtectionRecorder ledger, KubeObject target, List<Task> removals) {
        return Allowance.during(
                        tools.budget(),
                        broker.ref().namespace(),
                        memory -> online(work, ledger, target, removals, memory))
                .onErrorResumeNext(error -> error instanceof TooLargeException
                        ? unavailable(work, target, Problem.stateOf(error), removals)
                        : Single.error(error));
    }

    private Single<Outcome> online(
            ReconcileContext work,
            ProtectionRecorder ledger,
            KubeObject target,
            List<Task> removals,
            Allowance memory) {
        return tools.resolver()
                .endpoint(target)
                .flatMap(endpoint -> {
                    BrokerApi api = new BrokerApi(tools, endpoint);
                    BrokerSnapshot view = new BrokerSnapshot(api, broker, sweep, memory);
                    return view.probe().toSingle(() -> Single.defer(() -> converge(work, ledger, api, view, removals)));
                })
                .onErrorResumeNext(error -> error instanceof Problem || error instanceof BrokerException
                        ? Single.just(unavailable(work, target, Problem.stateOf(error), removals))
                        : Single.error(error))
                .flatMap(remainder -> remainder);
    }

    private Single<Outcome> converge(
            ReconcileContext work, ProtectionRecorder ledger, BrokerApi api, BrokerSnapshot view, List<Task> removals) {
        if (broker.downSince.isPresent()) {
            LOG.info("{}: the management API answers", broker.ref());
            broker.downSince = Optional.empty();
        }
        broker.brokerId = Optional.of(work.brokerId());
        DeleteStep remover = new DeleteStep(work, api);
        return new ApplyStep(work, api, view, remover)
                .run()
                .andThen(Completable.defer(() -> sweep ? ledger.prune(view) : Completable.complete()))
                .andThen(Completable.defer(() -> remover.run(removals)))
                .toSingle(() -> {
                    if (sweep) {
                        tools.count("sweeps");
                    }
                    return rest();
                });
    }

    /** A failure is tried again. Any other cause lies in Kubernetes, where its end will be seen. */
    private Single<Outcome> unavailable(
            ReconcileContext work, KubeObject target, ReadyState state, List<Task> removals) {
        boolean failing = state.phase() == ReadyState.Phase.FAILING;
        boolean expected = BrokerResolver.isKnownToBeDown(target);
        Instant now = tools.now();
        if (failing && broker.downSince.isEmpty()) {
            (expected ? LOG.atDebug() : LOG.atWarn()).log("{}: {}; will retry", broker.ref(), state.message());
            broker.downSince = Optional.of(now);
        }
        boolean brief = failing && now.isBefore(broker.downSince.orElse(now).plus(tools.grace()));
        List<Task> affected = Stream.concat(
                        removals.stream(),
                        broker.take(resource -> !resource.deleting() && work.admits(resource)).stream())
                .filter(task -> !(brief && task.resource().declared()))
                .toList();
        return work.each(affected, resource -> work.report(resource, state, warning(state)))
                .toSingle(() -> {
                    boolean unfinished = broker.hasPending(work::admits);
                    if (!failing) {
                        return rest();
                    }
                    broker.sweepSoon();
                    if (unfinished) {
                        return rest();
                    }
                    // Backing off while a cluster starts would only delay the first pass after it has.
                    return expected ? new Outcome.Again(WHILE_STARTING) : new Outcome.Failed(Duration.ZERO);
                });
    }

    private static String warning(ReadyState state) {
        if (state.cause().equals("ClusterScaledToZero")) {
            return state.cause();
        }
        return state.phase() == ReadyState.Phase.REFUSED ? "FailedCreateOrUpdate" : "";
    }

    private Outcome rest() {
        return new Outcome.Again(broker.untilDue(tools.now()));
    }
}
