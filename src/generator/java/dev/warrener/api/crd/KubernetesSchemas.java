package dev.warrener.api.crd;

import static dev.warrener.api.crd.Trees.YAML;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.warrener.api.Absent;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The schema of an embedded Kubernetes type: its fields come from fabric8's class, the rest from a table. There are no
 * descriptions, which keeps the CRD small enough for client-side apply; the title names the type to look up.
 */
final class KubernetesSchemas {
    static final Map<String, Constraints> TABLE =
            YAML.treeToValue(Trees.resource("kubernetes-constraints.yaml"), new TypeReference<>() {});

    /** All that Kubernetes allows in the metadata of a template. */
    private static final List<String> TEMPLATE_METADATA = List.of("labels", "annotations");

    private KubernetesSchemas() {}

    /** A list that is in neither {@code listKeys} nor {@code sets} is atomic, which a CRD need not say. */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    record Constraints(
            List<String> required,
            @Absent.AsZero boolean atomic,
            Map<String, List<String>> listKeys,
            List<String> sets,
            List<String> atomicMaps,
            Map<String, JsonNode> defaults) {

        static final Constraints NONE = new Constraints(null, false, null, null, null, null);

        Constraints {
            required = Absent.asEmpty(required);
            listKeys = Absent.asEmpty(listKeys);
            sets = Absent.asEmpty(sets);
            atomicMaps = Absent.asEmpty(atomicMaps);
            defaults = Absent.asEmpty(defaults);
        }
    }

    static ObjectNode of(Class<?> type) {
        var constraints = TABLE.getOrDefault(type.getSimpleName(), Constraints.NONE);
        var schema = Trees.typed("object").put("title", type.getSimpleName());
        Trees.putUnlessEmpty(schema, "required", constraints.required());
        if (constraints.atomic()) {
            schema.put("x-kubernetes-map-type", "atomic");
        }
        var fields = fieldsOf(type);
        constraints.defaults().forEach((name, value) -> fields.get(name).set("default", value));
        constraints.atomicMaps().forEach(name -> fields.get(name).put("x-kubernetes-map-type", "atomic"));
        constraints.sets().forEach(name -> fields.get(name).put("x-kubernetes-list-type", "set"));
        constraints
                .listKeys()
                .forEach((name, keys) -> fields.get(name)
                        .put("x-kubernetes-list-type", "map")
                        .set("x-kubernetes-list-map-keys", YAML.valueToTree(keys)));
        schema.putObject("properties").setAll(fields);
        return schema;
    }

    private static Map<String, ObjectNode> fieldsOf(Class<?> type) {
        var fields = new TreeMap<String, ObjectNode>();
        for (var field : type.getDeclaredFields()) {
            var property = field.getAnnotation(JsonProperty.class);
            if (property != null && (type != ObjectMeta.class || TEMPLATE_METADATA.contains(property.value()))) {
                fields.put(property.value(), TypeSchemas.of(field.getAnnotatedType()));
            }
        }
        return fields;
    }
}
