package dev.warrener.topology.delete;

import static dev.warrener.topology.model.ObjectType.QUEUES;
import static java.util.stream.Collectors.toSet;

import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.ownership.Protections;
import dev.warrener.topology.schedule.GuardTimers.GuardedQueue;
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

/** Keeps the deletion of a vhost from destroying objects that resources retain or guard. */
record VhostGuard(QueueGuard queues, ObjectOwners owners) {
    private static final String WHY_EVERY_QUEUE =
            "; every queue counts as guarded, by the annotation " + Protections.ANNOTATION;

    /**
     * Fails with a {@link Problem} while a protected queue is in use. After that it returns a retained object, if one is
     * still in the broker: the vhost then has to stay.
     */
    Maybe<ObjectKey> check(ObjectKey vhost) {
        Protections protections = owners.of(vhost).stream()
                .map(resource -> Protections.of(resource.object()))
                .reduce(queues.ofCluster().isSet() ? Protections.EVERY_QUEUE : Protections.NONE, Protections::and)
                .updated(owners, vhost)
                .without(object -> !object.vhost().equals(Optional.of(vhost)))
                .without(object -> object.flaw().isPresent());
        if (protections.equals(Protections.NONE)) {
            return Maybe.empty();
        }
        // A guard still applies if its resource is removed while the counts are being read.
        protections.objects().forEach(owners::pin);
        return queues.withCountsIn(vhost, listed -> check(protections, listed));
    }

    private Maybe<ObjectKey> check(Protections protections, List<JsonNode> listed) {
        Set<ObjectKey> named =
                protections.objects().filter(object -> object.type() == QUEUES).collect(toSet());
        return counts(listed, named, protections).flatMapMaybe(counts -> {
            queues.requireGuardsMet(counts, this::label, protections.everyQueue() ? WHY_EVERY_QUEUE : "");
            Completable noMessages = Flowable.fromIterable(counts.entrySet())
                    .filter(entry -> named.contains(entry.getKey().queue()))
                    .concatMapCompletable(entry -> queues.requireNoMessage(entry.getKey(), entry.getValue()));
            return Flowable.fromIterable(protections.retained())
                    .concatMapMaybe(object -> queues.api().read(object).mapOptional(row -> row.map(found -> object)))
                    .firstElement()
                    .switchIfEmpty(noMessages.toMaybe());
        });
    }

    /** The counts of the protected queues. A named queue that the listing lacks is read by name. */
    private Single<Map<GuardedQueue, JsonNode>> counts(
            List<JsonNode> listed, Set<ObjectKey> named, Protections protections) {
        Set<ObjectKey> unlisted = new HashSet<>(named);
        listed.forEach(row -> unlisted.remove(QUEUES.keyOf(row)));
        return Flowable.fromIterable(listed)
                .concatWith(Flowable.fromIterable(unlisted).concatMapMaybe(queues::readCounts))
                .filter(row -> protections.everyQueue() || named.contains(QUEUES.keyOf(row)))
                .toMap(row -> guarded(QUEUES.keyOf(row), protections));
    }

    /** A protected queue must be empty, unless its owners have set another guard and none retains it. */
    private GuardedQueue guarded(ObjectKey queue, Protections protections) {
        Guard asked = owners.guard(queue).and(queues.ofCluster());
        boolean asAsked = asked.isSet() && !protections.retained().contains(queue);
        return new GuardedQueue(queue, asAsked ? asked : asked.and(Guard.EMPTY));
    }

    private String label(ObjectKey queue) {
        Optional<Resource> oldest = owners.of(queue).stream().min(Resource.OLDEST_FIRST);
        return queue + oldest.map(resource -> " (" + resource + ")").orElse("");
    }
}
