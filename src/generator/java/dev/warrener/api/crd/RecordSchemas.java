package dev.warrener.api.crd;

import static dev.warrener.api.crd.Trees.YAML;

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
            EditRules.describe(component, property);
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
