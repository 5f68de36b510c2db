package dev.warrener.cluster.render;

import dev.warrener.api.cluster.Persistence;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Quantities;
import dev.warrener.kube.apply.StrategicMerge;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What each pod's volumes are made from. */
public final class ClaimTemplates {
    /** The name of the volume that holds a node's data. */
    public static final String DATA = "persistence";

    public static final String SIZE = "/spec/resources/requests/storage";

    /** The templates have no owner. They cannot change, so the cluster's UID in them could go stale. */
    public static List<ObjectNode> of(ClusterModel model) {
        if (model.ephemeral()) {
            return List.of();
        }
        List<ObjectNode> given = model.override().volumeClaimTemplates();
        return (given.isEmpty() ? List.of(generated(model)) : given)
                .stream().map(template -> completed(model, template)).toList();
    }

    /** The field that the templates come from, for a refusal to name. */
    public static String fieldOf(ClusterModel model) {
        return model.override().volumeClaimTemplates().isEmpty()
                ? "spec.persistence"
                : "spec.override.statefulSet.spec.volumeClaimTemplates";
    }

    /** The claim that the StatefulSet would make from the template, under that name. */
    public static ObjectNode claim(ClusterModel model, ObjectNode template, String name) {
        ObjectNode claim = template.deepCopy().without("status");
        claim.withObjectProperty("metadata").put("name", name);
        Map<String, String> selector = model.override().selector() == null
                ? Map.of()
                : model.override().selector().getMatchLabels();
        Stream.of(selector, ChildMetadata.selector(model.names()))
                .forEach(labels -> labels.forEach(claim.withObject("/metadata/labels")::put));
        return claim;
    }

    /** Whether two templates ask for the same size and class. */
    public static boolean isAlike(JsonNode one, JsonNode other) {
        return sizeOf(one).compareTo(sizeOf(other)) == 0 && classOf(one).equals(classOf(other));
    }

    /** The storage class that a template or a claim names. */
    public static Optional<String> classOf(JsonNode claim) {
        return claim.at("/spec/storageClassName").stringValueOpt();
    }

    public static String nameOf(JsonNode template) {
        return Json.text(template, "/metadata/name");
    }

    /** The size that a template or a claim requests. */
    public static BigDecimal sizeOf(JsonNode claim) {
        return Quantities.of(claim.at(SIZE)).orElse(BigDecimal.ZERO);
    }

    private static ObjectNode generated(ClusterModel model) {
        Persistence persistence = model.spec().persistence();
        return Json.tree(new PersistentVolumeClaimBuilder()
                .withNewMetadata()
                .withName(DATA)
                .withAnnotations(ChildMetadata.annotations(model))
                .endMetadata()
                .withNewSpec()
                .withAccessModes("ReadWriteOnce")
                .withStorageClassName(persistence.storageClassName())
                .withNewResources()
                .addToRequests("storage", persistence.storage())
                .endResources()
                .endSpec()
                .build());
    }

    private static ObjectNode completed(ClusterModel model, ObjectNode given) {
        ObjectNode template =
                given.deepCopy().put("apiVersion", Kind.CLAIM.apiVersion()).put("kind", Kind.CLAIM.name());
        ObjectNode metadata = template.withObjectProperty("metadata")
                .put("namespace", model.names().namespace());
        metadata.set(
                "labels",
                StrategicMerge.merge(Json.tree(ChildMetadata.baseLabels(model.names())), metadata.path("labels")));
        return template;
    }
}
