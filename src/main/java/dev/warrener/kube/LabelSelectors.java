package dev.warrener.kube;

import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Whether a label selector matches pods made from a template. */
public final class LabelSelectors {
    /** Kubernetes gives each pod these, with a value that starts with its StatefulSet's name. */
    private static final Set<String> NAMED_AFTER_THE_SET =
            Set.of("statefulset.kubernetes.io/pod-name", "controller-revision-hash");

    private static final String INDEX = "apps.kubernetes.io/pod-index";

    private LabelSelectors() {}

    /** An empty selector matches every pod, and an absent one none. One that may match some of the pods counts. */
    public static boolean match(JsonNode selector, Map<String, String> labels) {
        return selector.isObject()
                && Json.strings(selector.path("matchLabels")).entrySet().stream()
                        .allMatch(label -> mayHave(label.getKey(), label.getValue(), labels))
                && selector.path("matchExpressions").valueStream().allMatch(expression -> holds(expression, labels));
    }

    private static boolean holds(JsonNode expression, Map<String, String> labels) {
        String key = Json.text(expression, "/key");
        boolean perPod = key.equals(INDEX) || NAMED_AFTER_THE_SET.contains(key);
        boolean listed =
                expression.path("values").valueStream().anyMatch(value -> mayHave(key, value.asString(""), labels));
        return switch (Json.text(expression, "/operator")) {
            case "In" -> listed;
            case "NotIn" -> perPod || !listed;
            case "Exists" -> perPod || labels.containsKey(key);
            default -> !perPod && !labels.containsKey(key);
        };
    }

    private static boolean mayHave(String key, String value, Map<String, String> labels) {
        if (NAMED_AFTER_THE_SET.contains(key)) {
            return value.startsWith(labels.get("app.kubernetes.io/name") + "-server-");
        }
        return key.equals(INDEX) || value.equals(labels.get(key));
    }
}
