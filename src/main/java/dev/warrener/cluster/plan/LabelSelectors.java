package dev.warrener.cluster.plan;

import dev.warrener.kube.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Evaluates a label selector as Kubernetes does. */
final class LabelSelectors {
    private LabelSelectors() {}

    /** An empty selector matches everything, and a missing one nothing. */
    static boolean match(JsonNode selector, Map<String, String> labels) {
        return selector.isObject()
                && labels.entrySet()
                        .containsAll(Json.strings(selector.path("matchLabels")).entrySet())
                && selector.path("matchExpressions").valueStream().allMatch(expression -> holds(expression, labels));
    }

    private static boolean holds(JsonNode expression, Map<String, String> labels) {
        String value = labels.get(Json.text(expression, "/key"));
        boolean listed = expression
                .path("values")
                .valueStream()
                .anyMatch(candidate -> candidate.asString("").equals(value));
        return switch (Json.text(expression, "/operator")) {
            case "In" -> listed;
            case "NotIn" -> !listed;
            case "Exists" -> value != null;
            default -> value == null;
        };
    }
}
