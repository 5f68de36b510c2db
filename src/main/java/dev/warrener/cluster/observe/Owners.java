package dev.warrener.cluster.observe;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** An object's owner references. They stay JSON, so that a patch sends back the fields that other writers have set. */
public record Owners(List<ObjectNode> references) {
    public static Owners of(KubeObject object) {
        return new Owners(object.owners());
    }

    public boolean has(KubeObject owner) {
        return !without(owner).equals(this);
    }

    public boolean hasAny(Kind kind) {
        return references.stream().anyMatch(found -> Json.text(found, "/kind").equals(kind.name()));
    }

    public Owners without(KubeObject owner) {
        String uid = owner.meta().uid();
        return new Owners(references.stream()
                .filter(found -> !uid.equals(Json.text(found, "/uid")))
                .toList());
    }

    /** The new owner is not the object's controller. */
    public Owners with(KubeObject owner) {
        List<ObjectNode> all =
                Stream.concat(references.stream(), Stream.of(owner.asOwner())).toList();
        return has(owner) ? this : new Owners(all);
    }

    /** A patch of the metadata that sets exactly these owners. */
    public ObjectNode asPatch() {
        return Json.object().set("ownerReferences", Json.trees(references));
    }
}
