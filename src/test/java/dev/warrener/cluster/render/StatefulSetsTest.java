package dev.warrener.cluster.render;

import static dev.warrener.cluster.Fixtures.assertYaml;
import static dev.warrener.cluster.Fixtures.model;
import static dev.warrener.cluster.Fixtures.texts;
import static dev.warrener.cluster.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class StatefulSetsTest {
    @Test
    void stoppingAllNodesDeletesNoClaimWhateverThePolicy() {
        ClusterModel cluster =
                model("override: {statefulSet: {spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}}}");
        String policy = "/spec/persistentVolumeClaimRetentionPolicy/whenScaled";

        assertThat(StatefulSets.body(cluster, Optional.empty(), 1).at(policy).asString())
                .isEqualTo("Delete");
        assertThat(StatefulSets.body(cluster, Optional.empty(), 0).at(policy).asString())
                .isEqualTo("Retain");
    }

    @Test
    void theDefaultStatefulSet() {
        assertYaml(spec("persistence: {storageClassName: fast}").without("template"), """
                replicas: 1
                serviceName: mq-nodes
                selector: {matchLabels: {app.kubernetes.io/name: mq}}
                podManagementPolicy: Parallel
                updateStrategy: {type: OnDelete}
                persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
                volumeClaimTemplates:
                  - apiVersion: v1
                    kind: PersistentVolumeClaim
                    metadata:
                      name: persistence
                      namespace: shop
                      labels: {app.kubernetes.io/name: mq, app.kubernetes.io/component: rabbitmq, app.kubernetes.io/part-of: rabbitmq}
                    spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 10Gi}}}
                """);
    }

    @Test
    void overriddenScalarsReplaceOurs() {
        String given = """
                {replicas: 5, serviceName: other, podManagementPolicy: OrderedReady, minReadySeconds: 7,
                 updateStrategy: {type: RollingUpdate}, persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}}""";

        assertYaml(
                spec("override: {statefulSet: {spec: " + given.replace('\n', ' ') + "}}")
                        .retain(yaml(given).propertyNames()),
                given);
    }

    @Test
    void overriddenClaimTemplatesReplaceTheListAndHaveNoOwner() {
        JsonNode templates = spec("""
                override: {statefulSet: {spec: {volumeClaimTemplates: [{metadata: {name: wal, namespace: other}}, {metadata: {name: persistence}}]}}}
                """).path("volumeClaimTemplates");

        assertThat(texts(Json.trees(templates.findValues("metadata")), "namespace", "name"))
                .containsExactly("shop wal", "shop persistence");
        assertThat(templates.findValues("ownerReferences")).isEmpty();
    }

    @Test
    void whatIsFixedAtCreationStaysAsItIs() {
        ObjectNode live = StatefulSets.of(
                        model("override: {statefulSet: {spec: {serviceName: old, podManagementPolicy: OrderedReady}}}"),
                        Optional.empty())
                .body();
        JsonNode next = StatefulSets.of(model("persistence: {storage: 20Gi}"), Optional.of(live))
                .body();

        assertThat(next.path("spec")).isEqualTo(live.path("spec"));
    }

    private static ObjectNode spec(String clusterSpec) {
        return StatefulSets.of(model(clusterSpec), Optional.empty()).body().withObjectProperty("spec");
    }
}
