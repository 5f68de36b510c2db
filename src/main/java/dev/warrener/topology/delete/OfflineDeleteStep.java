package dev.warrener.topology.delete;

import dev.warrener.kube.Json;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Cache;
import dev.warrener.runtime.Events;
import dev.warrener.topology.access.Target;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.ownership.Takeover;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.schedule.Task;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finishes the deletions that need no call to the broker, so that they work when it is away. */
public final class OfflineDeleteStep {
    private static final Events.Notice UNNAMED_LEFT_BEHIND = Events.Notice.warning(
            "LeftInBroker",
            "what another operator made for this resource is left in the broker: the resource was set aside before"
                    + " its spec had been read");

    private final ReconcileContext work;
    private final ProtectionRecorder ledger;

    public OfflineDeleteStep(ReconcileContext work, ProtectionRecorder ledger) {
        this.work = work;
        this.ledger = ledger;
    }

    static Events.Notice leftBehind(ObjectKey object, String why) {
        return Events.Notice.warning("LeftInBroker", "%s is left in the broker: %s".formatted(object, why));
    }

    /** Gives the tasks that do need the broker. */
    public Single<List<Task>> run(List<Task> leaving) {
        ObjectOwners claims = work.claims();
        // Asked before any of them goes, so that each is judged with all that leave with it.
        leaving.forEach(task -> task.resource().claimed().forEach(claims::on));
        Set<Ref> needBroker = new HashSet<>();
        return work.each(leaving, resource -> {
                    Optional<Target.Denial> denial = work.denial(resource);
                    if (denial.filter(found -> !found.brokerMayExist()).isPresent()) {
                        return work.writer().removeFinalizer(resource.object());
                    }
                    if (Takeover.isUnknown(resource) && !resource.retains()) {
                        return work.writer()
                                .tell(resource.object(), UNNAMED_LEFT_BEHIND)
                                .andThen(work.writer().removeFinalizer(resource.object()));
                    }
                    if (!ledger.covers(resource)) {
                        return work.hold(
                                resource,
                                ReadyState.failing(
                                        "KubernetesError", "its protection could not be recorded on its Vhost"));
                    }
                    List<ObjectKey> doomed = resource.held().stream()
                            .filter(object -> !isRetained(resource) && !claims.outlives(resource, object))
                            .toList();
                    if (!doomed.isEmpty() && denial.isEmpty()) {
                        needBroker.add(resource.ref());
                        return Completable.complete();
                    }
                    return Flowable.fromIterable(doomed)
                            .concatMapCompletable(object -> work.writer()
                                    .tell(
                                            resource.object(),
                                            leftBehind(
                                                    object,
                                                    denial.orElseThrow().state().message())))
                            .andThen(work.writer().removeFinalizer(resource.object()));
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
