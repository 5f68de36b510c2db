package dev.warrener.cluster.validate;

import static dev.warrener.cluster.Fixtures.model;
import static dev.warrener.cluster.Fixtures.podOverride;
import static dev.warrener.cluster.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.NodePortRange;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.kube.Json;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class SpecChecksTest {
    @ParameterizedTest
    @CsvSource({"additionalConfig, 100000", "advancedConfig, 100000", "envConfig, 100000", "erlangInetConfig, 2000"})
    void lengthsAreCountedInCharacters(String field, int limit) {
        assertThat(limits(Fixtures.config(field, "🐇".repeat(limit)))).isEmpty();
        assertThat(limits(Fixtures.config(field, "x".repeat(limit + 1))))
                .singleElement()
                .satisfies(refusal -> {
                    assertThat(refusal.field()).isEqualTo("spec.rabbitmq." + field);
                    assertThat(refusal.message()).contains("limit of " + limit).doesNotContain("xx");
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"A=$(id)", "A=`id`", "A=$\\\n(id)", "A=$\\\r\n(id)"})
    void envConfigSubstitutesNoCommand(String text) {
        assertThat(limits(Fixtures.config("envConfig", text)))
                .extracting(Refusal::field, Refusal::reason)
                .containsExactly(tuple("spec.rabbitmq.envConfig", "InvalidConfiguration"));
    }

    @Test
    void pluginsAreFewAndPlainlyNamed() {
        assertThat(limits(plugins(Collections.nCopies(100, "p".repeat(100))))).isEmpty();
        assertThat(List.of(
                        Collections.nCopies(101, "p"),
                        List.of("p".repeat(101)),
                        List.of("a]. evil"),
                        List.of("a\n"),
                        List.of("")))
                .allSatisfy(names -> assertThat(limits(plugins(names)))
                        .map(Refusal::field)
                        .containsExactly("spec.rabbitmq.additionalPlugins"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "replicas: -1",
                "override: {statefulSet: {spec: {replicas: -1}}}",
                "delayStartSeconds: -1",
                "terminationGracePeriodSeconds: -1",
                "persistence: {storage: -1Gi}",
                "persistence: {storage: 10GB}",
                "replicas: 101",
                "override: {statefulSet: {spec: {replicas: 101}}}",
                "{replicas: 2000000000, secretBackend: {vault: {tls: {pkiIssuerPath: p}}}}"
            })
    void numbersOutOfRangeAreRefusedBeforeAnythingIsRendered(String spec) {
        assertThat(limits(yaml(spec))).map(Refusal::reason).containsExactly("InvalidValue");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{name: rabbit} | container rabbit has no image",
                "{name: rabbitmq, image: 'a b'} | white space",
                "{name: rabbitmq, volumeMounts: [{name: absent, mountPath: /x}]} | mounts absent, but no volume",
                "{name: rabbitmq, resources: {limits: {memory: 1Gi}}} | memory limit (1Gi) of container rabbitmq is below its request (2Gi)"
            })
    void aContainerThatCouldNotRunIsRefused(String container, String cause) {
        assertThat(SpecChecks.pod(model(podOverride("containers: [" + container + "]")), Fixtures.settings()))
                .map(Refusal::message)
                .singleElement()
                .asString()
                .contains(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "'2'", "2000m"})
    void quantitiesAreComparedByValue(String two) {
        assertThat(SpecChecks.pod(
                        model("resources: {limits: {cpu: " + two + "}, requests: {cpu: 2000m}}"), Fixtures.settings()))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "amqp: 35672 | Choose one in 30000-32767",
                "ampq: 30672 | It has: amqp, management, prometheus",
                "amqp: 0 | 0 is not a port number"
            })
    void anUnusableNodePortIsRefused(String pin, String advice) {
        ClusterModel cluster = model("service: {type: NodePort, nodePorts: {management: 30000, " + pin + "}}");

        assertThat(SpecChecks.nodePorts(cluster, Optional.of(new NodePortRange(30000, 32767))))
                .map(Refusal::message)
                .singleElement()
                .asString()
                .contains(advice);
    }

    private static ObjectNode plugins(List<String> names) {
        ObjectNode spec = Json.object();
        spec.putObject("rabbitmq").set("additionalPlugins", Json.trees(names));
        return spec;
    }

    private static List<Refusal> limits(ObjectNode spec) {
        return SpecChecks.limits(Json.bind(spec, ClusterSpec.class));
    }
}
