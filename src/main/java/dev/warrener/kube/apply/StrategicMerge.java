package dev.warrener.kube.apply;

import dev.warrener.kube.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Lays a patch over an object as Kubernetes does: objects merge by key, keyed lists by entry, and the rest is replaced. */
public final class StrategicMerge {
    /** Each holds one of several alternatives, so a merge of two of them would be invalid. */
    private static final Set<String> REPLACED_WHOLE =
            Set.of("livenessProbe", "readinessProbe", "startupProbe", "preStop", "postStart", "seccompProfile", "env");

    private StrategicMerge() {}

    /** Changes neither argument. An empty list or text in the patch takes nothing away. */
    public static ObjectNode merge(ObjectNode base, JsonNode patch) {
        ObjectNode merged = base.deepCopy();
        for (Map.Entry<String, JsonNode> entry : patch.properties()) {
            JsonNode value = entry.getValue();
            boolean blanksOut = value.isString() && value.stringValue().isEmpty() && base.has(entry.getKey());
            if (!value.isNull() && !(value.isArray() && value.isEmpty()) && !blanksOut) {
                merged.set(entry.getKey(), mergeField(entry.getKey(), base.path(entry.getKey()), value));
            }
        }
        return merged;
    }

    private static JsonNode mergeField(String field, JsonNode base, JsonNode patch) {
        if (patch.isArray() && ListKeys.isKeyed(field)) {
            return mergeList(
                    field, field.equals("topologySpreadConstraints") ? asStrictAsAsked(base, patch) : base, patch);
        }
        if (base instanceof ObjectNode object && patch.isObject() && !replacesWhole(field, base, patch)) {
            return merge(object, patch);
        }
        return patch.deepCopy();
    }

    /** A patch's constraint takes the place of the base's on that topology, though the two differ in half of their key. */
    private static JsonNode asStrictAsAsked(JsonNode base, JsonNode patch) {
        JsonNode constraints = base.deepCopy();
        for (ObjectNode constraint : Json.objects(constraints)) {
            Json.objects(patch).stream()
                    .filter(asked -> asked.path("topologyKey").equals(constraint.path("topologyKey")))
                    .forEach(asked -> constraint.set("whenUnsatisfiable", asked.get("whenUnsatisfiable")));
        }
        return constraints;
    }

    private static boolean replacesWhole(String field, JsonNode base, JsonNode patch) {
        boolean otherVolumeSource =
                field.equals("volumes") && !base.propertyNames().containsAll(patch.propertyNames());
        return otherVolumeSource || REPLACED_WHOLE.contains(field);
    }

    /**
     * The patch's entries keep their order, and so do the others. An entry that only the base has goes ahead of the
     * patch's next entry if the base has that one later; so new entries, such as an init container, land first.
     */
    private static ArrayNode mergeList(String field, JsonNode base, JsonNode patch) {
        Map<String, JsonNode> generated = byKey(field, base);
        Map<String, JsonNode> given = byKey(field, patch);
        List<String> baseOrder = List.copyOf(generated.keySet());
        Deque<String> untouched = new ArrayDeque<>(baseOrder);
        untouched.removeAll(given.keySet());

        ArrayNode merged = Json.array();
        given.forEach((key, entry) -> {
            while (!untouched.isEmpty() && baseOrder.indexOf(untouched.peek()) < baseOrder.indexOf(key)) {
                merged.add(generated.get(untouched.remove()));
            }
            merged.add(mergeField(field, generated.getOrDefault(key, MissingNode.getInstance()), entry));
        });
        untouched.forEach(key -> merged.add(generated.get(key)));
        return merged.deepCopy();
    }

    /** Of two entries with one key the later counts, as it does for the kubelet; an apply would fail on both. */
    private static Map<String, JsonNode> byKey(String field, JsonNode list) {
        Map<String, JsonNode> entries = new LinkedHashMap<>();
        list.forEach(entry -> entries.put(ListKeys.keyOf(field, entry), entry));
        return entries;
    }
}
