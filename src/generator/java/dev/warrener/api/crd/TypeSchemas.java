package dev.warrener.api.crd;

import dev.warrener.api.Schema;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The OpenAPI schema of a Java type, with the constraints that annotate it. */
final class TypeSchemas {
    // The grammar in the documentation of Kubernetes' Quantity: a number, then a binary, decimal or exponent suffix.
    private static final String SIGNED_NUMBER = "[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)";
    static final String QUANTITY = "^" + SIGNED_NUMBER + "([KMGTPE]i|[numkMGTPE]|[eE]" + SIGNED_NUMBER + ")?$";

    private static final ObjectNode STRING = Trees.typed("string");
    private static final ObjectNode BOOLEAN = Trees.typed("boolean");
    private static final ObjectNode INT32 = Trees.typed("integer").put("format", "int32");
    private static final ObjectNode INT64 = Trees.typed("integer").put("format", "int64");
    private static final Map<Class<?>, ObjectNode> LEAVES = Map.of(
            String.class, STRING,
            boolean.class, BOOLEAN,
            Boolean.class, BOOLEAN,
            int.class, INT32,
            Integer.class, INT32,
            long.class, INT64,
            Long.class, INT64,
            IntOrString.class, intOrString(),
            Quantity.class, intOrString().put("pattern", QUANTITY),
            ObjectNode.class, Trees.typed("object").put("x-kubernetes-preserve-unknown-fields", true));

    private TypeSchemas() {}

    static ObjectNode of(AnnotatedType type) {
        var shape = find(type, Schema.ShapedLike.class).map(like -> of(like.value()));
        return constrain(shape.orElseGet(() -> unconstrained(type)), type);
    }

    static ObjectNode constrain(ObjectNode schema, AnnotatedElement type) {
        find(type, Schema.Minimum.class).ifPresent(limit -> schema.put("minimum", limit.value()));
        find(type, Schema.MaxLength.class).ifPresent(limit -> schema.put("maxLength", limit.value()));
        find(type, Schema.MaxItems.class).ifPresent(limit -> schema.put("maxItems", limit.value()));
        find(type, Schema.Matches.class).ifPresent(pattern -> schema.put("pattern", pattern.value()));
        find(type, Schema.Format.class).ifPresent(format -> schema.put("format", format.value()));
        find(type, Schema.MaximumIfChanged.class)
                .ifPresent(limit ->
                        schema.withArrayProperty("x-kubernetes-validations").add(atMost(limit.value())));
        for (var rule : type.getAnnotationsByType(Schema.Rule.class)) {
            schema.withArrayProperty("x-kubernetes-validations")
                    .addObject()
                    .put("rule", rule.rule())
                    .put("message", rule.message());
        }
        return schema;
    }

    /**
     * An API server without ratcheting drops {@code optionalOldSelf}, and then checks updates alone. So the rule must
     * compile whether or not {@code oldSelf} is optional.
     */
    private static ObjectNode atMost(int limit) {
        return Trees.object()
                .put("rule", "self <= %d || dyn(oldSelf) == self || dyn(oldSelf) == optional.of(self)".formatted(limit))
                .put("optionalOldSelf", true)
                .put("message", "must be at most " + limit);
    }

    private static ObjectNode unconstrained(AnnotatedType type) {
        if (!(type instanceof AnnotatedParameterizedType generic)) {
            return of((Class<?>) type.getType());
        }
        var container = ((ParameterizedType) generic.getType()).getRawType();
        var arguments = generic.getAnnotatedActualTypeArguments();
        if (container.equals(List.class)) {
            return Trees.typed("array").set("items", of(arguments[0]));
        }
        if (container.equals(Map.class)) {
            return Trees.typed("object").set("additionalProperties", of(arguments[1]));
        }
        throw new IllegalArgumentException("No schema for " + type);
    }

    private static ObjectNode of(Class<?> type) {
        if (LEAVES.containsKey(type)) {
            return LEAVES.get(type).deepCopy();
        }
        if (type.isEnum()) {
            return Trees.typed("string").set("enum", Trees.YAML.valueToTree(type.getEnumConstants()));
        }
        if (type.isRecord()) {
            return RecordSchemas.of(type);
        }
        if (KubernetesResource.class.isAssignableFrom(type)) {
            return KubernetesSchemas.of(type);
        }
        throw new IllegalArgumentException("No schema for " + type);
    }

    private static ObjectNode intOrString() {
        var schema = Trees.object().put("x-kubernetes-int-or-string", true);
        schema.putArray("anyOf").add(Trees.typed("integer")).add(Trees.typed("string"));
        return schema;
    }

    private static <A extends Annotation> Optional<A> find(AnnotatedElement element, Class<A> annotation) {
        return Optional.ofNullable(element.getAnnotation(annotation));
    }
}
