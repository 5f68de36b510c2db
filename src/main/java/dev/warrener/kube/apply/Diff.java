package dev.warrener.kube.apply;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds where a live object departs from what we want, with no API call and no list of server defaults: only what we
 * set is compared. Other writers' keys and list entries are no difference, except in a list or selector that Kubernetes
 * treats as one value. What we no longer set is not seen here; {@link Desired}'s hash catches that.
 */
public final class Diff {
    private static final Set<String> EXACT_MAPS = Set.of("selector", "nodeSelector", "labelSelector", "matchLabels");

    /** The server drops most zero values, but keeps these, and their absence means something else. */
    private static final Set<String> KEPT_WHEN_ZERO = Set.of(
            "allowPrivilegeEscalation",
            "automountServiceAccountToken",
            "emptyDir",
            "enableServiceLinks",
            "fsGroup",
            "labelSelector",
            "namespaceSelector",
            "runAsGroup",
            "runAsUser");

    private Diff() {}

    /** The path of the first difference. It never includes a value, since that may be secret. */
    public static Optional<String> first(ObjectNode wanted, ObjectNode live) {
        JsonNode left = Canonical.withPlainQuantities(Canonical.pruned(wanted));
        return compare("", "", left, Canonical.withPlainQuantities(live));
    }

    /** The names of the members within which there is a difference. */
    public static List<String> differingMembers(ObjectNode wanted, ObjectNode live) {
        ObjectNode right = Canonical.withPlainQuantities(live);
        ObjectNode left = Canonical.withPlainQuantities(Canonical.pruned(wanted));
        return left.propertyNames().stream()
                .filter(name ->
                        compare("", name, left.path(name), right.path(name)).isPresent())
                .toList();
    }

    private static Optional<String> compare(String path, String field, JsonNode wanted, JsonNode live) {
        if (live.isMissingNode() || live.isNull()) {
            return isDroppedByServer(field, wanted) ? Optional.empty() : Optional.of(path);
        }
        if (wanted.isObject()) {
            return compareObjects(path, field, wanted, live);
        }
        if (wanted.isArray()) {
            return ListKeys.isKeyed(field) ? compareKeyed(path, field, wanted, live) : compareWhole(path, wanted, live);
        }
        return wanted.asString().equals(live.asString("")) ? Optional.empty() : Optional.of(path);
    }

    private static boolean isDroppedByServer(String field, JsonNode wanted) {
        if (KEPT_WHEN_ZERO.contains(field)) {
            return false;
        }
        if (wanted.isObject()) {
            return wanted.propertyStream().allMatch(entry -> isDroppedByServer(entry.getKey(), entry.getValue()));
        }
        return (wanted.isBoolean() && !wanted.booleanValue()) || (wanted.isNumber() && wanted.asLong(-1) == 0);
    }

    private static Optional<String> compareObjects(String path, String field, JsonNode wanted, JsonNode live) {
        if (EXACT_MAPS.contains(field) && !wanted.propertyNames().containsAll(live.propertyNames())) {
            return Optional.of(path);
        }
        for (Map.Entry<String, JsonNode> entry : wanted.properties()) {
            String name = entry.getKey();
            Optional<String> found =
                    compare(path.isEmpty() ? name : path + "." + name, name, entry.getValue(), live.path(name));
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** Our entries must be there in our order, which decides how variables expand and when init containers run. */
    private static Optional<String> compareKeyed(String path, String field, JsonNode wanted, JsonNode live) {
        List<String> liveKeys =
                live.valueStream().map(entry -> ListKeys.keyOf(field, entry)).toList();
        int previous = -1;
        for (JsonNode entry : wanted) {
            String key = ListKeys.keyOf(field, entry);
            int position = liveKeys.indexOf(key);
            if (position >= 0 && position < previous) {
                return Optional.of(path + " (order)");
            }
            Optional<String> found = compare(path + "[" + key + "]", "", entry, live.path(position));
            if (found.isPresent()) {
                return found;
            }
            previous = position;
        }
        return Optional.empty();
    }

    private static Optional<String> compareWhole(String path, JsonNode wanted, JsonNode live) {
        if (wanted.size() != live.size()) {
            return Optional.of(path);
        }
        return IntStream.range(0, wanted.size())
                .mapToObj(index -> compare(path + "[" + index + "]", "", wanted.path(index), live.path(index)))
                .flatMap(Optional::stream)
                .findFirst();
    }
}
