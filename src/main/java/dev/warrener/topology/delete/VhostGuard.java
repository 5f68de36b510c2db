package dev.warrener.topology.delete;

import static java.util.stream.Collectors.toSet;

import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.ownership.Protections;
import dev.warrener.topology.reconcile.BrokerApi;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Keeps the deletion of a vhost from defeating what the resources in it have asked for. */
record VhostGuard(BrokerApi api, QueueGuard queues, ObjectOwners claims) {
    private static final String WHY_EVERY_QUEUE =
            "; every queue counts as guarded, by the annotation " + Protections.ANNOTATION;

    /**
     * Fails with a {@link Problem} while a protected queue is in use. After that it gives a retained object, if one is
     * still there: the vhost then has to stay.
     */
    Maybe<ObjectKey> check(ObjectKey vhost) {
        Protections protections = claims.on(vhost).stream()
                .map(resource -> Protections.of(resource.object()))
                .reduce(Protections.NONE, Protections::and)
                .updated(claims, vhost)
                .without(object -> !object.vhost().equals(Optional.of(vhost))
                        || object.flaw().isPresent());
        if (protections.equals(Protections.NONE)) {
            return Maybe.empty();
        }
        return queues.withCountsIn(vhost, listed -> check(protections, listed));
    }

    private Maybe<ObjectKey> check(Protections protections, List<JsonNode> listed) {
        Set<ObjectKey> named = protections
                .objects()
                .filter(object -> object.table() == ObjectType.QUEUES)
                .collect(toSet());
        return counts(listed, named, protections).flatMapMaybe(counts -> {
            queues.requireClear(counts, this::label, protections.everyQueue() ? WHY_EVERY_QUEUE : "");
            Completable lastLook = Flowable.fromIterable(counts.entrySet())
                    .filter(entry -> named.contains(entry.getKey().queue()))
                    .concatMapCompletable(entry -> queues.requireNoMessage(entry.getKey(), entry.getValue()));
            return Flowable.fromIterable(protections.retained())
                    .concatMapMaybe(object -> api.read(object).mapOptional(row -> row.map(present -> object)))
                    .firstElement()
                    .switchIfEmpty(lastLook.toMaybe());
        });
    }

    /** A named queue that the listing lacks is asked for by name. */
    private Single<Map<QueueGuard.Watched, JsonNode>> counts(
            List<JsonNode> listed, Set<ObjectKey> named, Protections protections) {
        Set<ObjectKey> unlisted = new HashSet<>(named);
        listed.forEach(row -> unlisted.remove(ObjectType.QUEUES.keyOf(row)));
        return Flowable.fromIterable(listed)
                .concatWith(Flowable.fromIterable(unlisted).concatMapMaybe(queues::counts))
                .filter(row -> protections.everyQueue() || named.contains(ObjectType.QUEUES.keyOf(row)))
                .toMap(row -> watched(ObjectType.QUEUES.keyOf(row), protections));
    }

    private QueueGuard.Watched watched(ObjectKey queue, Protections protections) {
        Guard asked = claims.guard(queue);
        return new QueueGuard.Watched(
                queue, asked.isSet() && !protections.retained().contains(queue) ? asked : asked.and(Guard.EMPTY));
    }

    private String label(ObjectKey queue) {
        return queue
                + claims.on(queue).stream()
                        .min(Resource.OLDEST_FIRST)
                        .map(resource -> " (" + resource + ")")
                        .orElse("");
    }
}
