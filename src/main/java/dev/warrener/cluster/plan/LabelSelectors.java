package dev.warrener.cluster.plan;

import dev.warrener.kube.Json;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Whether a label selector matches pods made from a template. */
final class LabelSelectors {
    /** Kubernetes gives these to each pod, so the template does not show whether a selector on them matches. */
    private static final Set<String> PER_POD_LABELS =
            Set.of("statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "controller-revision-hash");

    private LabelSelectors() {}

    /** An empty selector matches every pod, and an absent one none. */
    static boolean match(JsonNode selector, Map<String, String> labels) {
        return selector.isObject()
                && Json.strings(selector.path("matchLabels")).entrySet().stream()
                        .allMatch(label -> PER_POD_LABELS.contains(label.getKey())
                                || label.getValue().equals(labels.get(label.getKey())))
                && selector.path("matchExpressions").valueStream().allMatch(expression -> holds(expression, labels));
    }

    private static boolean holds(JsonNode expression, Map<String, String> labels) {
        String key = Json.text(expression, "/key");
        String value = labels.get(key);
        boolean listed = expression
                .path("values")
                .valueStream()
                .anyMatch(candidate -> candidate.asString("").equals(value));
        return PER_POD_LABELS.contains(key)
                || switch (Json.text(expression, "/operator")) {
                    case "In" -> listed;
                    case "NotIn" -> !listed;
                    case "Exists" -> value != null;
                    default -> value == null;
                };
    }
}
