package dev.warrener.cluster.render;

import static dev.warrener.cluster.Fixtures.model;
import static dev.warrener.cluster.Fixtures.podOverride;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.kube.Json;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ListenersTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            exec    | /ui | env: [{name: RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS, value: '-rabbitmq_management path_prefix "/ui"'}]
            exec    |     | env: [{name: RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS, valueFrom: {configMapKeyRef: {name: c, key: k}}}]
            exec    |     | env: [{name: RABBITMQ_ADVANCED_CONFIG_FILE, value: /mine.config}]
            exec    |     | envFrom: [{configMapRef: {name: c}}]
            exec    |     | command: [my-start]
            exec    |     | volumeMounts: [{name: v, mountPath: /etc/rabbitmq/conf.d/99-mine.conf}]
            exec    |     | volumeMounts: [{name: v, mountPath: /etc/rabbitmq/rabbitmq.conf}]
            exec    |     | ports: [{name: http-management, containerPort: 15672}]
            httpGet |     | ports: [{containerPort: 15672, hostPort: 15672}, {name: extra, containerPort: 9000}]
            httpGet |     | env: [{name: RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS, value: '+S 2:2'}]
            httpGet |     | volumeMounts: [{name: v, mountPath: /etc/rabbitmq/definitions.json}]
            """)
    void anOverrideMayMoveTheManagementApi(String probe, String prefix, String container) {
        assertFound(podOverride("containers: [{name: rabbitmq, " + container + "}]"), probe, prefix);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            httpGet | /mq | additionalConfig | management.path_prefix = "/mq"
            exec    |     | additionalConfig | include /mine/*.conf
            exec    | /ui | advancedConfig   | [{rabbitmq_management, [{path_prefix, "/ui/"}]}].
            exec    |     | advancedConfig   | [{rabbitmq_management, [{tcp_config, [{port, 8080}]}]}].
            httpGet |     | advancedConfig   | []. % {rabbitmq_management, [{path_prefix, "/ui"}]}
            exec    | /ui | envConfig        | SERVER_ADDITIONAL_ERL_ARGS="-rabbitmq_management path_prefix \\"/ui\\""
            httpGet |     | envConfig        | A=b # -rabbitmq_management path_prefix "/ui"
            """)
    void soMayAFile(String probe, String prefix, String field, String text) {
        assertFound(Fixtures.config(field, text), probe, prefix);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            amqp | heartbeat = 5 | []
            5673 | listeners.tcp.default = 5673 | []
            5673 | listeners.tcp.1 = 0.0.0.0:5673 | []
            amqp | listeners.tcp.local = 127.0.0.1:5673 | []
            5672 | heartbeat = 5 | [{name: tcp-amqp, containerPort: 5672}]
            amqp | listeners.tcp.default = 5673 | [{name: old, containerPort: 5672}, {name: amqp, containerPort: 5673}]
            5671 | listeners.tcp = none\\nlisteners.ssl.default = 5671 | []
            """)
    void readinessIsProbedWhereClientsConnect(String port, String config, String ports) {
        ObjectNode spec = podOverride("containers: [{name: rabbitmq, ports: " + ports + "}]")
                .setAll(Fixtures.config("additionalConfig", config.translateEscapes()));

        assertThat(Json.text(broker(spec), "/readinessProbe/tcpSocket/port")).isEqualTo(port);
    }

    private static void assertFound(ObjectNode spec, String probe, String prefix) {
        assertThat(broker(spec).path("startupProbe").propertyNames()).contains(probe);
        assertThat(model(spec).managementPathPrefix()).isEqualTo(requireNonNullElse(prefix, ""));
    }

    private static JsonNode broker(ObjectNode spec) {
        return StatefulSetView.ofJson(
                        StatefulSets.of(model(spec), Optional.empty()).body())
                .broker();
    }
}
