package dev.warrener.kube.apply;

import dev.warrener.kube.Quantities;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One spelling for objects that mean the same to the API server, so that they hash and compare alike. */
final class Canonical {
    /** Maps with keys of the user's choosing, where an empty text is a value like any other. */
    private static final Set<String> FREE_MAPS =
            Set.of("annotations", "data", "labels", "matchLabels", "nodeSelector", "selector", "volumeAttributes");

    private static final Set<String> MEANINGFUL_WHEN_EMPTY = Set.of("storageClassName", "apiGroup");
    private static final Set<String> ALLOCATED_WHEN_ZERO = Set.of("nodePort", "targetPort", "healthCheckNodePort");

    private Canonical() {}

    /** A copy without the fields that say nothing. */
    static ObjectNode pruned(ObjectNode object) {
        ObjectNode copy = object.deepCopy();
        visit("", copy, (parent, node) -> node.properties().removeIf(field -> saysNothing(parent, field)));
        return copy;
    }

    /** A copy with each quantity as a plain number; for comparing only, as people like to read {@code 2Gi}. */
    static ObjectNode withPlainQuantities(ObjectNode object) {
        ObjectNode copy = object.deepCopy();
        visit("", copy, (parent, node) -> {
            for (Map.Entry<String, JsonNode> field : node.properties()) {
                if (!FREE_MAPS.contains(parent) && Quantities.isAt(parent, field.getKey())) {
                    Quantities.of(field.getValue())
                            .ifPresent(value -> field.setValue(node.stringNode(value.toPlainString())));
                }
            }
        });
        return copy;
    }

    private static boolean saysNothing(String parent, Map.Entry<String, JsonNode> field) {
        JsonNode value = field.getValue();
        if (value.isNull() || (value.isArray() && value.isEmpty())) {
            return true;
        }
        if (FREE_MAPS.contains(parent)) {
            return false;
        }
        if (value.isString()) {
            return value.stringValue().isEmpty() && !MEANINGFUL_WHEN_EMPTY.contains(field.getKey());
        }
        return ALLOCATED_WHEN_ZERO.contains(field.getKey()) && value.asInt(-1) == 0;
    }

    private static void visit(String name, JsonNode node, BiConsumer<String, ObjectNode> action) {
        if (node instanceof ObjectNode object) {
            action.accept(name, object);
            object.properties().forEach(field -> visit(field.getKey(), field.getValue(), action));
        } else {
            node.forEach(entry -> visit(name, entry, action));
        }
    }
}
