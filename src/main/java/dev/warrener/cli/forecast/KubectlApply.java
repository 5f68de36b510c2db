package dev.warrener.cli.forecast;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cli.redact.Bookkeeping;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.MergePatch;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.kube.client.Request;
import dev.warrener.limit.TooLargeException;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code kubectl apply} would make of a manifest, with kubectl's flags of the same names. */
public record KubectlApply(boolean serverSide, String fieldManager, boolean forceConflicts) {

    /** Has the API server say, in a dry run. */
    ObjectNode tryOut(Inspector server, Ref ref, ObjectNode manifest, Optional<ObjectNode> live) {
        if (serverSide) {
            Request apply = Request.patch(ref.path(), "apply-patch+yaml", placed(ref, manifest));
            return server.tryOut(apply.with("force", forceConflicts ? "true" : ""), fieldManager);
        }
        ObjectNode wanted = placed(ref, manifest);
        ObjectNode annotations = wanted.withObject("/metadata/annotations");
        annotations.remove(Bookkeeping.LAST_APPLIED);
        annotations.put(Bookkeeping.LAST_APPLIED, wanted.toString());
        if (live.isEmpty()) {
            wanted.withObjectProperty("metadata").remove("resourceVersion");
            return server.tryOut(Request.write("POST", ref.kind().path(ref.namespace()), wanted), fieldManager);
        }
        ObjectNode patch = MergePatch.threeWay(lastApplied(live.get()), wanted);
        return server.tryOut(Request.patch(ref.path(), "merge-patch+json", patch), fieldManager);
    }

    /** Too little is known of a stored object that is set aside to merge with it, so the file's spec replaces its own. */
    ObjectNode tryOutOver(Inspector server, KubeObject setAside, ObjectNode manifest) {
        Ref ref = setAside.ref();
        if (serverSide) {
            return tryOut(server, ref, manifest, Optional.empty());
        }
        ObjectNode wanted = placed(ref, manifest);
        ArrayNode operations = Json.array();
        for (String marks : List.of("/metadata/annotations", "/metadata/labels")) {
            ObjectNode merged = setAside.tree().withObject(marks);
            wanted.at(marks).forEachEntry(merged::set);
            operations.addObject().put("op", "add").put("path", marks).set("value", merged.removeNulls());
        }
        JsonNode spec = wanted.hasNonNull("spec") ? wanted.path("spec") : Json.object();
        operations.addObject().put("op", "add").put("path", "/spec").set("value", spec);
        return server.tryOut(Request.patch(ref.path(), "json-patch+json", operations), fieldManager);
    }

    /** Worked out here, so that a Secret's new values are sent nowhere. */
    static ObjectNode locally(Ref ref, ObjectNode manifest, Optional<ObjectNode> live) {
        ObjectNode stored = live.orElse(Json.object());
        ObjectNode patch = MergePatch.threeWay(lastApplied(stored), placed(ref, manifest));
        // The rest of the metadata is the server's, whatever a file says.
        patch.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations", "ownerReferences");
        ObjectNode result = MergePatch.apply(stored, patch);
        if (ref.kind().equals(Kind.SECRET)) {
            ObjectNode data = result.withObjectProperty("data");
            Json.strings(data).forEach((key, encoded) -> data.put(key, encoded.replaceAll("[\\r\\n]", "")));
            data.setAll(new SecretData(Json.strings(result.path("stringData"))).encoded());
            result.remove("stringData");
        }
        return result;
    }

    /** Without that record, a client-side apply cannot tell which fields the file has lost. */
    boolean removesNothingFrom(ObjectNode live) {
        return !serverSide && lastApplied(live).isEmpty();
    }

    private static ObjectNode placed(Ref ref, ObjectNode manifest) {
        ObjectNode copy = manifest.deepCopy();
        ObjectNode metadata = copy.withObjectProperty("metadata").put("namespace", ref.namespace());
        // kubectl's record always has this map, so that the others' annotations are not removed with it.
        if (!metadata.path("annotations").isObject()) {
            metadata.putObject("annotations");
        }
        return copy;
    }

    private static JsonNode lastApplied(ObjectNode live) {
        try {
            JsonNode recorded = Json.parseWithinLimits(live.at("/metadata/annotations")
                    .path(Bookkeeping.LAST_APPLIED)
                    .asString("{}")
                    .getBytes(UTF_8));
            return recorded.isObject() ? recorded : Json.object();
        } catch (JacksonException | TooLargeException e) {
            // A damaged record counts as none, so the planned apply removes no field.
            return Json.object();
        }
    }
}
