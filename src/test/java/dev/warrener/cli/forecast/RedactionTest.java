package dev.warrener.cli.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cli.redact.Redaction;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.testing.Manifests;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class RedactionTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "rabbitmq: {additionalConfig: 'default_pass = hunter2'}",
                "rabbitmq: {additionalConfig: 'default_user = hunter2'}",
                "rabbitmq: {additionalConfig: 'heartbeat = 5 # was hunter2'}",
                "rabbitmq: {additionalConfig: 'hunter2 is no setting'}",
                "rabbitmq: {additionalConfig: 'cluster_formation.aws.access_key_id = hunter2'}",
                "rabbitmq: {additionalConfig: 'auth_http.user_path = https://me:a@b/hunter2@host/'}",
                "rabbitmq: {additionalConfig: 'auth_http.user_path = https://host/?sig=hunter2'}",
                "rabbitmq: {advancedConfig: '[{a, <<\"hunter2\">>}].'}",
                "rabbitmq: {envConfig: X=hunter2}",
                "containers: [{name: a, env: [{name: DSN, value: hunter2}]}]",
                "containers: [{name: a, args: [-p, hunter2]}]",
                "containers: [{name: a, livenessProbe: {httpGet: {httpHeaders: [{name: X, value: hunter2}]}}}]",
                "annotations: {example.com/checks: '[{\"password\": \"hunter2\"}]'}",
                "annotations: {example.com/api-key: hunter2}",
                "arguments: {uri: ['amqp://me:hunter2@host']}"
            })
    void aCredentialIsNotShownComingChangingOrGoing(String spec) {
        ObjectNode with = Manifests.parseOne("spec: {" + spec + "}");
        ObjectNode other = Manifests.parseOne("spec: {" + spec.replace("hunter2", "hunter22") + "}");
        for (ObjectNode otherSide : List.of(Json.object(), other)) {
            assertThat(FieldChange.between(Kind.RABBITMQ_CLUSTER, otherSide, with))
                    .isNotEmpty()
                    .asString()
                    .doesNotContain("hunter");
            assertThat(FieldChange.between(Kind.RABBITMQ_CLUSTER, with, otherSide))
                    .isNotEmpty()
                    .asString()
                    .doesNotContain("hunter");
        }
        assertThat(FieldChange.shown(Kind.RABBITMQ_CLUSTER, with).toString()).doesNotContain("hunter");
    }

    @Test
    void whatIsNoSecretIsShown() {
        String spec =
                "spec: {tls: {secretName: cert-%d}, rabbitmq: {additionalConfig: \"default_pass = x\\nheartbeat = %<d\"}}";
        assertThat(FieldChange.between(
                        Kind.RABBITMQ_CLUSTER,
                        Manifests.parseOne(spec.formatted(1)),
                        Manifests.parseOne(spec.formatted(2))))
                .map(change -> change.field() + " " + change.from().asString() + " "
                        + change.to().asString())
                .containsExactly("spec.tls.secretName cert-1 cert-2", "spec.rabbitmq.additionalConfig[heartbeat] 1 2");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            a: Invalid value: 99: too low => a: Invalid value: 99: too low
            a: Invalid value: "Bad_Name": not a name => a: Invalid value: "Bad_Name": not a name
            a: Invalid value: "PASS=hunter2": no => a: Invalid value: (hidden): no
            a: Invalid value: {"env": "hunter2"}: no => a: Invalid value: (hidden): no
            a: Invalid value: core.Pod{Env:hunter2... => a: Invalid value: (hidden)
            a: Invalid value: {"env": "hunter2", "b": "c... => a: Invalid value: (hidden)
            """)
    void theServersQuotesAreCutOut(String said, String shown) {
        assertThat(Redaction.message(said)).isEqualTo(shown);
    }
}
