package dev.warrener.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and rewrites {@code metadata.managedFields}. */
public final class ManagedFields {
    public static final String MANAGER = "warrener";

    /**
     * The upstream operator's binary. Many other controllers have that name too, so nothing is taken from it but the
     * fields that we have come to share with it.
     */
    private static final String UPSTREAM = "manager";

    private static final String STRATEGY = "/fieldsV1/f:spec/f:updateStrategy";
    private static final String ITSELF = ".";

    private ManagedFields() {}

    /**
     * A copy of an object without the work of writers other than us and the upstream operator.
     *
     * @param fallback has the values for those of their fields that are to be put right, and not left out
     */
    public static ObjectNode withoutOtherWriters(ObjectNode whole, JsonNode fallback) {
        ObjectNode copy = whole.deepCopy();
        Json.objects(whole.at("/metadata/managedFields")).stream()
                .filter(entry -> !isOurs(entry) && !isUpstreams(entry))
                .forEach(entry -> undo(copy, entry.path("fieldsV1"), fallback));
        return copy;
    }

    static Optional<String> lastForeignWriter(JsonNode entries) {
        return Json.objects(entries).stream()
                .filter(entry -> !Json.text(entry, "/subresource").equals("status") && !isOurs(entry))
                .max(Comparator.comparing(entry -> Json.text(entry, "/time")))
                .map(entry -> Json.text(entry, "/manager"));
    }

    /** Whether the upstream operator has set a StatefulSet's strategy since we last did, as each of its reconciles would. */
    static boolean isUpstreamsAgain(JsonNode entries) {
        List<ObjectNode> owners = Json.objects(entries).stream()
                .filter(entry -> entry.at(STRATEGY).isObject())
                .toList();
        return owners.stream().anyMatch(ManagedFields::isUpstreams)
                && owners.stream().noneMatch(ManagedFields::isOurs);
    }

    static boolean needFolding(JsonNode entries) {
        List<ObjectNode> all = Json.objects(entries);
        boolean ourUpdate = all.stream()
                .anyMatch(
                        entry -> isOurs(entry) && Json.text(entry, "/operation").equals("Update"));
        return ourUpdate
                || all.stream()
                        .anyMatch(entry ->
                                isUpstreams(entry) && !unshared(entry, all).equals(entry));
    }

    /** An apply prunes only what our Apply entry lists and no other does, so all that is ours is moved there. */
    public static ArrayNode foldedIntoApply(JsonNode entries) {
        List<ObjectNode> all = Json.objects(entries);
        ArrayNode folded = Json.array();
        for (ObjectNode entry : all) {
            if (!isOurs(entry)) {
                folded.add(isUpstreams(entry) ? unshared(entry, all) : entry);
            }
        }
        ObjectNode ours = ours(all);
        return ours.isEmpty() ? folded : folded.add(ours.put("operation", "Apply"));
    }

    private static ObjectNode ours(List<ObjectNode> entries) {
        return entries.stream().filter(ManagedFields::isOurs).reduce(Json.object(), MergePatch::apply);
    }

    private static ObjectNode unshared(ObjectNode entry, List<ObjectNode> all) {
        ObjectNode copy = entry.deepCopy();
        subtract(copy.withObjectProperty("fieldsV1"), ours(all).path("fieldsV1"));
        return copy;
    }

    /** A list entry goes as a whole, or its nodePort would keep a port alive that has lost its name. */
    private static void subtract(ObjectNode theirs, JsonNode ours) {
        theirs.properties().removeIf(field -> {
            if (!ours.has(field.getKey()) || !(field.getValue() instanceof ObjectNode inner)) {
                return false;
            }
            subtract(inner, ours.path(field.getKey()));
            inner.remove(ITSELF);
            return inner.isEmpty() || field.getKey().startsWith("k:");
        });
    }

    private static void undo(JsonNode node, JsonNode owned, JsonNode fallback) {
        for (Map.Entry<String, JsonNode> field : owned.properties()) {
            String step = field.getKey();
            if (step.startsWith("f:") && node instanceof ObjectNode object) {
                undoMember(object, step.substring(2), field.getValue(), fallback);
            } else if (step.startsWith("k:") && node instanceof ArrayNode list) {
                undoEntry(list, Json.parse(step.substring(2).getBytes(UTF_8)), field.getValue(), fallback);
            }
        }
    }

    private static void undoMember(ObjectNode object, String name, JsonNode owned, JsonNode fallback) {
        if (!owned.isEmpty()) {
            undo(object.path(name), owned, fallback.path(name));
        } else if (fallback.has(name)) {
            object.set(name, fallback.get(name));
        } else {
            object.remove(name);
        }
    }

    private static void undoEntry(ArrayNode list, JsonNode key, JsonNode owned, JsonNode fallbacks) {
        Predicate<JsonNode> named =
                entry -> key.propertyStream().allMatch(part -> part.getValue().equals(entry.path(part.getKey())));
        JsonNode fallback = fallbacks.valueStream().filter(named).findFirst().orElse(MissingNode.getInstance());
        if (owned.has(ITSELF) && fallback.isMissingNode()) {
            list.removeIf(named);
        } else {
            list.valueStream().filter(named).forEach(entry -> undo(entry, owned, fallback));
        }
    }

    private static boolean isOurs(JsonNode entry) {
        return Json.text(entry, "/manager").equals(MANAGER) && !entry.has("subresource");
    }

    private static boolean isUpstreams(JsonNode entry) {
        return Json.text(entry, "/manager").equals(UPSTREAM) && !entry.has("subresource");
    }
}
