package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import dev.warrener.kube.Json;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.TestNamespace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The brokers' alert rules on a real broker's metrics, scraped at the paths and ports that the chart names. */
@EndToEnd
class BrokerAlertsIT {

    @Test
    void eachRuleMatchesWhatABrokerReports(TestNamespace namespace, @TempDir Path folder) throws Exception {
        namespace.startOperator();
        namespace.apply("""
                apiVersion: rabbitmq.com/v1beta1
                kind: RabbitmqCluster
                metadata: {name: mq}
                spec:
                  delayStartSeconds: 0
                  resources: {requests: {cpu: 50m, memory: 512Mi}, limits: {memory: 512Mi}}
                """);
        namespace.awaitReady("mq");
        Brokers brokers = namespace.brokers("mq");
        try (Prometheus prometheus = new Prometheus(folder, scrapes(namespace))) {
            Connection connection = brokers.connect();
            Channel channel = connection.createChannel();
            for (String type : List.of("classic", "quorum", "stream")) {
                channel.queueDeclare(type, true, false, false, Map.of("x-queue-type", type));
                channel.basicPublish("", type, null, new byte[1]);
            }
            channel.queueDeclare("empty", true, false, false, Map.of());
            prometheus.await("count(rabbitmq_detailed_queue_messages_ready > 0) == 3");

            assertThat(prometheus.now(expression("RabbitmqQueueNotConsumed")))
                    .extracting(series -> series.label("queue"))
                    .containsExactlyInAnyOrder("classic", "quorum");
            assertThat(List.of("RabbitmqMemoryAlarm", "RabbitmqDiskAlarm", "RabbitmqNotScraped"))
                    .allMatch(alert -> prometheus.now(expression(alert)).isEmpty());
            prometheus.await("rabbitmq_disk_space_available_bytes > rabbitmq_disk_space_available_limit_bytes");

            brokers.exec(0, "rabbitmqctl", "set_vm_memory_high_watermark", "absolute", "1");
            prometheus.await(expression("RabbitmqMemoryAlarm"));
            brokers.exec(0, "rabbitmqctl", "set_disk_free_limit", "1000000GB");
            prometheus.await(expression("RabbitmqDiskAlarm"));
            connection.abort(1000);
            brokers.exec(0, "rabbitmqctl", "stop_app");
            prometheus.await(expression("RabbitmqNotScraped"));
        }
    }

    private static String expression(String alert) {
        return AlertRule.named(alert).expression();
    }

    /** What the Prometheus operator would make of the ServiceMonitor, for this one Service. */
    private static List<ObjectNode> scrapes(TestNamespace namespace) {
        String monitor = Helm.newest()
                .run(
                        "template",
                        Helm.CHART,
                        "--set=brokerMonitor.enabled=true",
                        "--show-only=templates/broker-monitoring.yaml");
        JsonNode spec = Manifests.parseOne(monitor).get("spec");
        JsonNode service = namespace.get("Service", "mq");
        assertThat(service.at("/metadata/labels").properties())
                .containsAll(spec.at("/selector/matchLabels").properties());

        List<ObjectNode> scrapes = new ArrayList<>();
        for (JsonNode endpoint : spec.get("endpoints")) {
            Json.named(service.at("/spec/ports"), endpoint.get("port").asString())
                    .ifPresent(port -> {
                        ObjectNode scrape = Manifests.parseOne(
                                "static_configs: [{targets: ['%s:%s'], labels: {namespace: n, rabbitmq: mq, pod: p}}]"
                                        .formatted(service.at("/spec/clusterIP").asString(), port.get("port")));
                        scrape.set("job_name", endpoint.at("/relabelings/0/replacement"));
                        scrape.put("metrics_path", endpoint.path("path").asString("/metrics"));
                        endpoint.optional("params").ifPresent(parameters -> scrape.set("params", parameters));
                        scrapes.add(scrape);
                    });
        }
        return scrapes;
    }
}
