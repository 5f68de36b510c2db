package dev.warrener.topology;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Credentials;
import dev.warrener.broker.Endpoint;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiException;
import dev.warrener.limit.Allowance;
import dev.warrener.limit.TooLargeException;
import dev.warrener.pipeline.Outcome;
import dev.warrener.pipeline.Triggers;
import dev.warrener.pipeline.Urgency;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.access.Target;
import dev.warrener.topology.apply.ApplyStep;
import dev.warrener.topology.apply.TenantSweep;
import dev.warrener.topology.delete.DeleteStep;
import dev.warrener.topology.delete.OfflineDeleteStep;
import dev.warrener.topology.delete.ProtectionRecorder;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.reconcile.BrokerApi;
import dev.warrener.topology.reconcile.BrokerSnapshot;
import dev.warrener.topology.reconcile.Dependencies;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.schedule.Batch;
import dev.warrener.topology.schedule.BrokerWorkQueue;
import dev.warrener.topology.schedule.Task;
import dev.warrener.topology.tenant.RemainingLogins;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One reconcile of the pending resources of one RabbitmqCluster or connection Secret. In order, it
 *
 * <ol>
 *   <li>resolves the reference;
 *   <li>records on each Vhost what is retained or guarded in it ({@link ProtectionRecorder});
 *   <li>finishes the deletions that need no broker ({@link OfflineDeleteStep});
 *   <li>refuses the tenants' links whose URIs are not allowed;
 *   <li>connects, creates and updates objects ({@link ApplyStep}), and deletes objects ({@link DeleteStep});
 *   <li>in a sweep, enforces the tenants' limits ({@link TenantSweep});
 *   <li>reports on the resources that may not use the broker.
 * </ol>
 */
record TopologyReconciler(ReconcileContext context, BrokerWorkQueue queue, ProtectionRecorder protections) {
    private static final Logger LOG = LoggerFactory.getLogger(TopologyReconciler.class);
    private static final Duration POLL_WHILE_STARTING = Duration.ofSeconds(5);

    /** Few, because the resources that may use the broker wait for the next reconcile meanwhile. */
    private static final int MOST_DENIED = 8;

    static Single<Outcome> reconcile(Dependencies dependencies, BrokerWorkQueue queue, Triggers triggers) {
        boolean sweep = queue.enqueueDue(dependencies.now(), dependencies.syncPeriod());
        // A deletion rests on a fresh read of the reference, so it must be taken before that read.
        List<Task> deletions = queue.takeDeletions();
        if (deletions.isEmpty() && !queue.hasPending(resource -> true)) {
            return Single.just(queue.requeue(dependencies.now()));
        }
        LOG.debug("{}: reconciling topology for {}", queue.ref(), triggers);
        BrokerResolver resolver = dependencies.resolver();
        return resolver.resolve(queue.ref(), !deletions.isEmpty())
                .flatMap(target -> {
                    if (!resolver.isInOurShard(target)) {
                        // If the broker comes back to this shard, that change starts a sweep.
                        queue.reset();
                        return Single.just(Outcome.DONE);
                    }
                    String brokerId = resolver.brokerId(queue.ref(), target);
                    queue.resources().resolvedTo(brokerId);
                    ReconcileContext context = new ReconcileContext(dependencies, queue, target, brokerId, sweep);
                    return new TopologyReconciler(context, queue, new ProtectionRecorder(context)).run(deletions);
                })
                // A sweep finds again whatever was taken from the queue and not finished.
                .doOnDispose(queue::sweepSoon)
                .doOnError(error -> queue.sweepSoon())
                .onErrorResumeNext(error -> {
                    if (!(error instanceof ApiException failure)) {
                        return Single.error(error);
                    }
                    LOG.warn("{}: {}; will retry", queue.ref(), failure.getMessage());
                    return Single.just(new Outcome.Failed(failure.retryAfter()));
                });
    }

    private Single<Outcome> run(List<Task> deletions) {
        if (allowsAny()) {
            queue.chargeBrokersNamespace();
        }
        OfflineDeleteStep offline = new OfflineDeleteStep(context, protections);
        // Denied resources come last, so that no number of them delays an allowed one.
        return protections
                .record()
                .andThen(Single.defer(() -> offline.run(postponeMostDenied(deletions))))
                .flatMap(remaining -> checkTenantsLinks().flatMap(passed -> syncIfNeeded(remaining, passed)))
                .flatMap(outcome -> reportDenied().toSingle(() -> queue.downSince.isEmpty() ? requeue() : outcome));
    }

    /**
     * Refuses each link with a URI that its tenant may not use, before the broker is called. Returns the links that
     * passed, which go back into the queue.
     */
    private Single<Set<Ref>> checkTenantsLinks() {
        Set<Ref> passed = new HashSet<>();
        List<Task> links = queue.take(
                resource -> isTenantsLink(resource) && context.admission.isToApply(resource), Batch.UNLIMITED);
        Map<Ref, Urgency> urgencies = links.stream().collect(toMap(Task::ref, Task::urgency));
        return context.forEach(
                        links,
                        resource -> context.declare(resource, Credentials.NONE)
                                .doOnSuccess(allowed -> {
                                    passed.add(resource.ref());
                                    queue.enqueue(resource.ref(), requireNonNull(urgencies.get(resource.ref())));
                                })
                                .ignoreElement())
                .toSingleDefault(passed);
    }

    private boolean isTenantsLink(Resource resource) {
        return resource.kind().has(TopologyKind.Trait.HAS_LINKS)
                && resource.flaw().isEmpty()
                && context.admission.tenantOf(resource).isPresent();
    }

    private Single<Outcome> syncIfNeeded(List<Task> deletions, Set<Ref> passedLinks) {
        Predicate<Resource> needsBroker = resource -> context.admission.isToApply(resource)
                && (!isTenantsLink(resource) || passedLinks.contains(resource.ref()));
        boolean hasWork = !deletions.isEmpty() || queue.hasPending(needsBroker) || TenantSweep.isDue(context);
        if (!(hasWork && context.target instanceof Target.Present present)) {
            return Single.just(requeue());
        }
        KubeObject broker = present.object();
        return Allowance.during(context.budget(), queue.ref().namespace(), memory -> connect(broker, deletions, memory))
                .onErrorResumeNext(error -> error instanceof TooLargeException
                        ? reportUnavailable(broker, Problem.stateOf(error), deletions)
                        : Single.error(error));
    }

    private Single<Outcome> connect(KubeObject broker, List<Task> deletions, Allowance memory) {
        Single<Endpoint> endpoint = context.dependencies.resolver().endpoint(broker);
        return endpoint.map(found -> new BrokerSnapshot(context, new BrokerApi(context.dependencies, found), memory))
                .flatMap(snapshot -> snapshot.probe().toSingleDefault(snapshot))
                .flatMap(
                        snapshot -> sync(broker, snapshot, deletions),
                        error -> error instanceof Problem || error instanceof BrokerException
                                ? reportUnavailable(broker, Problem.stateOf(error), deletions)
                                : Single.error(error));
    }

    private Single<Outcome> sync(KubeObject broker, BrokerSnapshot snapshot, List<Task> deletions) {
        if (queue.downSince.isPresent()) {
            LOG.info("{}: the management API answers", queue.ref());
            queue.downSince = Optional.empty();
        }
        queue.resources().loggedInAt(context.brokerId);
        return new ApplyStep(context, snapshot)
                .run()
                .andThen(Completable.defer(() -> context.sweep ? protections.prune(snapshot) : Completable.complete()))
                .andThen(new DeleteStep(context, snapshot.api).run(deletions))
                .andThen(Completable.defer(() -> TenantSweep.isDue(context)
                        ? new TenantSweep(context, snapshot.api).run(broker)
                        : Completable.complete()))
                .toSingle(() -> {
                    if (context.sweep) {
                        context.dependencies.counter("sweeps").increment();
                    }
                    return requeue();
                });
    }

    /** A failed call is retried. Any other cause lies in Kubernetes, where a watch will show its end. */
    private Single<Outcome> reportUnavailable(KubeObject broker, ReadyState state, List<Task> deletions) {
        boolean expected = BrokerResolver.isKnownToBeDown(broker);
        Instant now = context.now();
        if (state.isFailing() && queue.downSince.isEmpty()) {
            (expected ? LOG.atDebug() : LOG.atWarn()).log("{}: {}; will retry", queue.ref(), state.message());
            queue.downSince = Optional.of(now);
        }
        Instant endOfGrace = queue.downSince.orElse(now).plus(context.dependencies.grace());
        List<Task> affected = new ArrayList<>(deletions);
        affected.addAll(queue.take(context.admission::isToApply, Batch.UNLIMITED));
        if (state.isFailing() && now.isBefore(endOfGrace)) {
            affected.removeIf(task -> task.resource().declared());
        }
        Completable reported =
                context.forEach(affected, resource -> context.report(resource, state, warningFor(state)));
        return reported.toSingle(() -> {
            if (!state.isFailing()) {
                return requeue();
            }
            queue.sweepSoon();
            if (queue.hasPending(context.admission::allows)) {
                return requeue();
            }
            // Backing off while a cluster starts would only delay the first reconcile after it has started.
            return expected ? new Outcome.Again(POLL_WHILE_STARTING) : new Outcome.Failed(Duration.ZERO);
        });
    }

    private static String warningFor(ReadyState state) {
        if (state.cause().equals("ClusterScaledToZero")) {
            return state.cause();
        }
        return state.isRefused() ? "FailedCreateOrUpdate" : "";
    }

    private Completable reportDenied() {
        Batch batch = new Batch(mostDenied(), Long.MAX_VALUE);
        List<Task> denied = queue.take(resource -> !resource.deleting() && !context.admission.allows(resource), batch);
        return context.forEach(denied, resource -> {
            Target.Denial denial = context.admission.denial(resource).orElseThrow();
            if (resource.redirected() && !denial.brokerMayExist()) {
                // The resource's objects have gone with its cluster.
                return context.writer.release(resource);
            }
            ReadyState state =
                    denial.state().isRefused() ? RemainingLogins.addTo(denial.state(), resource) : denial.state();
            return context.report(resource, state, state.isWaiting() ? "" : "FailedCreateOrUpdate");
        });
    }

    /** Returns the deletions of allowed resources, then a few of denied ones. The others go back into the queue. */
    private List<Task> postponeMostDenied(List<Task> deletions) {
        List<Task> denied = deletions.stream()
                .filter(task -> !context.admission.allows(task.resource()))
                .toList();
        int most = mostDenied();
        denied.stream().skip(most).forEach(task -> queue.enqueue(task.ref(), task.urgency()));
        Stream<Task> allowed = deletions.stream().filter(task -> context.admission.allows(task.resource()));
        return Stream.concat(allowed, denied.stream().limit(most)).toList();
    }

    private int mostDenied() {
        return queue.downSince.isEmpty() && allowsAny() ? MOST_DENIED : Integer.MAX_VALUE;
    }

    private boolean allowsAny() {
        return queue.resources().all().stream().anyMatch(context.admission::allows);
    }

    private Outcome requeue() {
        return queue.requeue(context.now());
    }
}
