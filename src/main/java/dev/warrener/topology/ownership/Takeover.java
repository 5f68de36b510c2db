package dev.warrener.topology.ownership;

import dev.warrener.kube.Json;
import dev.warrener.kube.Meta;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ManagedObjects;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Statuses;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What another operator has made for a resource. Only the status tells, so it is recorded before we overwrite that:
 * upstream's operator adds its finalizer before its first attempt, and sets {@code observedGeneration} only on success.
 */
public final class Takeover {
    private Takeover() {}

    /** One that is Ready with no finalizer has been replaced whole, and has lost our annotations too. */
    public static boolean isDue(Resource resource) {
        return isUnrecorded(resource) && (resource.flaw().isEmpty() || isKnownToBeNothing(resource));
    }

    /** Whether another operator has made an object for the resource, which was set aside before we had read its name. */
    public static boolean isUnknown(Resource resource) {
        return resource.object().setAside().isPresent() && isUnrecorded(resource) && wasDeclared(resource.status());
    }

    private static boolean isUnrecorded(Resource resource) {
        return resource.managed().isEmpty() && (resource.hasFinalizer() || resource.declared());
    }

    /** That needs no spec, and the status which says that the resource is set aside would read as a success. */
    private static boolean isKnownToBeNothing(Resource resource) {
        return resource.object().setAside().isPresent()
                && !resource.broker().equals(resource.ref())
                && !wasDeclared(resource.status());
    }

    /** The annotations that record it. */
    public static Single<ObjectNode> of(Inputs inputs) {
        Resource resource = inputs.resource();
        Maybe<ObjectKey> made = wasDeclared(resource.status()) ? resource.kind().inheritedBy(inputs) : Maybe.empty();
        return made.filter(object -> object.flaw().isEmpty())
                .map(List::of)
                .defaultIfEmpty(List.of())
                .map(objects -> annotations(resource, objects));
    }

    private static boolean wasDeclared(JsonNode status) {
        boolean succeeded = status.has("observedGeneration")
                || !Statuses.condition(status, "PasswordSynced").isMissingNode();
        return succeeded && !Statuses.message(status).contains("inequivalent arg");
    }

    private static ObjectNode annotations(Resource resource, List<ObjectKey> objects) {
        Meta meta = resource.object().meta();
        // A copy of one of ours, as from a backup, has the original's footprint.
        boolean foreign = resource.hasFinalizer()
                && meta.annotation(ManagedObjects.ANNOTATION).isEmpty();
        ManagedObjects managed = ManagedObjects.found(
                resource,
                objects,
                Optional.of(new ManagedObjects.Run(meta.generation(), true))
                        .filter(run -> resource.runsOnce() && resource.observed()),
                Optional.of(meta.generation()).filter(generation -> foreign));
        ObjectNode annotations = Json.object().put(ManagedObjects.ANNOTATION, managed.text(meta.uid()));
        if (resource.kind().table() == ObjectType.VHOSTS && !objects.isEmpty()) {
            annotations.put(Protections.ANNOTATION, Protections.forFound(resource.object()));
        }
        return annotations;
    }
}
