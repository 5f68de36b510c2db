package dev.warrener.topology.delete;

import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.ApiException;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.ManagedObjects;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Tenant;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.reconcile.BrokerApi;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.schedule.GuardTimers.GuardedQueue;
import dev.warrener.topology.schedule.Task;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Deletes objects from the broker, in the reverse of the order in which they are created. */
public record DeleteStep(ReconcileContext context, BrokerApi api) {
    static final String NOT_THE_TENANTS = "it is not this tenant's";

    private static final Duration SHORTEST_POLL = Duration.ofSeconds(3);
    private static final Duration LONGEST_POLL = Duration.ofMinutes(1);

    public Completable run(List<Task> deletions) {
        List<List<TopologyKind<?>>> stages = new ArrayList<>(TopologyKinds.STAGES);
        Collections.reverse(stages);
        return Flowable.fromIterable(stages).concatMapCompletable(kinds -> {
            Stream<Task> tasks = deletions.stream()
                    .filter(task -> kinds.contains(task.resource().kind()));
            return context.forEach(tasks.toList(), this::finishDeletion);
        });
    }

    /** Deletes the objects that the resource held before an edit, and records that it holds only the current ones. */
    public Completable deleteReplaced(Resource resource, List<ObjectKey> current) {
        ManagedObjects remaining = resource.managed().orElseThrow().keeping(current::contains);
        return deleteHeld(resource, object -> !current.contains(object))
                .andThen(context.writer.record(resource, remaining))
                .ignoreElement();
    }

    private Completable finishDeletion(Resource resource) {
        return context.timed(deleteHeld(resource, object -> true))
                .andThen(context.writer.removeFinalizer(resource.object()))
                .onErrorResumeNext(error -> {
                    ReadyState state = Problem.stateOf(error);
                    return state.isWaiting() ? poll(resource, state) : Completable.error(error);
                });
    }

    /** Nothing tells us when a queue drains, so it is polled: the longer the deletion has waited, the less often. */
    private Completable poll(Resource resource, ReadyState state) {
        boolean checking = state.cause().equals(QueueGuard.CHECKING);
        Duration waited = Duration.between(resource.object().meta().deletedAt().orElseThrow(), context.now());
        Duration pause = Collections.min(List.of(SHORTEST_POLL.plus(waited.abs().dividedBy(10)), LONGEST_POLL));
        context.retryIn(resource, checking ? SHORTEST_POLL : pause);
        return context.report(resource, state, checking ? "" : "FailedDelete");
    }

    /** Deletes those of the resource's objects that pass the test, and that no other owner keeps. */
    public Completable deleteHeld(Resource resource, Predicate<ObjectKey> test) {
        ObjectOwners owners = context.ownerLookup.owners();
        return Flowable.fromIterable(resource.held())
                .filter(object -> test.test(object) && !owners.outlives(resource, object))
                .concatMapCompletable(object -> isConfinedFrom(resource, object)
                        .flatMapCompletable(isForeign -> isForeign
                                ? context.writer.warnLeftInBroker(resource, object, NOT_THE_TENANTS)
                                : delete(resource, object, owners)));
    }

    /** What a resource holds is only an annotation, which a tenant can write. Empty if the object's user has gone already. */
    private Maybe<Boolean> isConfinedFrom(Resource resource, ObjectKey object) {
        Optional<Tenant> tenant = context.admission.tenantOf(resource);
        if (tenant.isEmpty() || !tenant.get().mayHold(object) || !object.type().isAboutUsers()) {
            return Maybe.just(!context.admission.tenants().mayHold(resource.namespace(), object));
        }
        return api.read(ObjectType.USERS.of(object.name()))
                .mapOptional(row -> row.map(user -> !tenant.get().hasUser(user)));
    }

    private Completable delete(Resource resource, ObjectKey object, ObjectOwners owners) {
        context.ownerLookup.requireAllKnown(object);
        Optional<String> undeletable =
                resource.kind().whyUndeletable(object, api.login().username());
        if (undeletable.isPresent()) {
            return context.writer.warnLeftInBroker(resource, object, undeletable.get());
        }
        Completable plainDelete = send(resource, object, Call.delete(object.path(), ""));
        return switch (object.type()) {
            case QUEUES ->
                deleteQueue(
                        resource,
                        new GuardedQueue(object, owners.guard(object).and(queues().ofCluster())),
                        plainDelete);
            case BINDINGS ->
                api.read(object)
                        .mapOptional(row -> row)
                        .flatMapCompletable(row -> send(resource, object, unbind(object, row)));
            case VHOSTS ->
                new VhostGuard(queues(), owners)
                        .check(object)
                        .map(retained -> "it holds " + retained + ", which is retained")
                        .map(why -> context.writer.warnLeftInBroker(resource, object, why))
                        .defaultIfEmpty(plainDelete)
                        .flatMapCompletable(step -> step);
            default -> plainDelete;
        };
    }

    private Completable deleteQueue(Resource resource, GuardedQueue guarded, Completable plainDelete) {
        Guard guard = guarded.guard();
        if (!guard.isSet()) {
            return plainDelete;
        }
        QueueGuard queues = queues();
        ObjectKey queue = guarded.queue();
        return queues.readCounts(queue).flatMapCompletable(counts -> {
            boolean classic = Json.text(counts, "/type").equals("classic");
            JsonNode checked = classic ? QueueGuard.leavingConsumersToBroker(counts) : counts;
            queues.requireGuardsMet(Map.of(guarded, checked), ObjectKey::toString, "");
            if (classic) {
                String checks = "if-empty=%s&if-unused=%s".formatted(guard.empty(), guard.unused());
                return send(resource, queue, Call.delete(queue.path(), checks));
            }
            return queues.requireNoMessage(guarded, counts).andThen(plainDelete);
        });
    }

    private QueueGuard queues() {
        return new QueueGuard(context, api);
    }

    /** The key of a binding with arguments has a hash of them, which only the broker can give. */
    private static Call unbind(ObjectKey binding, JsonNode row) {
        return Call.delete(
                binding.isBindingWithoutArguments()
                        ? binding.read().path()
                        : binding.path(Json.text(row, "/properties_key")),
                "");
    }

    private Completable send(Resource resource, ObjectKey object, Call call) {
        return requireUnchanged(resource, object).andThen(api.write(call)).flatMapCompletable(reply -> {
            if (reply.isRejection() && !call.query().isEmpty()) {
                throw QueueGuard.inUse(BrokerApi.reason(reply, List.of()));
            }
            if (!reply.isSuccess() && !reply.isNotFound()) {
                throw api.failure("delete " + object, reply, List.of());
            }
            context.objectChanged(object, resource);
            // A new queue of the same name must meet its guard from the start.
            Guard.ALL_THAT_ARE_SET.forEach(guard -> context.queue.guardTimers.reset(new GuardedQueue(object, guard)));
            return reply.isSuccess()
                    ? context.writer.inform(resource, "SuccessfulDelete", "deleted " + object)
                    : Completable.complete();
        });
    }

    /** A delete rests on a fresh read. A delete that destroys messages also needs caches that would show a guard. */
    private Completable requireUnchanged(Resource resource, ObjectKey object) {
        ApiClient kubernetes = context.dependencies.context().api();
        return Single.defer(() -> kubernetes.readOrSetAside(resource.ref())).flatMapCompletable(found -> {
            if (object.type() == ObjectType.QUEUES || object.type() == ObjectType.VHOSTS) {
                requireCompleteCaches(object);
            }
            if (found.filter(resource::isSameGeneration).isEmpty()) {
                throw ApiException.stale(resource + " has changed");
            }
            return Completable.complete();
        });
    }

    private void requireCompleteCaches(ObjectKey object) {
        Informers informers = context.dependencies.context().informers();
        if (informers.trouble().isPresent()) {
            throw Problem.kubernetes(informers.trouble().get());
        }
        for (String namespace : informers.incompleteNamespaces().toList()) {
            if (context.admission.denial(namespace).isEmpty()
                    && context.admission.tenants().mayHold(namespace, object)) {
                throw Problem.incomplete(namespace);
            }
        }
    }
}
