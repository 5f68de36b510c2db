package dev.warrener.topology.delete;

import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.client.ApiException;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Events;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.reconcile.BrokerApi;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.schedule.Task;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Deletes objects from the broker, in the reverse of the order that they are made in. */
public final class DeleteStep {
    private static final Duration SHORTEST_POLL = Duration.ofSeconds(3);
    private static final Duration LONGEST_POLL = Duration.ofMinutes(1);

    private final ReconcileContext work;
    private final BrokerApi api;
    private final QueueGuard queues;

    public DeleteStep(ReconcileContext work, BrokerApi api) {
        this.work = work;
        this.api = api;
        queues = new QueueGuard(work, api);
    }

    public Completable run(List<Task> leaving) {
        List<List<TopologyKind<?>>> stages = new ArrayList<>(TopologyKinds.STAGES);
        Collections.reverse(stages);
        return Flowable.fromIterable(stages)
                .map(kinds -> leaving.stream()
                        .filter(task -> kinds.contains(task.resource().kind()))
                        .toList())
                .filter(tasks -> !tasks.isEmpty())
                .concatMapCompletable(tasks -> work.each(tasks, resource -> remove(resource, work.claims())));
    }

    /** Deletes what the resource held before an edit, unless another resource wants it. */
    public Completable removeReplaced(Resource resource, ObjectKey current) {
        return Completable.defer(() -> {
            ObjectOwners claims = work.claims();
            return Flowable.fromIterable(resource.held())
                    .filter(object -> !object.equals(current) && !claims.outlives(resource, object))
                    .concatMapCompletable(object -> delete(resource, object, claims));
        });
    }

    private Completable remove(Resource resource, ObjectOwners claims) {
        return work.timed(Flowable.fromIterable(resource.held())
                        .filter(object -> !claims.outlives(resource, object))
                        .concatMapCompletable(object -> delete(resource, object, claims)))
                .andThen(work.writer().removeFinalizer(resource.object()))
                .onErrorResumeNext(error -> {
                    ReadyState state = Problem.stateOf(error);
                    return state.phase() == ReadyState.Phase.WAITING ? poll(resource, state) : Completable.error(error);
                });
    }

    /** Nothing tells us when a queue drains. The longer that has taken, the less often we look. */
    private Completable poll(Resource resource, ReadyState state) {
        boolean checking = state.cause().equals(QueueGuard.CHECKING);
        Duration waited = Duration.between(
                resource.object().meta().deletedAt().orElseThrow(), work.tools().now());
        Duration pause = Collections.min(List.of(SHORTEST_POLL.plus(waited.abs().dividedBy(10)), LONGEST_POLL));
        work.retryIn(resource, checking ? SHORTEST_POLL : pause);
        return work.report(resource, state, checking ? "" : "FailedDelete");
    }

    private Completable delete(Resource resource, ObjectKey object, ObjectOwners claims) {
        work.owners().requireAllKnown(object);
        Optional<String> indispensable = indispensable(object);
        if (indispensable.isPresent()) {
            return leave(resource, object, indispensable.get());
        }
        return switch (object.table()) {
            case QUEUES -> deleteQueue(resource, object, claims.guard(object));
            case BINDINGS ->
                api.read(object)
                        .mapOptional(row -> row)
                        .flatMapCompletable(row -> send(resource, object, unbind(object, row)));
            case VHOSTS ->
                new VhostGuard(api, queues, claims)
                        .check(object)
                        .map(retained -> leave(resource, object, "it holds " + retained + ", which is retained"))
                        .defaultIfEmpty(send(resource, object, Call.delete(object.path(), "")))
                        .flatMapCompletable(step -> step);
            default -> send(resource, object, Call.delete(object.path(), ""));
        };
    }

    private Optional<String> indispensable(ObjectKey object) {
        return switch (object.table()) {
            case USERS, PERMISSIONS ->
                Optional.of("the operator logs in as that user")
                        .filter(unused -> object.name().equals(api.login()));
            case EXCHANGES ->
                Optional.of("it is built in").filter(unused -> object.name().startsWith("amq."));
            default -> Optional.empty();
        };
    }

    private Completable deleteQueue(Resource resource, ObjectKey queue, Guard guard) {
        if (!guard.isSet()) {
            return send(resource, queue, Call.delete(queue.path(), ""));
        }
        QueueGuard.Watched watched = new QueueGuard.Watched(queue, guard);
        return queues.counts(queue).flatMapCompletable(counts -> {
            boolean classic = Json.text(counts, "/type").equals("classic");
            queues.requireClear(
                    Map.of(watched, classic ? QueueGuard.leavingConsumersToBroker(counts) : counts),
                    ObjectKey::toString,
                    "");
            if (classic) {
                String checks = "if-empty=%s&if-unused=%s".formatted(guard.empty(), guard.unused());
                return send(resource, queue, Call.delete(queue.path(), checks));
            }
            return queues.requireNoMessage(watched, counts)
                    .andThen(send(resource, queue, Call.delete(queue.path(), "")));
        });
    }

    /** The broker's key for a binding is percent-encoded once already, but for dots, which a URL cannot have alone. */
    private static Call unbind(ObjectKey binding, JsonNode row) {
        String key = Json.text(row, "/properties_key");
        return Call.delete(
                Stream.concat(binding.path().stream(), Stream.of(Call.canAddress(key) ? key : key.replace(".", "%2E")))
                        .toList(),
                "");
    }

    private Completable send(Resource resource, ObjectKey object, Call call) {
        return requireCurrent(resource, object).andThen(api.write(call)).flatMapCompletable(reply -> {
            if (reply.isRejection() && !call.query().isEmpty()) {
                throw QueueGuard.inUse(BrokerApi.reason(reply, List.of()));
            }
            if (!reply.isSuccess() && !reply.isNotFound()) {
                throw api.failure("delete " + object, reply, List.of());
            }
            work.changed(object, resource);
            queues.forget(object);
            return reply.isSuccess()
                    ? work.writer()
                            .tell(resource.object(), Events.Notice.normal("SuccessfulDelete", "deleted " + object))
                    : Completable.complete();
        });
    }

    /** A delete rests on a fresh read. One that destroys messages also needs watches that would have shown a guard. */
    private Completable requireCurrent(Resource resource, ObjectKey object) {
        ControllerContext context = work.tools().context();
        boolean holdsMessages = object.table() == ObjectType.QUEUES || object.table() == ObjectType.VHOSTS;
        return context.api()
                .readOrSetAside(resource.ref())
                .doOnSuccess(found -> {
                    if (holdsMessages) {
                        requireTrustworthyCaches(context.informers());
                    }
                    Meta known = resource.object().meta();
                    if (found.map(KubeObject::meta)
                            .filter(meta -> meta.uid().equals(known.uid()) && meta.generation() == known.generation())
                            .isEmpty()) {
                        throw ApiException.stale(resource + " has changed");
                    }
                })
                .ignoreElement();
    }

    private void requireTrustworthyCaches(Informers informers) {
        informers.trouble().ifPresent(trouble -> {
            throw new Problem(ReadyState.failing("KubernetesError", trouble));
        });
        informers.incompleteNamespaces().filter(work::isOpenTo).findFirst().ifPresent(namespace -> {
            throw Problem.incomplete(namespace);
        });
    }

    private Completable leave(Resource resource, ObjectKey object, String why) {
        return work.writer().tell(resource.object(), OfflineDeleteStep.leftBehind(object, why));
    }
}
