package dev.warrener.runtime;

import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Patches of an object's metadata that add or remove one finalizer. They replace the whole list, so guard them by version. */
public final class Finalizers {
    private Finalizers() {}

    /** The patch is empty if the object has the finalizer already. */
    public static ObjectNode adding(KubeObject object, String finalizer) {
        List<String> present = object.meta().finalizers();
        return present.contains(finalizer)
                ? Json.object()
                : Json.object().set("finalizers", Json.trees(present).add(finalizer));
    }

    public static ObjectNode removing(KubeObject object, String finalizer) {
        List<String> others = object.meta().finalizers().stream()
                .filter(name -> !name.equals(finalizer))
                .toList();
        return Json.object().set("finalizers", Json.trees(others));
    }
}
