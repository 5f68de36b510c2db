package dev.warrener.kube.apply;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** How Kubernetes tells the entries of a list apart, for the kinds that we write. Any other list is one value. */
final class ListKeys {
    private static final Map<String, List<String>> KEYS = Map.ofEntries(
            Map.entry("containers", List.of("name")),
            Map.entry("env", List.of("name")),
            Map.entry("ephemeralContainers", List.of("name")),
            Map.entry("hostAliases", List.of("ip")),
            Map.entry("imagePullSecrets", List.of("name")),
            Map.entry("initContainers", List.of("name")),
            Map.entry("ownerReferences", List.of("uid")),
            Map.entry("ports", List.of("containerPort", "port", "protocol")),
            Map.entry("resourceClaims", List.of("name")),
            Map.entry("schedulingGates", List.of("name")),
            Map.entry("topologySpreadConstraints", List.of("topologyKey", "whenUnsatisfiable")),
            Map.entry("volumeDevices", List.of("devicePath")),
            Map.entry("volumeMounts", List.of("mountPath")),
            Map.entry("volumes", List.of("name")));

    private ListKeys() {}

    static boolean isKeyed(String field) {
        return KEYS.containsKey(field);
    }

    static String keyOf(String field, JsonNode entry) {
        return KEYS.getOrDefault(field, List.of()).stream()
                .map(key -> entry.path(key).asString(key.equals("protocol") ? "TCP" : ""))
                .filter(part -> !part.isEmpty())
                .collect(joining("/"));
    }
}
