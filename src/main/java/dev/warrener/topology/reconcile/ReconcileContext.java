package dev.warrener.topology.reconcile;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Credentials;
import dev.warrener.kube.Json;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiException;
import dev.warrener.pipeline.Backoff;
import dev.warrener.pipeline.Urgency;
import dev.warrener.topology.access.Target;
import dev.warrener.topology.model.ManagedObjects;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.RecordedClaims;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.ResourceWriter;
import dev.warrener.topology.ownership.ClaimUpdate;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.ownership.OwnerLookup;
import dev.warrener.topology.ownership.Takeover;
import dev.warrener.topology.schedule.BrokerScheduler;
import dev.warrener.topology.schedule.BrokerWorkQueue;
import dev.warrener.topology.schedule.LoopThrottle;
import dev.warrener.topology.schedule.Task;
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
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** What the steps of one pass share: its limits, its claims, and what becomes of a resource that fails. */
public final class ReconcileContext {
    private static final Logger LOG = LoggerFactory.getLogger(ReconcileContext.class);
    private static final int AT_ONCE = 4;
    private static final int WRITES_PER_PASS = 400;

    /** Each takes two writes. What was read for any more would be out of date before their turn came. */
    public static final int NEW_RESOURCES_PER_PASS = WRITES_PER_PASS / 2;

    private static final Duration TIME_PER_PASS = Duration.ofSeconds(5);
    private static final Backoff RETRY = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));

    private final Dependencies tools;
    private final BrokerScheduler engine;
    private final BrokerWorkQueue broker;
    private final Target target;
    private final String brokerId;
    private final OwnerLookup owners;
    private final ResourceWriter writer;
    private final Map<ObjectKey, Ref> changed = new HashMap<>();
    private final Map<String, Optional<Target.Denial>> barriers = new HashMap<>();
    private Duration spent = Duration.ZERO;

    public ReconcileContext(Dependencies tools, BrokerScheduler engine, BrokerWorkQueue broker, Target target) {
        this.tools = tools;
        this.engine = engine;
        this.broker = broker;
        brokerId = tools.resolver().brokerId(broker.ref(), target);
        broker.located(brokerId);
        owners = new OwnerLookup(tools.resolver(), engine, broker, brokerId, this::isOpenTo);
        this.target = target;
        writer = new ResourceWriter(
                tools.context().writer(), tools.events(), tools.context().clock());
    }

    public Dependencies tools() {
        return tools;
    }

    public BrokerWorkQueue broker() {
        return broker;
    }

    public ResourceWriter writer() {
        return writer;
    }

    public String brokerId() {
        return brokerId;
    }

    public Optional<Target.Denial> denial(Resource resource) {
        return barriers.computeIfAbsent(resource.ref().namespace(), target::denialFor);
    }

    public boolean isOpenTo(String namespace) {
        return barriers.computeIfAbsent(namespace, target::denialFor).isEmpty();
    }

    /** Whether a resource of this pass's own reference may use it. */
    public boolean admits(Resource resource) {
        return denial(resource).isEmpty();
    }

    public OwnerLookup owners() {
        return owners;
    }

    public ObjectOwners claims() {
        return owners.claims();
    }

    public ClaimUpdate claimUpdate(Resource resource) {
        return new ClaimUpdate(resource, brokerId, broker.brokerId.orElse(""), tools.now());
    }

    /** The resource as our own writes have left it, unless it has been edited, set aside or deleted since. */
    Optional<Resource> latest(Resource taken) {
        return broker.get(taken.ref())
                .filter(now ->
                        now.object().meta().uid().equals(taken.object().meta().uid())
                                && now.generation() == taken.generation()
                                && now.object().setAside().equals(taken.object().setAside()));
    }

    /** Notes that others should have another look at the object. */
    public void changed(ObjectKey object, Resource cause) {
        changed.put(object, cause.ref());
    }

    /**
     * Runs the step for a few resources at a time. It never fails: a failure becomes that resource's status. Once the
     * pass has done its share, the rest is left to the next one, in which fresh edits come first.
     */
    public Completable each(List<Task> tasks, Function<Resource, Completable> step) {
        LoopThrottle breaks = engine.breaks();
        return (tasks.isEmpty() ? Completable.complete() : breaks.take())
                .andThen(Flowable.fromIterable(tasks))
                .concatMap(task -> breaks.takeIfDue(task.namespace()).andThen(Flowable.just(task)))
                .flatMapCompletable(
                        task -> breaks.counting(task.namespace(), Completable.defer(() -> attempt(task, step))),
                        false,
                        AT_ONCE)
                .doOnComplete(() -> {
                    if (!changed.isEmpty()) {
                        engine.objectsChanged(broker, Map.copyOf(changed));
                        changed.clear();
                    }
                });
    }

    /** Counts the time that a call to the broker takes towards the pass's share. */
    public Completable timed(Completable calls) {
        return Completable.defer(() -> {
            Instant start = tools.now();
            return calls.doOnEvent(error ->
                    spent = spent.plus(Duration.between(start, tools.now()).dividedBy(AT_ONCE)));
        });
    }

    public boolean hasDoneItsShare(Urgency urgency) {
        int shares = urgency == Urgency.EDIT ? 2 : 1;
        return writer.writes() >= WRITES_PER_PASS * shares || spent.compareTo(TIME_PER_PASS.multipliedBy(shares)) > 0;
    }

    /** Reports that the resource is not ready, with a warning event unless it merely waits. */
    public Completable hold(Resource resource, ReadyState state) {
        return hold(resource, state, claimsDespite(resource, state));
    }

    /** Like {@link #hold}, for a resource that has read the object and holds it along with an older one. */
    public Completable holdSharing(Resource resource, ReadyState state, ObjectKey object) {
        return hold(resource, state, claimUpdate(resource).sharing(object));
    }

    private Completable hold(Resource resource, ReadyState state, ObjectNode claims) {
        if (state.phase() == ReadyState.Phase.FAILING) {
            retryLater(resource);
        }
        String warning = resource.deleting() ? "FailedDelete" : "FailedDeclare";
        return report(resource, state, claims, state.phase() == ReadyState.Phase.WAITING ? "" : warning);
    }

    public Completable report(Resource resource, ReadyState state, String warning) {
        return report(resource, state, claimsDespite(resource, state), warning);
    }

    private Completable report(Resource resource, ReadyState state, ObjectNode claims, String warning) {
        ObjectNode fields = Json.object().set(RecordedClaims.FIELD, claims);
        if (resource.deleting()) {
            return writer.report(resource.object(), state.prefixed("deletion waits: "), fields, warning);
        }
        // Mending whatever else stands in its way would not help a resource that is set aside or redirected.
        boolean flawComesFirst = resource.object().setAside().isPresent()
                || (resource.redirected() && !RecordedClaims.meansNoAccess(state.cause()));
        Optional<ReadyState> flaw = resource.flaw().filter(unused -> flawComesFirst);
        return writer.report(
                resource.object(), flaw.orElse(state), fields, flaw.isPresent() ? "FailedDeclare" : warning);
    }

    private ObjectNode claimsDespite(Resource taken, ReadyState state) {
        ClaimUpdate update = claimUpdate(latest(taken).orElse(taken));
        return RecordedClaims.meansNoAccess(state.cause()) ? update.suspended() : update.unchanged();
    }

    public void retryLater(Resource resource) {
        retryIn(
                resource,
                Duration.ofMillis(RETRY.millisAfter(++broker.memo(resource).failures, ThreadLocalRandom.current())));
    }

    public void retryIn(Resource resource, Duration pause) {
        broker.retryAt(resource.ref(), tools.now().plus(pause));
    }

    private Completable attempt(Task task, Function<Resource, Completable> step) {
        if (hasDoneItsShare(task.urgency())) {
            broker.mark(task.resource().ref(), task.urgency());
            return Completable.complete();
        }
        return Maybe.fromOptional(latest(task.resource()))
                .flatMapSingle(this::withInheritance)
                .flatMapCompletable(resource -> Completable.defer(() -> step.apply(resource))
                        .onErrorResumeNext(error -> explain(resource, error)))
                .doOnError(error -> unexplained(task.resource(), error))
                .onErrorComplete();
    }

    private Completable explain(Resource resource, Throwable error) {
        if (ApiException.hasCode(error, 409)) {
            return Completable.error(error);
        }
        if (!(error instanceof Problem || error instanceof BrokerException || error instanceof ApiException)) {
            LOG.error("{}: failed unexpectedly; will retry", resource, error);
        }
        return hold(resource, Problem.stateOf(error));
    }

    private void unexplained(Resource resource, Throwable error) {
        if (!ApiException.hasCode(error, 409)) {
            LOG.warn("{}: {}; will retry", resource, Problem.stateOf(error).message());
        }
        retryLater(resource);
    }

    private Single<Resource> withInheritance(Resource resource) {
        if (!Takeover.isDue(resource)) {
            return Single.just(resource);
        }
        return Takeover.of(new ResourceInputs(tools, resource, new Credentials("", "")))
                .flatMap(annotations ->
                        writer.patchMetadata(resource.object(), Json.object().set("annotations", annotations)))
                .map(object -> Resource.of(resource.kind(), object));
    }

    /** Records that the resource holds nothing, so that its spec may name any object and any broker. */
    public Completable release(Resource resource) {
        return record(resource, resource.managed().orElseThrow().emptiedFor(resource.broker()))
                .ignoreElement();
    }

    public Single<Resource> record(Resource resource, ManagedObjects managed) {
        if (resource.managed().equals(Optional.of(managed))) {
            return Single.just(resource);
        }
        return writer.annotate(
                        resource.object(),
                        ManagedObjects.ANNOTATION,
                        managed.text(resource.object().meta().uid()))
                .map(object -> Resource.of(resource.kind(), object));
    }
}
