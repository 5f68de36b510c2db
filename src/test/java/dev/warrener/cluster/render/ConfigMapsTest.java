package dev.warrener.cluster.render;

import static dev.warrener.cluster.Fixtures.model;
import static dev.warrener.cluster.Fixtures.podOverride;
import static dev.warrener.cluster.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.kube.Json;
import dev.warrener.kube.apply.Desired;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class ConfigMapsTest {
    private static final String CRT = "/etc/rabbitmq-tls/tls.crt";
    private static final String KEY = "/etc/rabbitmq-tls/tls.key";

    @Test
    void pluginsFollowTheRequiredOnesWithoutRepeats() {
        Desired plugins = ConfigMaps.plugins(model("rabbitmq: {additionalPlugins: [b, rabbitmq_management, a, b]}"));

        assertThat(Json.text(plugins.body(), "/data/enabled_plugins"))
                .isEqualTo("[rabbitmq_peer_discovery_k8s,rabbitmq_prometheus,rabbitmq_management,b,a].");
    }

    @Test
    void theOperatorsDefaults() {
        assertThat(files(yaml("replicas: 3")))
                .containsOnlyKeys("operatorDefaults.conf", "userDefinedConfiguration.conf")
                .containsEntry("operatorDefaults.conf", """
                log.console                                = true
                queue_master_locator                       = min-masters
                disk_free_limit.absolute                   = 2GB
                cluster_partition_handling                 = pause_minority
                cluster_formation.peer_discovery_backend   = rabbit_peer_discovery_k8s
                cluster_formation.k8s.host                 = kubernetes.default
                cluster_formation.k8s.address_type         = hostname
                cluster_formation.target_cluster_size_hint = 3
                cluster_name                               = mq
                auth_mechanisms.1                          = PLAIN
                auth_mechanisms.2                          = AMQPLAIN
                """);
    }

    @Test
    void theUsersMechanismsReplaceOurs() {
        assertThat(files(Fixtures.config("additionalConfig", "auth_mechanisms.1 = EXTERNAL"))
                        .get("operatorDefaults.conf"))
                .doesNotContain("auth_mechanisms");
    }

    @ParameterizedTest
    @CsvSource({"2Gi, 1717986919", "1G, 800000000", "1073741824, 858993460", "1.5Gi, 1288490189", "20Gi, 19327352832"})
    void memoryLeavesAFifthFreeUpToTwoGibibytes(String limit, String available) {
        assertThat(settings("resources: {limits: {memory: " + limit + "}}"))
                .containsExactly("total_memory_available_override_value=" + available);
    }

    @Test
    void memoryFollowsAnOverrideOfTheBrokersContainer() {
        ObjectNode spec = podOverride("""
                containers:
                  - {name: sidecar, resources: {limits: {memory: 1M}}}
                  - {name: rabbitmq, resources: {limits: {memory: 1G}}}
                """);
        assertThat(files(spec))
                .containsEntry("userDefinedConfiguration.conf", "total_memory_available_override_value = 800000000\n");
    }

    @Test
    void tlsKeepsThePlainPorts() {
        assertThat(settings("{resources: {}, tls: {secretName: t}}"))
                .containsExactlyInAnyOrder(
                        "ssl_options.certfile=" + CRT,
                        "ssl_options.keyfile=" + KEY,
                        "listeners.ssl.default=5671",
                        "management.ssl.certfile=" + CRT,
                        "management.ssl.keyfile=" + KEY,
                        "management.ssl.port=15671",
                        "management.tcp.port=15672",
                        "prometheus.ssl.certfile=" + CRT,
                        "prometheus.ssl.keyfile=" + KEY,
                        "prometheus.ssl.port=15691",
                        "prometheus.tcp.port=15692");
    }

    @ParameterizedTest
    @CsvSource({
        "mqtt, mqtt.listeners.ssl.default=8883, mqtt.listeners.tcp=none",
        "stomp, stomp.listeners.ssl.1=61614, stomp.listeners.tcp=none",
        "stream, stream.listeners.ssl.default=5551, stream.listeners.tcp=none",
        "stream_management, stream.listeners.ssl.default=5551, stream.listeners.tcp=none",
        "web_mqtt, web_mqtt.ssl.port=15676, web_mqtt.tcp.listener=none",
        "web_stomp, web_stomp.ssl.port=15673, web_stomp.tcp.listener=none",
        "web_mqtt, web_mqtt.ssl.keyfile=" + KEY + ", mqtt.listeners.tcp=none",
        "web_stomp, web_stomp.ssl.certfile=" + CRT + ", stomp.listeners.tcp=none",
        "web_amqp, web_amqp.tls.port=15677, listeners.tcp=none"
    })
    void tlsOnlyClosesEveryPlainListenerThatAPluginBrings(String plugin, String opens, String closes) {
        String spec =
                "{rabbitmq: {additionalPlugins: [rabbitmq_%s]}, tls: {secretName: t, disableNonTLSListeners: %s}}";

        assertThat(settings(spec.formatted(plugin, false))).contains(opens).doesNotContain(closes);
        assertThat(settings(spec.formatted(plugin, true)))
                .contains(opens, closes, "prometheus.tcp.listener=none")
                .noneMatch(line -> line.contains(".tcp.port"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"tls: {secretName: t, caSecretName: t}", "secretBackend: {vault: {tls: {pkiIssuerPath: p}}}"})
    void mutualTlsVerifiesPeersWithoutRequiringThem(String tls) {
        List<String> settings = settings(
                tls + "\nrabbitmq: {additionalPlugins: [rabbitmq_web_mqtt, rabbitmq_web_stomp, rabbitmq_web_amqp]}");

        assertThat(settings)
                .contains("ssl_options.verify=verify_peer")
                .noneMatch(line -> line.contains("fail_if_no_peer_cert"));
        assertThat(Stream.of(
                        "ssl_options",
                        "management.ssl",
                        "prometheus.ssl",
                        "web_mqtt.ssl",
                        "web_stomp.ssl",
                        "web_amqp.tls"))
                .map(prefix -> prefix + ".cacertfile=/etc/rabbitmq-tls/ca.crt")
                .isSubsetOf(settings);
    }

    @Test
    void theUsersSettingsWinAndKeepTheirText() {
        String typed = "a = x;y\nb = 'p#q'\ntotal_memory_available_override_value = 1GB";

        assertThat(files(Fixtures.config("additionalConfig", typed)))
                .containsEntry("userDefinedConfiguration.conf", """
                total_memory_available_override_value = 1GB
                a                                     = x;y
                b                                     = 'p#q'
                """);
    }

    @ParameterizedTest
    @CsvSource({"envConfig, rabbitmq-env.conf", "advancedConfig, advanced.config", "erlangInetConfig, erl_inetrc"})
    void otherFilesAreVerbatimButForWindowsMarks(String field, String file) {
        assertThat(files(Fixtures.config(field, "\uFEFFone  # %\r\ntwo"))).containsEntry(file, "one  # %\ntwo");
    }

    @Test
    void aPlainPortThatUpstreamLeavesOpenStaysSoIfItIsAskedFor() {
        assertThat(settings("""
                        tls: {secretName: t, disableNonTLSListeners: true}
                        rabbitmq:
                          additionalPlugins: [rabbitmq_web_mqtt]
                          additionalConfig: "prometheus.tcp.port = 15692\\nmqtt.listeners.tcp.default = 1883"
                        """))
                .contains("listeners.tcp=none")
                .doesNotContain("prometheus.tcp.listener=none", "mqtt.listeners.tcp=none");
    }

    @Test
    void aBrokerThatDoesNotKnowSingleQuotesGetsNone() {
        String spec = "{image: 'rabbitmq:%s', rabbitmq: {additionalConfig: a = 'b'}}";

        assertThat(settings(spec.formatted("3.12.13"))).contains("a=b");
        assertThat(settings(spec.formatted("3.13.7"))).contains("a='b'");
    }

    private static Map<String, String> files(ObjectNode spec) {
        return Json.strings(ConfigMaps.server(model(spec), Map.of()).body().path("data"));
    }

    private static List<String> settings(String spec) {
        return files(yaml(spec))
                .get("userDefinedConfiguration.conf")
                .lines()
                .map(line -> line.replace(" ", ""))
                .toList();
    }
}
