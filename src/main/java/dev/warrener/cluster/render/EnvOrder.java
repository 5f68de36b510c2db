package dev.warrener.cluster.render;

import static java.util.Objects.requireNonNull;

import dev.warrener.kube.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts each of a container's variables after those that it refers to, since the kubelet expands them in one sweep. */
public final class EnvOrder {
    /** Variables that refer to each other. No order can work. */
    public static final class CycleException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        CycleException(String container, List<String> cycle) {
            super(
                    "in container " + container + " the variables refer to each other in a circle: "
                            + String.join(" -> ", cycle),
                    null,
                    false,
                    false);
        }
    }

    /** {@code $$} is matched so that it is skipped: it escapes the dollar sign. */
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]{1,256}+)\\)");

    private EnvOrder() {}

    /** Moves a variable only as far as it must: down, to just after the last one that it needs. */
    static void sort(ObjectNode container) {
        Map<String, ObjectNode> variables = new LinkedHashMap<>();
        Containers.IDENTITY.forEach(
                name -> Json.named(container.path("env"), name).ifPresent(found -> variables.put(name, found)));
        Json.objects(container.path("env")).forEach(variable -> variables.put(Json.text(variable, "/name"), variable));

        Map<String, Set<String>> unplaced = new LinkedHashMap<>();
        variables.forEach((name, variable) -> {
            Set<String> needs = references(variable);
            needs.retainAll(variables.keySet());
            // With envFrom, a variable may build on an earlier one of its own name.
            if (!container.path("envFrom").isEmpty()) {
                needs.remove(name);
            }
            unplaced.put(name, needs);
        });

        ArrayNode sorted = container.putArray("env");
        while (!unplaced.isEmpty()) {
            String next = unplaced.entrySet().stream()
                    .filter(entry -> entry.getValue().stream().noneMatch(unplaced::containsKey))
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElseThrow(() -> new CycleException(Json.text(container, "/name"), cycleIn(unplaced)));
            unplaced.remove(next);
            sorted.add(variables.get(next));
        }
    }

    private static Set<String> references(JsonNode variable) {
        return REFERENCE
                .matcher(Json.text(variable, "/value"))
                .results()
                .map(match -> match.group(1))
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static List<String> cycleIn(Map<String, Set<String>> unplaced) {
        List<String> walk = new ArrayList<>();
        String at = unplaced.keySet().iterator().next();
        while (!walk.contains(at)) {
            walk.add(at);
            at = requireNonNull(unplaced.get(at)).stream()
                    .filter(unplaced::containsKey)
                    .findFirst()
                    .orElseThrow();
        }
        walk.add(at);
        return walk.subList(walk.indexOf(at), walk.size());
    }
}
