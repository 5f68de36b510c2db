package dev.warrener.api.crd;

import static dev.warrener.api.crd.Trees.YAML;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.crd.KubernetesSchemas.Constraints;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestCluster;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds {@code kubernetes-constraints.yaml} to what the API server publishes about its own types. */
@OnApiServer
class KubernetesConstraintsIT {
    @Test
    void theTableSaysWhatKubernetesSays() {
        var published = publishedTypes(TestCluster.admin());
        var expected = new TreeMap<String, Constraints>();
        for (var kind : Kinds.ALL) {
            for (var title : kind.schema().findValuesAsString("title")) {
                // fabric8 may know types that this API server does not.
                if (published.containsKey(title) && !title.equals("ObjectMeta")) {
                    expected.put(title, constraintsIn(published.get(title)));
                }
            }
        }
        expected.values().removeIf(Constraints.NONE::equals);

        assertThat(KubernetesSchemas.TABLE.entrySet()).containsExactlyInAnyOrderElementsOf(expected.entrySet());
    }

    private static Map<String, JsonNode> publishedTypes(KubernetesClient client) {
        var types = new HashMap<String, JsonNode>();
        for (var group : List.of("api/v1", "apis/apps/v1")) {
            JsonMapper.shared()
                    .readTree(client.raw("/openapi/v3/" + group))
                    .requiredAt("/components/schemas")
                    .forEachEntry((name, schema) -> types.put(name.substring(name.lastIndexOf('.') + 1), schema));
        }
        return types;
    }

    private static Constraints constraintsIn(JsonNode type) {
        var entry = Trees.object().put("atomic", isAtomic(type));
        var required =
                type.path("required").valueStream().map(JsonNode::asString).toList();
        Trees.putUnlessEmpty(entry, "required", required);
        type.path("properties").forEachEntry((name, field) -> {
            if (field.has("x-kubernetes-list-map-keys")) {
                entry.withObjectProperty("listKeys").set(name, field.get("x-kubernetes-list-map-keys"));
            }
            if (field.path("x-kubernetes-list-type").asString("").equals("set")) {
                entry.withArrayProperty("sets").add(name);
            }
            if (isAtomic(field)) {
                entry.withArrayProperty("atomicMaps").add(name);
            }
            // Go's zero values are published as defaults too; in a CRD they would make a required field optional.
            if (field.has("default") && !field.get("default").isObject() && !required.contains(name)) {
                entry.withObjectProperty("defaults").set(name, field.get("default"));
            }
        });
        return YAML.treeToValue(entry, Constraints.class);
    }

    private static boolean isAtomic(JsonNode schema) {
        return schema.path("x-kubernetes-map-type").asString("").equals("atomic");
    }
}
