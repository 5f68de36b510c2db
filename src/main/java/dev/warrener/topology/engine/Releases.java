package dev.warrener.topology.engine;

import dev.warrener.kube.Json;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Cache;
import dev.warrener.runtime.Events;
import dev.warrener.topology.access.Target;
import dev.warrener.topology.model.Identity;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Standing;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finishes the deletions that need no call to the broker, so that they work when it is away. */
final class Releases {
    private static final Events.Notice UNNAMED_LEFT_BEHIND = Events.Notice.warning(
            "LeftInBroker",
            "what another operator made for this resource is left in the broker: the resource was set aside before"
                    + " its spec had been read");

    private final Work work;
    private final Ledger ledger;

    Releases(Work work, Ledger ledger) {
        this.work = work;
        this.ledger = ledger;
    }

    static Events.Notice leftBehind(Identity object, String why) {
        return Events.Notice.warning("LeftInBroker", "%s is left in the broker: %s".formatted(object, why));
    }

    /** Gives the tasks that do need the broker. */
    Single<List<Task>> run(List<Task> leaving) {
        Claims claims = work.claims();
        // Asked before any of them goes, so that each is judged with all that leave with it.
        leaving.forEach(task -> task.resource().claimed().forEach(claims::on));
        Set<Ref> needBroker = new HashSet<>();
        return work.each(leaving, resource -> {
                    Optional<Target.Barrier> barrier = work.barrier(resource);
                    if (barrier.filter(found -> !found.brokerRemains()).isPresent()) {
                        return work.reporter().removeFinalizer(resource.object());
                    }
                    if (Inheritance.isUnknown(resource) && !resource.retains()) {
                        return work.reporter()
                                .tell(resource.object(), UNNAMED_LEFT_BEHIND)
                                .andThen(work.reporter().removeFinalizer(resource.object()));
                    }
                    if (!ledger.covers(resource)) {
                        return work.hold(
                                resource,
                                Standing.failing(
                                        "KubernetesError", "its protection could not be recorded on its Vhost"));
                    }
                    List<Identity> doomed = resource.held().stream()
                            .filter(object -> !isRetained(resource) && !claims.outlives(resource, object))
                            .toList();
                    if (!doomed.isEmpty() && barrier.isEmpty()) {
                        needBroker.add(resource.ref());
                        return Completable.complete();
                    }
                    return Flowable.fromIterable(doomed)
                            .concatMapCompletable(object -> work.reporter()
                                    .tell(
                                            resource.object(),
                                            leftBehind(
                                                    object,
                                                    barrier.orElseThrow()
                                                            .standing()
                                                            .message())))
                            .andThen(work.reporter().removeFinalizer(resource.object()));
                })
                .toSingle(() -> leaving.stream()
                        .filter(task -> needBroker.contains(task.resource().ref()))
                        .toList());
    }

    /** A SuperStream may be deleted before its policy has reached its parts. */
    private boolean isRetained(Resource resource) {
        Cache streams = work.tools().superStreams();
        return resource.retains()
                || resource.object()
                        .meta()
                        .controller()
                        .flatMap(owner ->
                                streams.get(streams.kind().ref(resource.ref().namespace(), owner.name())))
                        .filter(resource.object().meta()::isControlledBy)
                        .filter(stream ->
                                Json.text(stream.tree(), "/spec/deletionPolicy").equals("retain"))
                        .isPresent();
    }
}
