package dev.warrener.topology.delete;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.runtime.Crds;
import dev.warrener.topology.access.Target;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.ResourceWriter;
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

/** Finishes the deletions that need no call to the broker, so that they work while the broker is down. */
public record OfflineDeleteStep(ReconcileContext context, ProtectionRecorder protections) {
    private static final String UNKNOWN_OBJECT = "what another operator made for this resource is left in the broker:"
            + " the resource was set aside before its spec had been read";

    /** Returns the deletions that do need the broker. */
    public Single<List<Task>> run(List<Task> deletions) {
        ObjectOwners owners = context.ownerLookup.owners();
        // The owners are pinned before any is removed, so that each is judged with all that are deleted with it.
        deletions.forEach(task -> task.resource().claimed().forEach(owners::pin));
        Set<Ref> needBroker = new HashSet<>();
        ApiClient api = context.dependencies.context().api();
        return Crds.installed(api, deletions.isEmpty() ? Set.of() : context.kindsOff)
                // If the API server cannot say, only the deletions wait, and their status says why.
                .onErrorReturn(error -> List.copyOf(context.kindsOff))
                .flatMapCompletable(
                        unread -> context.forEach(deletions, resource -> delete(resource, owners, unread, needBroker)))
                .andThen(Flowable.fromIterable(deletions))
                .filter(task -> needBroker.contains(task.ref()))
                .toList();
    }

    /** @param unread kinds that are installed but not watched yet; their resources may retain or guard an object */
    private Completable delete(Resource resource, ObjectOwners owners, List<Kind> unread, Set<Ref> needBroker) {
        Optional<Target.Denial> denial = context.admission.denial(resource.namespace());
        Completable removeFinalizer = context.writer.removeFinalizer(resource.object());
        if (denial.isPresent() && !denial.get().brokerMayExist()) {
            return removeFinalizer;
        }
        if (Takeover.isUnknown(resource) && !resource.retains()) {
            return context.writer
                    .warn(resource, ResourceWriter.LEFT_IN_BROKER, UNKNOWN_OBJECT)
                    .andThen(removeFinalizer);
        }
        if (!unread.isEmpty()) {
            throw Problem.kubernetes("the CRD of " + unread.get(0) + " may be new, and its resources are not read yet");
        }
        if (!protections.hasRecorded(resource)) {
            throw Problem.kubernetes("its protection could not be recorded on its Vhost");
        }
        List<ObjectKey> toDelete = resource.held().stream()
                .filter(object -> !isRetained(resource) && !owners.outlives(resource, object))
                .toList();
        if (toDelete.isEmpty()) {
            return removeFinalizer;
        }
        if (denial.isEmpty()
                && toDelete.stream()
                        .anyMatch(object -> context.admission.tenants().mayHold(resource.namespace(), object))) {
            needBroker.add(resource.ref());
            return Completable.complete();
        }
        String why = denial.map(found -> found.state().message()).orElse(DeleteStep.NOT_THE_TENANTS);
        return Flowable.fromIterable(toDelete)
                .concatMapCompletable(object -> context.writer.warnLeftInBroker(resource, object, why))
                .andThen(removeFinalizer);
    }

    /** A SuperStream may be deleted before its policy has reached its parts, so its own policy counts too. */
    private boolean isRetained(Resource resource) {
        Meta meta = resource.object().meta();
        Optional<KubeObject> stream = meta.controller()
                .map(owner -> TopologyKinds.SUPER_STREAM.ref(resource.namespace(), owner.name()))
                .flatMap(context.dependencies::cached)
                .filter(meta::isControlledBy);
        return resource.retains()
                || (stream.isPresent() && Resource.retains(stream.get().tree()));
    }
}
