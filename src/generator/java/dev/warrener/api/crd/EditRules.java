package dev.warrener.api.crd;

import static java.util.stream.Collectors.joining;

import dev.warrener.api.Schema;
import dev.warrener.api.topology.QueueSpec;
import dev.warrener.api.topology.SuperStreamSpec;
import dev.warrener.api.topology.VhostSpec;
import dev.warrener.api.topology.WhileReady;
import java.lang.reflect.RecordComponent;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The rules that refuse edits of a live object. They hold only while the resource is Ready, so that a mistake which
 * never reached the broker can be corrected, and any edit that the operator refuses can be reverted. They are at the
 * root of the schema, since no other place sees the status.
 */
final class EditRules {
    /** The cheapest way out comes first, since the API server runs every rule for every write to a new resource. */
    private static final String RULE = "!has(oldSelf.status) || !has(self.spec) || !has(oldSelf.spec) || (%s)"
            + " || !has(oldSelf.status.conditions)"
            + " || !oldSelf.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')";

    private static final String UNCHANGED = "cannot be changed";
    private static final Set<Class<?>> HOLD_MESSAGES = Set.of(QueueSpec.class, SuperStreamSpec.class, VhostSpec.class);

    private EditRules() {}

    /** Says in a field's own schema what the rules demand of it. */
    static void describe(RecordComponent component, ObjectNode property) {
        demandOn(component)
                .ifPresent(demand -> property.put(
                        "description",
                        "%s It %s once it is in the broker."
                                .formatted(property.get("description").asString(), demand)));
        // CEL overlooks a renamed key in an object that it knows nothing about, but not in a map.
        if (component.isAnnotationPresent(Schema.Immutable.class) && component.getType() == ObjectNode.class) {
            property.putObject("additionalProperties")
                    .put("nullable", true)
                    .put("x-kubernetes-preserve-unknown-fields", true);
        }
    }

    static void addTo(ObjectNode root, Class<?> spec) {
        add(root, spec, spec, "spec", root.at("/properties/spec"));
    }

    private static void add(ObjectNode root, Class<?> spec, Class<?> type, String parent, JsonNode schema) {
        for (var component : type.getRecordComponents()) {
            var property = schema.path("properties").path(component.getName());
            var path = parent + "." + component.getName();
            var own = component.getAnnotation(WhileReady.class);
            demandOn(component)
                    .ifPresent(demand -> root.withArrayProperty("x-kubernetes-validations")
                            .addObject()
                            .put("rule", RULE.formatted(own == null ? same(path, property) : own.rule()))
                            .put("message", demand + " once it is in the broker. " + wayOut(spec, component))
                            .put("fieldPath", "." + path));
            if (component.getType().isRecord()) {
                add(root, spec, component.getType(), path, property);
            }
        }
    }

    private static Optional<String> demandOn(RecordComponent component) {
        return component.isAnnotationPresent(Schema.Immutable.class)
                ? Optional.of(UNCHANGED)
                : Optional.ofNullable(component.getAnnotation(WhileReady.class)).map(WhileReady::message);
    }

    private static String wayOut(Class<?> spec, RecordComponent component) {
        return "Set it back, and %sdeclare another with a new resource."
                        .formatted(component.getName().equals("arguments") ? "use a Policy or " : "")
                + " Do not force a replacement: that deletes it from the broker"
                + (HOLD_MESSAGES.contains(spec) ? ", with its messages" : "");
    }

    /** Absent equals empty because Go clients drop empty values when they write a resource back. */
    private static String same(String path, JsonNode property) {
        String now = "self." + path;
        String before = "oldSelf." + path;
        return switch (property.get("type").asString()) {
            case "boolean" -> "(has(%1$s) && %1$s) == (has(%2$s) && %2$s)".formatted(now, before);
            case "string" -> "(has(%1$s) ? %1$s : '') == (has(%2$s) ? %2$s : '')".formatted(now, before);
            default ->
                property.has("properties")
                        ? sameObject(now, before, sameMembers(path, property))
                        : sameMap(untyped(now), untyped(before));
        };
    }

    private static String sameMembers(String path, JsonNode property) {
        return property.path("properties")
                .propertyStream()
                // CEL reserves this word, and Kubernetes spells such a field between double underscores.
                .map(member ->
                        same(path + "." + member.getKey().replace("namespace", "__namespace__"), member.getValue()))
                .collect(joining(") && (", "(", ")"));
    }

    /** The lists of one item keep the API server from estimating the cost as unbounded. */
    private static String sameMap(String now, String before) {
        return sameObject(now, before, "[%s] == [%s]".formatted(now, before));
    }

    private static String sameObject(String now, String before, String equal) {
        return "has(%1$s) ? (has(%2$s) ? %3$s : size(dyn(%1$s)) == 0) : !has(%2$s) || size(dyn(%2$s)) == 0"
                .formatted(now, before, equal);
    }

    /** CEL's types leave out a map whose values can be anything. */
    private static String untyped(String field) {
        int dot = field.lastIndexOf('.');
        return "dyn(" + field.substring(0, dot) + ")" + field.substring(dot);
    }
}
