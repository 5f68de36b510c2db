package dev.warrener.topology.ownership;

import dev.warrener.kube.Json;
import dev.warrener.runtime.Conditions;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ManagedObjects;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Statuses;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds out what another operator has created for a resource. Only its status shows that, so the result is recorded
 * before we overwrite the status. Upstream's operator adds its finalizer before its first attempt, and sets
 * {@code observedGeneration} only on success.
 */
public final class Takeover {
    private Takeover() {}

    /** Whether the resource's objects are still to be recorded, and can be. */
    public static boolean isDue(Resource resource) {
        return isUnrecorded(resource) && (resource.flaw().isEmpty() || isSetAsideWithoutObject(resource));
    }

    /** Whether another operator has created an object for the resource, which was set aside before we read its name. */
    public static boolean isUnknown(Resource resource) {
        return resource.isSetAside() && isUnrecorded(resource) && hasCreatedObject(resource.status());
    }

    /** A resource that is Ready without a finalizer has been replaced whole, and has lost our annotations too. */
    private static boolean isUnrecorded(Resource resource) {
        return resource.managed().isEmpty() && (resource.hasFinalizer() || resource.declared());
    }

    /** Recording this needs no spec. It cannot wait, because our own status would later be taken for a success. */
    private static boolean isSetAsideWithoutObject(Resource resource) {
        return resource.isSetAside()
                && !resource.broker().equals(resource.ref())
                && !hasCreatedObject(resource.status());
    }

    /** The metadata patch that records the resource's objects. */
    public static Single<ObjectNode> patch(Inputs inputs) {
        Resource resource = inputs.resource();
        Maybe<ObjectKey> created =
                hasCreatedObject(resource.status()) ? resource.kind().inheritedBy(inputs) : Maybe.empty();
        return created.filter(object -> object.flaw().isEmpty())
                .map(List::of)
                .defaultIfEmpty(List.of())
                .map(objects -> Json.object().set("annotations", annotations(resource, objects)));
    }

    /** Upstream has one reason for every failure, so only the broker's error in its message shows a mismatched object. */
    private static boolean hasCreatedObject(JsonNode status) {
        boolean succeeded = status.has("observedGeneration")
                || Conditions.in(status, "PasswordSynced").isPresent();
        return succeeded && !Statuses.message(status).contains("inequivalent arg");
    }

    private static ObjectNode annotations(Resource resource, List<ObjectKey> objects) {
        // A copy of one of our resources, as from a backup, still has the original's annotation.
        boolean annotated =
                resource.object().meta().annotation(ManagedObjects.ANNOTATION).isPresent();
        ManagedObjects managed = ManagedObjects.takenOver(resource, objects, resource.hasFinalizer() && !annotated);
        ObjectNode annotations = Json.object().put(ManagedObjects.ANNOTATION, managed.text(resource.uid()));
        if (resource.kind().type() == ObjectType.VHOSTS && !objects.isEmpty()) {
            annotations.put(Protections.ANNOTATION, Protections.forAdopted(resource.object()));
        }
        return annotations;
    }
}
