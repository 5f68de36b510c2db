package dev.warrener.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warrener.kube.Json;
import dev.warrener.runtime.AnnotationCodec;
import dev.warrener.testing.TestNamespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** All that an operator has stored in a namespace, field owners included, and the definitions of its broker. */
final class StoredObjects {
    private static final String LAST_GOOD_SPEC = "warrener.dev/accepted";
    private static final List<String> CLUSTER_KINDS =
            List.of("RabbitmqCluster", "Secret", "ConfigMap", "ServiceAccount", "Service", "StatefulSet");

    private StoredObjects() {}

    static void record(Scene scene, Path file) throws IOException {
        Stream<JsonNode> ofTheCluster = CLUSTER_KINDS.stream()
                .flatMap(kind -> scene.namespace.list(kind).stream()
                        .map(item -> item.at("/metadata/name").asString())
                        .filter(name -> kind.equals("Secret") || name.startsWith(Scene.CLUSTER))
                        .map(name -> scene.namespace.get(kind, name)));
        // Owners come first, so that their new UIDs are known when their dependents are restored.
        List<JsonNode> objects = Stream.concat(ofTheCluster, scene.resources())
                .sorted(Comparator.comparing(object -> object.path("metadata").has("ownerReferences")))
                .toList();
        ObjectNode recording = Json.object().set("objects", Json.trees(objects));
        Files.createDirectories(file.getParent());
        Files.writeString(file, recording.set("definitions", scene.get("definitions")) + "\n");
    }

    /** Only the UIDs differ afterwards, since the API server draws those. Returns when the broker has its definitions. */
    static void restore(Path file, Scene scene) throws IOException {
        JsonNode recording = Json.parse(Files.readAllBytes(file));
        Map<String, String> newUids = new HashMap<>();
        recording.path("objects").forEach(object -> restore(object, scene.namespace, newUids));
        scene.namespace.await(
                "Pod",
                Scene.CLUSTER + "-server-0",
                "is ready",
                pod -> TestNamespace.condition(pod, "Ready")
                        .path("status")
                        .asString("")
                        .equals("True"));
        scene.broker.management(
                "POST", "definitions", recording.path("definitions").toString());
    }

    private static void restore(JsonNode recorded, TestNamespace namespace, Map<String, String> newUids) {
        String kind = recorded.path("kind").asString();
        String name = recorded.at("/metadata/name").asString();
        ObjectNode object = replaceUids(recorded, newUids);
        object.withObjectProperty("metadata").remove(List.of("uid", "resourceVersion", "creationTimestamp"));
        if (kind.equals("Service") && !Json.text(object, "/spec/clusterIP").equals("None")) {
            object.withObjectProperty("spec").remove(List.of("clusterIP", "clusterIPs"));
        }
        JsonNode created = namespace.createAs("warrener", object);
        newUids.put(
                recorded.at("/metadata/uid").asString(),
                created.at("/metadata/uid").asString());

        ObjectNode whole = replaceUids(recorded, newUids);
        ObjectNode patch = Json.object();
        ObjectNode metadata = patch.putObject("metadata")
                .setAll(whole.withObjectProperty("metadata").retain("annotations", "managedFields"));
        if (metadata.path("annotations").has(LAST_GOOD_SPEC)) {
            JsonNode spec = AnnotationCodec.unpack(
                            metadata.path("annotations").path(LAST_GOOD_SPEC).asString(), JsonNode.class)
                    .orElseThrow();
            metadata.withObjectProperty("annotations")
                    .put(LAST_GOOD_SPEC, AnnotationCodec.pack(replaceUids(spec, newUids)));
        }
        if (recorded.path("apiVersion").asString().startsWith("rabbitmq.com/")) {
            namespace.patchStatus(kind, name, whole.retain("status").toString());
        }
        namespace.patch(kind, name, patch.toString());
    }

    private static ObjectNode replaceUids(JsonNode object, Map<String, String> newUids) {
        String text = object.toString();
        for (Map.Entry<String, String> uid : newUids.entrySet()) {
            text = text.replace(uid.getKey(), uid.getValue());
        }
        return (ObjectNode) Json.parse(text.getBytes(UTF_8));
    }
}
