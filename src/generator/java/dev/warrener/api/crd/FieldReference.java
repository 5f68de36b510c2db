package dev.warrener.api.crd;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the field reference from the schemas: one table for each object of ours. */
final class FieldReference {
    private static final String INTRODUCTION = """
            # %s

            <!-- Written by scripts/generate from the records in dev.warrener.api. -->

            `kubectl explain` shows the same text. A capitalised type, such as PodSpec, is Kubernetes' own and has all
            its usual fields. A quantity is a number with an optional suffix, such as `2`, `500m` or `10Gi`.
            """;

    private static final String TOPOLOGY_INTRODUCTION = """
            # Topology field reference

            <!-- Written by scripts/generate from the records in dev.warrener.api. -->

            `kubectl explain` shows the same text. [topology.md](topology.md) says how these resources behave.

            ## Every kind

            `spec.rabbitmqClusterReference` is required. It cannot be changed once the object is in the broker.
            """;
    private static final String REFERENCE = "rabbitmqClusterReference";
    private static final String TABLE_HEAD = """
            | Field | Type | Default | Meaning |
            | --- | --- | --- | --- |
            """;

    private static final List<Map.Entry<String, String>> LIMITS = List.of(
            Map.entry("/minimum", "At least %s."),
            Map.entry("/maxItems", "At most %s items."),
            Map.entry("/maxLength", "At most %s characters."),
            Map.entry("/pattern", "Must match `%s`."),
            Map.entry("/items/maxLength", "Each has at most %s characters."),
            Map.entry("/items/pattern", "Each must match `%s`."));

    private FieldReference() {}

    static String of(String title, List<Kind> kinds) {
        var page = new StringBuilder(INTRODUCTION.formatted(title));
        for (var kind : kinds) {
            page.append(heading(kind));
            for (var root : List.of("spec", "status")) {
                appendSection(page, root, kind.schema().at("/properties/" + root));
            }
        }
        return page.toString();
    }

    /** What the kinds have in common is told once. */
    static String ofTopology(List<Kind> kinds) {
        var page = new StringBuilder(TOPOLOGY_INTRODUCTION);
        var first = kinds.get(0).schema();
        var commonStatus = first.at("/properties/status");
        appendSection(page, "spec." + REFERENCE, first.at("/properties/spec/properties/" + REFERENCE));
        appendSection(page, "status", commonStatus);
        for (var kind : kinds) {
            var spec = kind.schema().withObject("/properties/spec");
            ObjectNode status = kind.schema().withObject("/properties/status").without("description");
            spec.withObjectProperty("properties").remove(REFERENCE);
            status.withObjectProperty("properties")
                    .remove(commonStatus.get("properties").propertyNames());
            appendSection(page.append(heading(kind)), "spec", spec);
            if (!status.get("properties").isEmpty()) {
                appendSection(page, "status", status);
            }
        }
        return page.toString();
    }

    private static String heading(Kind kind) {
        return "\n## " + kind.name() + "\n\n`apiVersion: " + kind.apiVersion() + "`\n";
    }

    private static void appendSection(StringBuilder page, String path, JsonNode object) {
        page.append("\n### `").append(path).append("`\n\n");
        if (!path.contains(".") && object.has("description")) {
            var rules = limits(object).stream().map(rule -> " " + rule).collect(joining());
            page.append(object.get("description").asString()).append(rules).append("\n\n");
        }
        page.append(TABLE_HEAD);
        var fields = object.get("properties").properties();
        fields.forEach(field -> page.append(row(field.getKey(), field.getValue(), object)));
        for (var field : fields) {
            var schema = field.getValue();
            if (isOurs(schema)) {
                appendSection(page, path + "." + field.getKey(), schema);
            } else if (isOurs(schema.path("items"))) {
                appendSection(page, path + "." + field.getKey() + "[]", schema.get("items"));
            }
        }
    }

    private static boolean isOurs(JsonNode schema) {
        return schema.has("properties") && !schema.has("title");
    }

    private static String row(String name, JsonNode schema, JsonNode parent) {
        var meaning = new ArrayList<String>();
        if (parent.path("required")
                .valueStream()
                .anyMatch(field -> field.asString().equals(name))) {
            meaning.add("Required.");
        }
        meaning.add(schema.get("description").asString());
        meaning.addAll(limits(schema));
        var defaultValue =
                schema.has("default") && !flowYaml(schema.get("default")).isEmpty()
                        ? "`" + flowYaml(schema.get("default")) + "`"
                        : "";
        return Stream.of("`" + name + "`", type(schema), defaultValue, String.join(" ", meaning))
                .map(cell -> cell.replace("|", "\\|"))
                .collect(joining(" | ", "| ", " |\n"));
    }

    private static String type(JsonNode schema) {
        if (schema.has("title")) {
            return schema.get("title").asString();
        }
        if (schema.has("enum")) {
            return schema.get("enum")
                    .valueStream()
                    .map(value -> "`" + value.asString() + "`")
                    .collect(joining(", "));
        }
        if (schema.has("items")) {
            return "list of " + type(schema.get("items"));
        }
        if (schema.has("additionalProperties") && !schema.has("x-kubernetes-preserve-unknown-fields")) {
            return "map of " + type(schema.get("additionalProperties"));
        }
        if (schema.has("x-kubernetes-int-or-string")) {
            return schema.has("pattern") ? "quantity" : "integer or string";
        }
        return schema.get(schema.has("format") ? "format" : "type").asString();
    }

    private static List<String> limits(JsonNode schema) {
        var limits = new ArrayList<String>();
        for (var limit : LIMITS) {
            var value = schema.at(limit.getKey());
            if (!value.isMissingNode() && !value.asString().equals(TypeSchemas.QUANTITY)) {
                limits.add(limit.getValue().replace("%s", value.asString()));
            }
        }
        for (var rule : schema.path("x-kubernetes-validations")) {
            if (!rule.has("fieldPath")) {
                limits.add("Checked on admission: " + rule.get("message").asString() + ".");
            }
        }
        return limits;
    }

    private static String flowYaml(JsonNode value) {
        if (!value.isObject()) {
            return value.isString() ? value.asString() : value.toString();
        }
        return value.propertyStream()
                .map(field -> field.getKey() + ": " + flowYaml(field.getValue()))
                .collect(joining(", ", "{", "}"));
    }
}
