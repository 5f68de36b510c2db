package dev.warrener.cli.forecast;

import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Stands in for the StatefulSet controller, as far as it tells which pods are outdated. */
record Revisions(Overlay overlay, Names names) {
    private static final Kind REVISION = new Kind("apps/v1", "ControllerRevision", "controllerrevisions");
    private static final String TEMPLATE = "/spec/template";

    /** Gives the StatefulSet the status, and the pods, that it would have a moment after a write. */
    void settle(ObjectNode statefulSet) {
        Optional<ObjectNode> stored = overlay.stored(names.statefulSet());
        String revision =
                stored.flatMap(old -> revisionOf(statefulSet.at(TEMPLATE), old)).orElse("planned");
        long generation = statefulSet.at("/metadata/generation").asLong(0);
        statefulSet.putObject("status").put("observedGeneration", generation).put("updateRevision", revision);
        String oldUid = stored.map(old -> Json.text(old, "/metadata/uid")).orElse("");
        for (ObjectNode pod : labelled(Kind.POD)) {
            Json.objects(pod.at("/metadata/ownerReferences")).stream()
                    .filter(owner -> Json.text(owner, "/uid").equals(oldUid))
                    .forEach(owner -> owner.put("uid", Json.text(statefulSet, "/metadata/uid")));
            overlay.put(Kind.POD.ref(names.namespace(), Json.text(pod, "/metadata/name")), pod);
        }
    }

    /** Going back to an earlier template brings its revision back, and with it the pods that still have that. */
    private Optional<String> revisionOf(JsonNode template, ObjectNode stored) {
        String current = Json.text(stored, "/status/updateRevision");
        if (template.equals(stored.at(TEMPLATE))) {
            return Optional.of(current);
        }
        if (labelled(Kind.POD).stream()
                .allMatch(pod -> Json.text(pod, "/metadata/labels/controller-revision-hash")
                        .equals(current))) {
            return Optional.empty();
        }
        return labelled(REVISION).stream()
                .filter(revision -> revision.withObject("/data" + TEMPLATE)
                        .without("$patch")
                        .equals(template))
                .map(revision -> Json.text(revision, "/metadata/name"))
                .findFirst();
    }

    private List<ObjectNode> labelled(Kind kind) {
        return overlay.list(kind, names.namespace(), ChildMetadata.selectorText(names));
    }
}
