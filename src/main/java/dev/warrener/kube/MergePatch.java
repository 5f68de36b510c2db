package dev.warrener.kube;

import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** JSON merge patches, as RFC 7386 has them. */
public final class MergePatch {
    private MergePatch() {}

    public static ObjectNode apply(JsonNode target, JsonNode patch) {
        ObjectNode result = target instanceof ObjectNode object ? object.deepCopy() : Json.object();
        for (Map.Entry<String, JsonNode> field : patch.properties()) {
            JsonNode value = field.getValue();
            if (value.isNull()) {
                result.remove(field.getKey());
            } else {
                result.set(
                        field.getKey(),
                        value.isObject() ? apply(result.path(field.getKey()), value) : value.deepCopy());
            }
        }
        return result;
    }

    /** Sets all that is wanted, and removes what was wanted before and is not any more. */
    public static ObjectNode threeWay(JsonNode wantedBefore, ObjectNode wanted) {
        ObjectNode patch = wanted.deepCopy();
        for (Map.Entry<String, JsonNode> field : wantedBefore.properties()) {
            JsonNode now = wanted.path(field.getKey());
            if (now.isMissingNode()) {
                patch.putNull(field.getKey());
            } else if (now instanceof ObjectNode object) {
                patch.set(field.getKey(), threeWay(field.getValue(), object));
            }
        }
        return patch;
    }
}
