package dev.warrener.upstream;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The roles that are bound to the service accounts of a few namespaces, which are called homes here. It takes in bindings
 * one at a time, and keeps little for each namespace however many that has.
 */
final class RoleBindings {
    private static final String RBAC = "rbac.authorization.k8s.io/v1";
    static final Kind CLUSTER_ROLE = new Kind(RBAC, "ClusterRole", "clusterroles");
    static final Kind CLUSTER_ROLE_BINDING = new Kind(RBAC, "ClusterRoleBinding", "clusterrolebindings");
    static final int MOST_ROLES_OF_A_NAMESPACE = 20;

    private static final int LONGEST_NAME = 1024;
    private static final String ACCOUNT = "system:serviceaccount:";
    private static final String ACCOUNTS = "system:serviceaccounts";

    /** A role that is bound in a namespace, or in all of them for "". */
    record Grant(String namespace, Ref role) {}

    private final Set<String> homes;
    private final Map<Grant, Set<String>> holders = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private final Map<String, Set<String>> unexamined = new HashMap<>();

    RoleBindings(Set<String> homes) {
        this.homes = homes;
    }

    void add(JsonNode binding) {
        String namespace = Json.text(binding, "/metadata/namespace");
        Set<String> named = binding.path("subjects")
                .valueStream()
                .flatMap(this::homesOf)
                .filter(home -> !home.equals(namespace))
                .collect(Collectors.toSet());
        if (named.isEmpty()) {
            return;
        }
        String name = Json.text(binding, "/roleRef/name");
        boolean local = Json.text(binding, "/roleRef/kind").equals(Kind.ROLE.name());
        Grant grant = new Grant(namespace, local ? Kind.ROLE.ref(namespace, name) : CLUSTER_ROLE.ref("", name));
        if (holders.containsKey(grant) || takesRoomFor(grant)) {
            holders.computeIfAbsent(grant, unused -> new HashSet<>()).addAll(named);
        } else {
            unexamined.computeIfAbsent(namespace, unused -> new HashSet<>()).addAll(named);
        }
    }

    /** Each grant, with the homes that have it. */
    Map<Grant, Set<String>> holders() {
        return holders;
    }

    /** The namespaces that bind more than is examined, with the homes that they bind it to. */
    Map<String, Set<String>> unexamined() {
        return unexamined;
    }

    /** Whether the role allows writing the status of every resource with that plural name in rabbitmq.com. */
    static boolean allowsStatusOf(String plural, JsonNode role) {
        return role.path("rules")
                .valueStream()
                .anyMatch(rule -> rule.path("resourceNames").isEmpty()
                        && hasAny(rule.path("apiGroups"), Set.of("*", "rabbitmq.com"))
                        && hasAny(rule.path("resources"), Set.of("*", "*/status", plural + "/status"))
                        && hasAny(rule.path("verbs"), Set.of("*", "update", "patch")));
    }

    private static boolean hasAny(JsonNode list, Set<String> words) {
        return list.valueStream().anyMatch(word -> words.contains(word.asString("")));
    }

    private boolean takesRoomFor(Grant grant) {
        return grant.namespace().isEmpty()
                || (grant.role().name().length() <= LONGEST_NAME
                        && counts.merge(grant.namespace(), 1, Integer::sum) <= MOST_ROLES_OF_A_NAMESPACE);
    }

    private Stream<String> homesOf(JsonNode subject) {
        String name = Json.text(subject, "/name");
        Stream<String> namespaces = switch (Json.text(subject, "/kind")) {
            case "ServiceAccount" -> Stream.of(Json.text(subject, "/namespace"));
            case "User" -> wordAfter(ACCOUNT, name);
            case "Group" ->
                name.equals(ACCOUNTS) || name.equals("system:authenticated")
                        ? homes.stream()
                        : wordAfter(ACCOUNTS + ":", name);
            default -> Stream.empty();
        };
        return namespaces.filter(homes::contains);
    }

    private static Stream<String> wordAfter(String prefix, String name) {
        return name.startsWith(prefix)
                ? Stream.of(name.substring(prefix.length()).split(":", 2)[0])
                : Stream.empty();
    }
}
