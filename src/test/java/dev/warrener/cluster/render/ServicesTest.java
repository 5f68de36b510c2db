package dev.warrener.cluster.render;

import static dev.warrener.cluster.Fixtures.assertYaml;
import static dev.warrener.cluster.Fixtures.model;
import static dev.warrener.cluster.Fixtures.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ServicesTest {
    private static final String ALL_PLUGINS = """
            rabbitmq:
              additionalPlugins: [rabbitmq_stream, rabbitmq_web_amqp, rabbitmq_web_stomp, rabbitmq_stomp, rabbitmq_web_mqtt, rabbitmq_mqtt]
            """;

    @Test
    void nodesFindEachOtherBeforeTheyAreReady() {
        JsonNode service = Services.headless(model("service: {type: NodePort, ipFamilyPolicy: PreferDualStack}"))
                .body();

        assertThat(Json.text(service, "/metadata/name")).isEqualTo("mq-nodes");
        assertYaml(service.path("spec"), """
                type: ClusterIP
                clusterIP: None
                sessionAffinity: None
                publishNotReadyAddresses: true
                ipFamilyPolicy: PreferDualStack
                selector: {app.kubernetes.io/name: mq}
                ports:
                  - {name: epmd, port: 4369, targetPort: 4369, protocol: TCP}
                  - {name: cluster-rpc, port: 25672, targetPort: 25672, protocol: TCP}
                """);
    }

    @Test
    void theDefaultClientService() {
        assertThat(Json.text(client("{}"), "/metadata/name")).isEqualTo("mq");
        assertYaml(client("{}").path("spec"), """
                type: ClusterIP
                selector: {app.kubernetes.io/name: mq}
                ports:
                  - {name: amqp, port: 5672, targetPort: 5672, protocol: TCP, appProtocol: amqp}
                  - {name: management, port: 15672, targetPort: 15672, protocol: TCP, appProtocol: http}
                  - {name: prometheus, port: 15692, targetPort: 15692, protocol: TCP, appProtocol: prometheus.io/metrics}
                """);
    }

    @Test
    void eachPluginHasItsPlainPort() {
        assertThat(ports(ALL_PLUGINS, "name", "port", "appProtocol"))
                .hasSize(9)
                .endsWith(
                        "mqtt 1883 mqtt",
                        "web-mqtt 15675 http",
                        "stomp 61613 stomp.github.io/stomp",
                        "web-stomp 15674 http",
                        "web-amqp 15678 http",
                        "stream 5552 rabbitmq.com/stream");
    }

    @Test
    void tlsOnlyHasTheTlsPortsAlone() {
        assertThat(ports(
                        ALL_PLUGINS + "tls: {secretName: t, disableNonTLSListeners: true}",
                        "name",
                        "port",
                        "appProtocol"))
                .containsExactly(
                        "amqps 5671 amqps",
                        "management-tls 15671 https",
                        "prometheus-tls 15691 prometheus.io/metric-tls",
                        "mqtts 8883 mqtts",
                        "web-mqtt-tls 15676 https",
                        "stomps 61614 stomp.github.io/stomp-tls",
                        "web-stomp-tls 15673 https",
                        "web-amqp-tls 15677 https",
                        "streams 5551 rabbitmq.com/stream-tls");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tls: {secretName: t}", "secretBackend: {vault: {tls: {pkiIssuerPath: pki/issue/mq}}}"})
    void withTlsMetricsAreOfferedOnce(String spec) {
        assertThat(ports(spec, "name"))
                .containsExactly("amqp", "management", "amqps", "management-tls", "prometheus-tls");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rabbitmq_stream_management", "rabbitmq_multi_dc_replication"})
    void pluginsThatBringStreamsOpenTheirPort(String plugin) {
        assertThat(ports("rabbitmq: {additionalPlugins: [" + plugin + "]}", "name"))
                .contains("stream");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "service: {type: NodePort, nodePorts: {amqp: 30672}}",
                "service: {type: LoadBalancer, nodePorts: {amqp: 30672}}",
                "{service: {nodePorts: {amqp: 30672}}, override: {service: {spec: {type: NodePort}}}}"
            })
    void onlyPinnedNodePortsAreSent(String spec) {
        assertThat(ports(spec, "name", "nodePort")).containsExactly("amqp 30672", "management", "prometheus");
    }

    @Test
    void aClusterIpServiceHasNoNodePorts() {
        String spec = """
                service: {nodePorts: {amqp: 30672}}
                override: {service: {spec: {ports: [{port: 15672, nodePort: 31672}]}}}
                """;
        assertThat(ports(spec, "nodePort")).containsExactly("", "", "");
    }

    @Test
    void anOverrideFindsAPortByItsNumber() {
        String spec = """
                service: {type: NodePort}
                override: {service: {spec: {ports: [{name: extra, port: 99}, {name: main, port: 5672, nodePort: 30001}]}}}
                """;
        assertThat(ports(spec, "name", "port", "protocol", "nodePort"))
                .containsExactly("extra 99 TCP", "main 5672 TCP 30001", "management 15672 TCP", "prometheus 15692 TCP");
    }

    private static JsonNode client(String spec) {
        return Services.client(model(spec)).body();
    }

    private static List<String> ports(String spec, String... members) {
        return texts(client(spec).at("/spec/ports"), members);
    }
}
