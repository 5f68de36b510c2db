package dev.warrener.cluster.render;

import static dev.warrener.cluster.Fixtures.model;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.warrener.broker.Credentials;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.SecretData;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class BrokerSecretsTest {
    private static final Credentials USER = new Credentials("a b", "p@ss/#");

    @Test
    void theDefaultUserHasWhatApplicationsNeed() {
        assertThat(values("{}", Json.object()))
                .containsOnly(
                        entry("username", "a b"),
                        entry("password", "p@ss/#"),
                        entry("default_user.conf", "default_user = a b\ndefault_pass = 'p@ss/#'\n"),
                        entry("provider", "rabbitmq"),
                        entry("type", "rabbitmq"),
                        entry("host", "mq.shop.svc"),
                        entry("port", "5672"),
                        entry("connection_string", "amqp://a%20b:p%40ss%2F%23@mq.shop.svc:5672/"));
    }

    @ParameterizedTest
    @CsvSource({
        "mqtt, mqtt-port, 1883, 8883",
        "stomp, stomp-port, 61613, 61614",
        "stream, stream-port, 5552, 5551",
        "web_mqtt, web-mqtt-port, 15675, 15676",
        "web_stomp, web-stomp-port, 15674, 15673",
        "web_amqp, web-amqp-port, 15678, 15677"
    })
    void eachPluginAddsItsPort(String plugin, String key, String plain, String secure) {
        String spec = "rabbitmq: {additionalPlugins: [rabbitmq_" + plugin + "]}\n";

        assertThat(values(spec, Json.object())).containsEntry(key, plain);
        assertThat(values(spec + "tls: {secretName: t}", Json.object())).containsEntry(key, secure);
    }

    @Test
    void tlsFromVaultIsTlsToo() {
        assertThat(values("secretBackend: {vault: {tls: {pkiIssuerPath: p}}}", Json.object()))
                .contains(
                        entry("port", "5671"),
                        entry("connection_string", "amqps://a%20b:p%40ss%2F%23@mq.shop.svc:5671/"));
    }

    @Test
    void existingCredentialsStayByteForByte() {
        Map<String, String> kept =
                Map.of("password", "p@ss/#\n", "default_user.conf", "default_pass='p@ss/#'\ndefault_user=a b");

        assertThat(values("{}", new SecretData(kept).encoded())).containsAllEntriesOf(kept);
    }

    @Test
    void theFileThatAnEmptyNodeStartsFromFollowsANewPassword() {
        Map<String, String> kept = Map.of("default_user.conf", "default_user = a b\ndefault_pass = before");

        assertThat(values("{}", new SecretData(kept).encoded()).get("default_user.conf"))
                .contains("'p@ss/#'");
    }

    @ParameterizedTest
    @CsvSource({"whenDeleted: Delete, 1", "whenDeleted: Retain, 0", "whenScaled: Delete, 0"})
    void secretsOutliveTheClusterWhenItsClaimsDo(String policy, int owners) {
        ClusterModel cluster =
                model("override: {statefulSet: {spec: {persistentVolumeClaimRetentionPolicy: {" + policy + "}}}}");

        assertThat(List.of(
                        BrokerSecrets.cookie(cluster, "eA=="), BrokerSecrets.defaultUser(cluster, USER, Json.object())))
                .map(secret -> secret.body().at("/metadata/ownerReferences").size())
                .containsOnly(owners);
    }

    private static Map<String, String> values(String spec, JsonNode kept) {
        return SecretData.of(KubeObject.of(
                        Kind.SECRET,
                        BrokerSecrets.defaultUser(model(spec), USER, kept).body()))
                .values();
    }
}
