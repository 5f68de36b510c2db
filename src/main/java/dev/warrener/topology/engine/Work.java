package dev.warrener.topology.engine;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Credentials;
import dev.warrener.kube.Json;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiException;
import dev.warrener.pipeline.Backoff;
import dev.warrener.pipeline.Urgency;
import dev.warrener.topology.access.Target;
import dev.warrener.topology.model.Footprint;
import dev.warrener.topology.model.Identity;
import dev.warrener.topology.model.Ownership;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Reporter;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Standing;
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
final class Work {
    private static final Logger LOG = LoggerFactory.getLogger(Work.class);
    private static final int AT_ONCE = 4;
    private static final int WRITES_PER_PASS = 400;

    /** Each takes two writes. What was read for any more would be out of date before their turn came. */
    static final int NEW_RESOURCES_PER_PASS = WRITES_PER_PASS / 2;

    private static final Duration TIME_PER_PASS = Duration.ofSeconds(5);
    private static final Backoff RETRY = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));

    private final Tools tools;
    private final Engine engine;
    private final Broker broker;
    private final Target target;
    private final String site;
    private final Owners owners;
    private final Reporter reporter;
    private final Map<Identity, Ref> changed = new HashMap<>();
    private final Map<String, Optional<Target.Barrier>> barriers = new HashMap<>();
    private Duration spent = Duration.ZERO;

    Work(Tools tools, Engine engine, Broker broker, Target target) {
        this.tools = tools;
        this.engine = engine;
        this.broker = broker;
        site = tools.locator().site(broker.ref(), target);
        broker.located(site);
        owners = new Owners(tools.locator(), engine, broker, site, this::isOpenTo);
        this.target = target;
        reporter = new Reporter(
                tools.context().writer(), tools.events(), tools.context().clock());
    }

    Tools tools() {
        return tools;
    }

    Broker broker() {
        return broker;
    }

    Reporter reporter() {
        return reporter;
    }

    String site() {
        return site;
    }

    Optional<Target.Barrier> barrier(Resource resource) {
        return barriers.computeIfAbsent(resource.ref().namespace(), target::barrierFor);
    }

    boolean isOpenTo(String namespace) {
        return barriers.computeIfAbsent(namespace, target::barrierFor).isEmpty();
    }

    /** Whether a resource of this pass's own reference may use it. */
    boolean admits(Resource resource) {
        return barrier(resource).isEmpty();
    }

    Owners owners() {
        return owners;
    }

    Claims claims() {
        return owners.claims();
    }

    ClaimUpdate claimUpdate(Resource resource) {
        return new ClaimUpdate(resource, site, broker.site.orElse(""), tools.now());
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
    void changed(Identity object, Resource cause) {
        changed.put(object, cause.ref());
    }

    /**
     * Runs the step for a few resources at a time. It never fails: a failure becomes that resource's status. Once the
     * pass has done its share, the rest is left to the next one, in which fresh edits come first.
     */
    Completable each(List<Task> tasks, Function<Resource, Completable> step) {
        Breaks breaks = engine.breaks();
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
    Completable timed(Completable calls) {
        return Completable.defer(() -> {
            Instant start = tools.now();
            return calls.doOnEvent(error ->
                    spent = spent.plus(Duration.between(start, tools.now()).dividedBy(AT_ONCE)));
        });
    }

    boolean hasDoneItsShare(Urgency urgency) {
        int shares = urgency == Urgency.EDIT ? 2 : 1;
        return reporter.writes() >= WRITES_PER_PASS * shares || spent.compareTo(TIME_PER_PASS.multipliedBy(shares)) > 0;
    }

    /** Reports that the resource is not ready, with a warning event unless it merely waits. */
    Completable hold(Resource resource, Standing standing) {
        return hold(resource, standing, claimsDespite(resource, standing));
    }

    /** Like {@link #hold}, for a resource that has read the object and holds it along with an older one. */
    Completable holdSharing(Resource resource, Standing standing, Identity object) {
        return hold(resource, standing, claimUpdate(resource).sharing(object));
    }

    private Completable hold(Resource resource, Standing standing, ObjectNode claims) {
        if (standing.state() == Standing.State.FAILING) {
            retryLater(resource);
        }
        String warning = resource.deleting() ? "FailedDelete" : "FailedDeclare";
        return report(resource, standing, claims, standing.state() == Standing.State.WAITING ? "" : warning);
    }

    Completable report(Resource resource, Standing standing, String warning) {
        return report(resource, standing, claimsDespite(resource, standing), warning);
    }

    private Completable report(Resource resource, Standing standing, ObjectNode claims, String warning) {
        ObjectNode fields = Json.object().set(Ownership.FIELD, claims);
        if (resource.deleting()) {
            return reporter.report(resource.object(), standing.prefixed("deletion waits: "), fields, warning);
        }
        // Mending whatever else stands in its way would not help a resource that is set aside or redirected.
        boolean flawComesFirst = resource.object().setAside().isPresent()
                || (resource.redirected() && !Ownership.meansNoAccess(standing.cause()));
        Optional<Standing> flaw = resource.flaw().filter(unused -> flawComesFirst);
        return reporter.report(
                resource.object(), flaw.orElse(standing), fields, flaw.isPresent() ? "FailedDeclare" : warning);
    }

    private ObjectNode claimsDespite(Resource taken, Standing standing) {
        ClaimUpdate update = claimUpdate(latest(taken).orElse(taken));
        return Ownership.meansNoAccess(standing.cause()) ? update.suspended() : update.unchanged();
    }

    void retryLater(Resource resource) {
        retryIn(
                resource,
                Duration.ofMillis(RETRY.millisAfter(++broker.memo(resource).failures, ThreadLocalRandom.current())));
    }

    void retryIn(Resource resource, Duration pause) {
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
        return hold(resource, Problem.standingOf(error));
    }

    private void unexplained(Resource resource, Throwable error) {
        if (!ApiException.hasCode(error, 409)) {
            LOG.warn("{}: {}; will retry", resource, Problem.standingOf(error).message());
        }
        retryLater(resource);
    }

    private Single<Resource> withInheritance(Resource resource) {
        if (!Inheritance.isDue(resource)) {
            return Single.just(resource);
        }
        return Inheritance.of(new ResourceInputs(tools, resource, new Credentials("", "")))
                .flatMap(annotations ->
                        reporter.patchMetadata(resource.object(), Json.object().set("annotations", annotations)))
                .map(object -> Resource.of(resource.kind(), object));
    }

    /** Records that the resource holds nothing, so that its spec may name any object and any broker. */
    Completable release(Resource resource) {
        return record(resource, resource.footprint().orElseThrow().emptiedFor(resource.broker()))
                .ignoreElement();
    }

    Single<Resource> record(Resource resource, Footprint footprint) {
        if (resource.footprint().equals(Optional.of(footprint))) {
            return Single.just(resource);
        }
        return reporter.annotate(
                        resource.object(),
                        Footprint.ANNOTATION,
                        footprint.text(resource.object().meta().uid()))
                .map(object -> Resource.of(resource.kind(), object));
    }
}
