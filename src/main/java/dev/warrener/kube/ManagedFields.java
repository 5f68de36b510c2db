package dev.warrener.kube;

import java.util.Comparator;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and rewrites {@code metadata.managedFields}. */
final class ManagedFields {
    static final String MANAGER = "warrener";

    private ManagedFields() {}

    static Optional<String> lastForeignWriter(JsonNode entries) {
        return Json.objects(entries).stream()
                .filter(entry -> !Json.text(entry, "/subresource").equals("status") && !isOurs(entry))
                .max(Comparator.comparing(entry -> Json.text(entry, "/time")))
                .map(entry -> Json.text(entry, "/manager"));
    }

    static boolean hasOurUpdate(JsonNode entries) {
        return Json.objects(entries).stream()
                .anyMatch(
                        entry -> isOurs(entry) && Json.text(entry, "/operation").equals("Update"));
    }

    /** Folds all our entries into one Apply entry, since an apply prunes only what that entry lists. */
    static ArrayNode foldedIntoApply(JsonNode entries) {
        ArrayNode folded = Json.array();
        ObjectNode ours = Json.object();
        for (ObjectNode entry : Json.objects(entries)) {
            if (isOurs(entry)) {
                ours = StrategicMerge.merge(ours, entry);
            } else {
                folded.add(entry);
            }
        }
        return ours.isEmpty() ? folded : folded.add(ours.put("operation", "Apply"));
    }

    private static boolean isOurs(JsonNode entry) {
        return Json.text(entry, "/manager").equals(MANAGER) && !entry.has("subresource");
    }
}
