package dev.warrener.cluster.render;

import static java.util.Objects.requireNonNull;

import dev.warrener.kube.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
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
        for (String name : ordered(unplaced)) {
            unplaced.remove(name);
            sorted.add(variables.get(name));
        }
        if (!unplaced.isEmpty()) {
            throw new CycleException(Json.text(container, "/name"), cycleIn(unplaced));
        }
    }

    /** Always takes the first name that waits for no other. Those that wait for ever are left out. */
    private static List<String> ordered(Map<String, Set<String>> needs) {
        List<String> names = List.copyOf(needs.keySet());
        int[] awaited = needs.values().stream().mapToInt(Set::size).toArray();
        Map<String, List<Integer>> waitingFor = new HashMap<>();
        Queue<Integer> free = new PriorityQueue<>();
        for (int place = 0; place < names.size(); place++) {
            for (String needed : requireNonNull(needs.get(names.get(place)))) {
                waitingFor.computeIfAbsent(needed, unused -> new ArrayList<>()).add(place);
            }
            if (awaited[place] == 0) {
                free.add(place);
            }
        }

        List<String> ordered = new ArrayList<>();
        while (!free.isEmpty()) {
            String next = names.get(free.remove());
            ordered.add(next);
            for (int place : waitingFor.getOrDefault(next, List.of())) {
                if (--awaited[place] == 0) {
                    free.add(place);
                }
            }
        }
        return ordered;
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
        Set<String> visited = new LinkedHashSet<>();
        String at = unplaced.keySet().iterator().next();
        while (visited.add(at)) {
            at = requireNonNull(unplaced.get(at)).stream()
                    .filter(unplaced::containsKey)
                    .findFirst()
                    .orElseThrow();
        }
        List<String> walk = new ArrayList<>(visited);
        walk.add(at);
        return walk.subList(walk.indexOf(at), walk.size());
    }
}
