package dev.warrener.topology.reconcile;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Credentials;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiException;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.pipeline.Urgency;
import dev.warrener.topology.access.Target;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.RecordedClaims;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.ResourceWriter;
import dev.warrener.topology.ownership.BrokerResources;
import dev.warrener.topology.ownership.ClaimUpdate;
import dev.warrener.topology.ownership.OwnerLookup;
import dev.warrener.topology.ownership.Takeover;
import dev.warrener.topology.schedule.BrokerScheduler;
import dev.warrener.topology.schedule.BrokerWorkQueue;
import dev.warrener.topology.schedule.LoopThrottle;
import dev.warrener.topology.schedule.Task;
import dev.warrener.topology.tenant.SpecRules;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** What the steps of one reconcile share: its broker and its limits. It also turns a step's failure into a status. */
public final class ReconcileContext {
    private static final Logger LOG = LoggerFactory.getLogger(ReconcileContext.class);
    private static final int AT_ONCE = 8;
    private static final int MOST_WRITES = 400;
    private static final Duration MOST_TIME = Duration.ofSeconds(5);

    /** A new resource costs two writes. What was read for more of them would be out of date before it was used. */
    public static final int MOST_NEW_RESOURCES = MOST_WRITES / 2;

    public final Dependencies dependencies;
    public final BrokerWorkQueue queue;
    public final Target target;
    public final String brokerId;
    public final boolean sweep;
    public final Set<Kind> kindsOff;
    public final Admission admission;
    public final OwnerLookup ownerLookup;
    public final ResourceWriter writer;

    private final Map<ObjectKey, Ref> changed = new HashMap<>();
    private Duration spent = Duration.ZERO;

    public ReconcileContext(
            Dependencies dependencies, BrokerWorkQueue queue, Target target, String brokerId, boolean sweep) {
        this.dependencies = dependencies;
        this.queue = queue;
        this.target = target;
        this.brokerId = brokerId;
        this.sweep = sweep;
        BrokerScheduler scheduler = dependencies.scheduler();
        kindsOff = scheduler.kindsOff();
        List<BrokerResources> aliases = scheduler.aliases.withClaims(queue.ref(), brokerId);
        admission = new Admission(queue.ref(), target, brokerId, dependencies.resolver());
        ownerLookup = new OwnerLookup(
                queue.resources(),
                brokerId,
                aliases,
                scheduler.aliases.unresolved(),
                scheduler.dropped,
                admission::allows,
                admission::tenantsOf);
        writer = new ResourceWriter(dependencies.context(), dependencies.events());
    }

    public Instant now() {
        return dependencies.now();
    }

    public MemoryBudget budget() {
        return dependencies.context().api().budget();
    }

    /** The resource's declaration, from its spec and its Secrets. Fails with a {@link Problem} if a tenant may not make it. */
    public Single<Declaration> declare(Resource resource, Credentials login) {
        ResourceInputs inputs = new ResourceInputs(dependencies, resource, login, admission.tenants());
        return resource.kind()
                .declarationOf(inputs)
                .doOnEvent((declaration, error) -> inputs.unfollowUnused(
                        queue.resources().get(resource.ref()).isPresent()))
                .doOnSuccess(declaration -> {
                    declaration.objectsToRead().forEach(ObjectKey::validate);
                    admission
                            .tenantOf(resource)
                            .flatMap(tenant -> new SpecRules(tenant).refusalOf(resource, declaration))
                            .ifPresent(refusal -> {
                                throw new Problem(refusal);
                            });
                });
    }

    /** Whether the broker is a RabbitmqCluster with {@code spec.deletionProtection}, which guards every queue. */
    public boolean guardsEveryQueue() {
        return target instanceof Target.Present present
                && present.object().tree().at("/spec/deletionProtection").asBoolean(false);
    }

    /**
     * Runs the step for a few resources at a time. It never fails: a failure becomes that resource's status. Once the
     * reconcile is over its limit, the remaining resources are left to the next one, in which new edits come first.
     */
    public Completable forEach(List<Task> tasks, Function<Resource, Completable> step) {
        if (tasks.isEmpty()) {
            return Completable.complete();
        }
        LoopThrottle throttle = dependencies.scheduler().throttle;
        return throttle.pause()
                .andThen(Flowable.fromIterable(tasks))
                .concatMap(task -> throttle.pauseIfDue(task.namespace()).andThen(Flowable.just(task)))
                .map(task -> throttle.measure(task.namespace(), Completable.defer(() -> attempt(task, step))))
                .flatMapCompletable(attempt -> attempt, false, AT_ONCE)
                .doOnComplete(() -> {
                    dependencies.scheduler().objectsChanged(queue, changed);
                    changed.clear();
                });
    }

    private Completable attempt(Task task, Function<Resource, Completable> step) {
        if (isOverLimit(task.urgency())) {
            queue.enqueue(task.ref(), task.urgency());
            return Completable.complete();
        }
        return Maybe.fromOptional(latest(task.resource()))
                .flatMapSingle(this::takeOver)
                .flatMapCompletable(resource -> Completable.defer(() -> step.apply(resource))
                        .onErrorResumeNext(error -> reportError(resource, error)))
                .doOnError(error -> logAndRetry(task.resource(), error))
                .onErrorComplete();
    }

    /** The resource as our own writes have left it, unless it has been edited, set aside or deleted since. */
    private Optional<Resource> latest(Resource taken) {
        return queue.resources()
                .get(taken.ref())
                .filter(now -> taken.isSameGeneration(now.object()))
                .filter(now -> now.object().setAside().equals(taken.object().setAside()));
    }

    private Single<Resource> takeOver(Resource resource) {
        if (!Takeover.isDue(resource)) {
            return Single.just(resource);
        }
        Inputs inputs = new ResourceInputs(dependencies, resource, Credentials.NONE, admission.tenants());
        return Takeover.patch(inputs).flatMap(metadata -> writer.patch(resource, metadata));
    }

    private Completable reportError(Resource resource, Throwable error) {
        if (ApiException.isConflict(error)) {
            return Completable.error(error);
        }
        if (!(error instanceof Problem || error instanceof BrokerException || error instanceof ApiException)) {
            LOG.error("{}: failed unexpectedly; will retry", resource, error);
        }
        return reportBlocked(resource, Problem.stateOf(error));
    }

    /** A conflict is not logged: it only means that the resource has changed, and the retry sees the new version. */
    private void logAndRetry(Resource resource, Throwable error) {
        if (!ApiException.isConflict(error)) {
            LOG.warn("{}: {}; will retry", resource, Problem.stateOf(error).message());
        }
        retryLater(resource);
    }

    /** Counts the time that the calls take towards the reconcile's limit. */
    public Completable timed(Completable calls) {
        return Completable.defer(() -> {
            Instant start = now();
            return calls.doOnEvent(
                    error -> spent = spent.plus(Duration.between(start, now()).dividedBy(AT_ONCE)));
        });
    }

    /** Whether the reconcile has used up its writes or its time. Edits have twice as much of both. */
    public boolean isOverLimit(Urgency urgency) {
        int factor = urgency == Urgency.EDIT ? 2 : 1;
        return writer.writes() >= MOST_WRITES * factor || spent.compareTo(MOST_TIME.multipliedBy(factor)) > 0;
    }

    /** Has the other resources that use the object enqueued, once the present {@link #forEach} ends. */
    public void objectChanged(ObjectKey object, Resource cause) {
        changed.put(object, cause.ref());
    }

    public void retryLater(Resource resource) {
        retryIn(resource, queue.history(resource).countFailure());
    }

    public void retryIn(Resource resource, Duration pause) {
        queue.enqueueAt(resource.ref(), now().plus(pause));
    }

    public ClaimUpdate claimUpdate(Resource resource) {
        return new ClaimUpdate(resource, brokerId, queue.resources().brokerId().orElse(""), now());
    }

    /** Reports that the resource is not Ready, with a warning unless it merely waits. A failure is retried. */
    public Completable reportBlocked(Resource resource, ReadyState state) {
        return reportBlocked(resource, state, claimsWhenNotReady(resource, state));
    }

    public Completable reportBlocked(Resource resource, ReadyState state, ObjectNode claims) {
        if (state.isFailing()) {
            retryLater(resource);
        }
        String warning = resource.deleting() ? "FailedDelete" : "FailedDeclare";
        return report(resource, state, claims, state.isWaiting() ? "" : warning);
    }

    /** Reports that the resource is not Ready, and leaves the retry and the reason of the warning to the caller. */
    public Completable report(Resource resource, ReadyState state, String warning) {
        return report(resource, state, claimsWhenNotReady(resource, state), warning);
    }

    private Completable report(Resource resource, ReadyState state, ObjectNode claims, String warning) {
        ObjectNode fields = Json.object().set(RecordedClaims.FIELD, claims);
        if (resource.deleting()) {
            ReadyState waits = new ReadyState(state.phase(), state.cause(), "deletion waits: " + state.message());
            return writer.report(resource.object(), waits, fields, warning);
        }
        // Removing any other obstacle would not help a resource that is set aside or redirected.
        boolean flawComesFirst =
                resource.isSetAside() || (resource.redirected() && !RecordedClaims.meansNoAccess(state.cause()));
        return flawComesFirst && resource.flaw().isPresent()
                ? writer.report(resource.object(), resource.flaw().get(), fields, "FailedDeclare")
                : writer.report(resource.object(), state, fields, warning);
    }

    private ObjectNode claimsWhenNotReady(Resource taken, ReadyState state) {
        ClaimUpdate update = claimUpdate(latest(taken).orElse(taken));
        return RecordedClaims.meansNoAccess(state.cause()) ? update.suspended() : update.unchanged();
    }
}
