package dev.warrener.kube;

import dev.warrener.limit.JsonLimits;
import dev.warrener.limit.JsonSize;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The parts of an object that it takes to name it, to give it a status and to delete it safely. Each part is kept whole
 * or not at all, since a part of a list such as the finalizers would be written back as the whole.
 */
public final class RetainedFields {
    /** The limit for each part. It is above what all annotations can hold, so none that protects data is left out. */
    public static final JsonLimits EACH = new JsonLimits(300 * JsonLimits.KIB, 2_000, 10);

    private static final String ANNOTATIONS = "metadata.annotations";
    private static final String OVERRIDE = "spec.override.statefulSet";
    private static final Set<String> GROUPS =
            Set.of("metadata", ANNOTATIONS, "spec", "spec.override", OVERRIDE, OVERRIDE + ".spec");
    private static final List<String> PREFIXES =
            List.of(ANNOTATIONS + ".warrener.dev/", ANNOTATIONS + ".rabbitmq.com/");
    private static final Set<String> PARTS = Set.of(
            "apiVersion",
            "kind",
            "metadata.name",
            "metadata.namespace",
            "metadata.uid",
            "metadata.resourceVersion",
            "metadata.generation",
            "metadata.creationTimestamp",
            "metadata.deletionTimestamp",
            "metadata.finalizers",
            "metadata.labels",
            "metadata.ownerReferences",
            "spec.rabbitmqClusterReference",
            "spec.deletionPolicy",
            "spec.deleteIfEmpty",
            "spec.deleteIfUnused",
            OVERRIDE + ".spec.persistentVolumeClaimRetentionPolicy",
            "status");

    private RetainedFields() {}

    /** Whether the members of the object at this path are parts, and not the object as a whole. */
    public static boolean isGroup(String path) {
        return GROUPS.contains(path);
    }

    public static boolean include(String path) {
        return PARTS.contains(path) || PREFIXES.stream().anyMatch(path::startsWith);
    }

    public static ObjectNode of(ObjectNode object) {
        return of(object, "");
    }

    private static ObjectNode of(ObjectNode group, String prefix) {
        ObjectNode kept = Json.object();
        group.forEachEntry((name, value) -> {
            String path = prefix + name;
            if (isGroup(path) && value instanceof ObjectNode inner) {
                kept.set(name, of(inner, path + "."));
            } else if (include(path) && isSmall(value)) {
                kept.set(name, value);
            }
        });
        return kept;
    }

    private static boolean isSmall(JsonNode part) {
        JsonSize size = new JsonSize(EACH);
        try (JsonParser parser = part.traverse(ObjectReadContext.empty())) {
            while (parser.nextToken() != null) {
                if (size.add(parser).isPresent()) {
                    return false;
                }
            }
        }
        return true;
    }
}
