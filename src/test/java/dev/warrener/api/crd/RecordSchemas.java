package dev.warrener.api.crd;

import static dev.warrener.api.crd.Trees.YAML;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.warrener.api.Schema;
import java.lang.reflect.RecordComponent;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The schema of one of our own records. */
final class RecordSchemas {
    private RecordSchemas() {}

    static ObjectNode of(Class<?> type) {
        var schema = Trees.typed("object");
        if (type.isAnnotationPresent(Schema.Doc.class)) {
            schema.put("description", type.getAnnotation(Schema.Doc.class).value());
        }
        for (var component : type.getRecordComponents()) {
            var property = property(component);
            schema.withObjectProperty("properties").set(jsonName(component), property);
            if (component.isAnnotationPresent(Schema.Immutable.class)) {
                property.put("description", property.get("description").asString() + " Cannot be changed.");
                schema.withArrayProperty("x-kubernetes-validations").add(unchanged(component.getName(), property));
            }
            if (component.isAnnotationPresent(Schema.Required.class)) {
                schema.withArrayProperty("required").add(component.getName());
            }
        }
        return TypeSchemas.constrain(schema, type);
    }

    private static ObjectNode property(RecordComponent component) {
        var doc = component.getAnnotation(Schema.Doc.class);
        if (doc == null) {
            throw new IllegalArgumentException(nameOf(component) + " has no @Doc");
        }
        // The description goes first, for readers, and wins over that of the component's type.
        var schema = Trees.object().put("description", doc.value());
        schema.setAll(TypeSchemas.of(component.getAnnotatedType()).without("description"));
        if (component.isAnnotationPresent(Schema.Defaulted.class)) {
            schema.set("default", defaultOf(component));
        }
        return schema;
    }

    private static String jsonName(RecordComponent component) {
        var renamed = component.getAccessor().getAnnotation(JsonProperty.class);
        return renamed == null ? component.getName() : renamed.value();
    }

    /**
     * The rule is on the parent, since one on the field would not see it come or go. Absent equals empty because Go
     * clients drop empty values when they write a resource back, and the next apply brings them in again.
     */
    private static ObjectNode unchanged(String field, JsonNode property) {
        return Trees.object()
                .put("rule", same(field, property))
                .put("message", "cannot be changed")
                .put("fieldPath", "." + field);
    }

    private static String same(String path, JsonNode property) {
        var rule = switch (property.get("type").asString()) {
            case "boolean" -> "(has(self.%1$s) && self.%1$s) == (has(oldSelf.%1$s) && oldSelf.%1$s)";
            case "string" -> "(has(self.%1$s) ? self.%1$s : '') == (has(oldSelf.%1$s) ? oldSelf.%1$s : '')";
            default ->
                "has(self.%1$s) ? (has(oldSelf.%1$s) ? %2$s : size(dyn(self.%1$s)) == 0)"
                        + " : !has(oldSelf.%1$s) || size(dyn(oldSelf.%1$s)) == 0";
        };
        var byMembers = property.path("properties")
                .propertyStream()
                // CEL reserves this word, and Kubernetes spells such a field between double underscores.
                .map(member ->
                        same(path + "." + member.getKey().replace("namespace", "__namespace__"), member.getValue()))
                .collect(joining(") && (", "(", ")"));
        return rule.formatted(
                path, property.has("properties") ? byMembers : "self.%1$s == oldSelf.%1$s".formatted(path));
    }

    /** Asks the record itself, so that the CRD and the operator cannot disagree. */
    private static JsonNode defaultOf(RecordComponent component) {
        var unset = YAML.treeToValue(Trees.object(), component.getDeclaringRecord());
        var value = withoutBlanks(YAML.valueToTree(unset).required(component.getName()));
        if (value.isNull()) {
            throw new IllegalArgumentException(
                    nameOf(component) + " is @Defaulted, but its constructor leaves it null");
        }
        return value;
    }

    private static JsonNode withoutBlanks(JsonNode value) {
        if (value instanceof ObjectNode object) {
            object.forEach(RecordSchemas::withoutBlanks);
            object.removeIf(field -> field.isNull() || (field.isContainer() && field.isEmpty()));
        }
        return value;
    }

    private static String nameOf(RecordComponent component) {
        return component.getDeclaringRecord().getSimpleName() + "." + component.getName();
    }
}
