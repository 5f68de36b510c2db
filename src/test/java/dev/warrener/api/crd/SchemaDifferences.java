package dev.warrener.api.crd;

import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** Where our schema and another would treat a manifest differently, one line for each place. */
final class SchemaDifferences {
    private static final Set<String> NOT_COMPARED =
            Set.of("description", "title", "properties", "items", "additionalProperties");

    private final SortedSet<String> lines = new TreeSet<>();

    private SchemaDifferences() {}

    static SortedSet<String> between(JsonNode ours, JsonNode theirs) {
        var differences = new SchemaDifferences();
        differences.compare("", ours, theirs);
        return differences.lines;
    }

    private void compare(String path, JsonNode ours, JsonNode theirs) {
        if (ours.isMissingNode() || theirs.isMissingNode()) {
            if (ours.isMissingNode() != theirs.isMissingNode()) {
                lines.add(path + (ours.isMissingNode() ? " is missing" : " is added"));
            }
            return;
        }
        for (var keyword : namesIn(ours, theirs)) {
            var ourValue = meaning(ours, keyword);
            var theirValue = meaning(theirs, keyword);
            if (!NOT_COMPARED.contains(keyword) && !ourValue.equals(theirValue)) {
                lines.add(path + " has " + keyword + " " + ourValue + ", not " + theirValue);
            }
        }
        // A Kubernetes type is named once, however many places embed it.
        var owner = ours.path("title").asString(path);
        for (var name : namesIn(ours.path("properties"), theirs.path("properties"))) {
            var field = "/properties/" + name;
            compare(owner.isEmpty() ? name : owner + "." + name, ours.at(field), theirs.at(field));
        }
        compare(path + "[]", ours.path("items"), theirs.path("items"));
        compare(path + ".*", ours.path("additionalProperties"), theirs.path("additionalProperties"));
    }

    private static String meaning(JsonNode schema, String keyword) {
        var value = schema.path(keyword);
        if (keyword.equals("x-kubernetes-list-type")) {
            return value.asString("atomic");
        }
        if (keyword.equals("required") || keyword.equals("enum")) {
            return value.valueStream().map(JsonNode::asString).sorted().toList().toString();
        }
        // Quantity patterns and CEL rules can say one thing in many ways: tests compare them by what they accept.
        if (keyword.equals("pattern") && schema.has("x-kubernetes-int-or-string") && !value.isMissingNode()) {
            return "of a quantity";
        }
        if (keyword.equals("x-kubernetes-validations")) {
            return String.valueOf(value.size());
        }
        return value.isMissingNode() ? "none" : value.toString();
    }

    private static Set<String> namesIn(JsonNode ours, JsonNode theirs) {
        var names = new TreeSet<>(ours.propertyNames());
        names.addAll(theirs.propertyNames());
        return names;
    }
}
