package dev.warrener.cluster.template;

import static dev.warrener.cluster.Fixtures.model;
import static dev.warrener.cluster.Fixtures.podOverride;
import static dev.warrener.cluster.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.step.StatusReason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class SpecWarningsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MemoryRequestAndLimitDifferent | resources: {requests: {memory: 1Gi}, limits: {memory: 2Gi}}
            EvenReplicaCount | replicas: 4
            ConfigValueCut | rabbitmq: {additionalConfig: default_pass = ab#cd}
            SemicolonInConfigValue | rabbitmq: {additionalConfig: a = b;c}
            UnlikelyQuantity | resources: {limits: {memory: 700m}}
            UnlikelyQuantity | resources: {requests: {memory: 512}}
            UnlikelyQuantity | resources: {requests: {cpu: 500}}
            UnlikelyQuantity | resources: {limits: {cpu: 2Gi}}
            UnlikelyQuantity | resources: {limits: {ephemeral-storage: 100m}}
            UnlikelyQuantity | persistence: {storage: 10}
            UnlikelyQuantity | persistence: {storage: 0, emptyDir: {sizeLimit: 500m}}
            LabelNotOverridden | override: {service: {metadata: {labels: {app.kubernetes.io/part-of: shop}}}}
            NodePortUnused | service: {nodePorts: {amqp: 30672}}
            NodePortUnused | service: {type: NodePort, nodePorts: {mqtt: 31883}}
            CASecretUnused | tls: {caSecretName: ca}
            """)
    void eachCauseHasItsReason(String reason, String spec) {
        assertThat(warnings(yaml(spec))).map(StatusReason::reason).containsExactly(reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "replicas: 0",
                "resources: {limits: {memory: 1288490188800m, cpu: 64}}",
                "secretBackend: {vault: {role: r, defaultUserPath: p, defaultUserUpdaterImage: u}}",
                "rabbitmq: {additionalConfig: 'a = \"b\" # c'}",
                "override: {service: {metadata: {labels: {app.kubernetes.io/part-of: rabbitmq}}}}",
                "resources: {requests: {memory: 1024Mi}, limits: {memory: 1Gi}}",
                "resources: {limits: {memory: 1Gi}}",
                "{replicas: 2, rabbitmq: {additionalConfig: cluster_partition_handling = autoheal}}",
                "service: {type: NodePort, nodePorts: {amqp: 30672}}"
            })
    void theseAreFine(String spec) {
        assertThat(warnings(yaml(spec))).isEmpty();
    }

    @Test
    void aSidecarsMemoryIsNotTheBrokers() {
        assertThat(warnings(podOverride(
                        "containers: [{name: s, resources: {requests: {memory: 1M}, limits: {memory: 2M}}}]")))
                .isEmpty();
    }

    @Test
    void aValueIsNotRepeated() {
        assertThat(warnings(
                        Fixtures.config("additionalConfig", "default_pass = " + "s3cret".repeat(16_000) + "#s3cret")))
                .map(StatusReason::message)
                .singleElement()
                .asString()
                .contains("default_pass")
                .doesNotContain("s3cret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | labelSelector: {}
            false | labelSelector: {matchLabels: {app.kubernetes.io/name: mq}}
            false | labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [other, mq]}]}
            false | labelSelector: {matchExpressions: [{key: app, operator: NotIn, values: [mq]}, {key: app, operator: DoesNotExist}]}
            false | labelSelector: {matchExpressions: [{key: statefulset.kubernetes.io/pod-name, operator: Exists}]}
            true  | labelSelector: {matchLabels: {app: mq}}
            true  | labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [other]}]}
            true  | labelSelector: {matchExpressions: [{key: app, operator: Exists}]}
            true  | labelSelector: null
            """)
    void selectorsThatKeepNoPodsApart(boolean idle, String selector) {
        String term = "{topologyKey: host, " + selector + "}";
        List<String> expected = idle ? List.of("SelectorMatchesNoPods") : List.of();

        assertThat(List.of(
                        podOverride("topologySpreadConstraints: [" + term + "]"),
                        yaml("affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [" + term
                                + "]}}"),
                        yaml(
                                "affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: "
                                        + term + "}]}}")))
                .allSatisfy(spec ->
                        assertThat(warnings(spec)).map(StatusReason::reason).isEqualTo(expected));
    }

    private static List<StatusReason> warnings(ObjectNode spec) {
        return SpecWarnings.of(model(spec));
    }
}
