package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

@OnApiServer
class DashboardIT {
    private static final Pattern METRIC = Pattern.compile("\\b(warrener|jvm)_\\w+");

    @Test
    void everyMetricThatTheDashboardNamesIsExported(TestNamespace namespace) {
        Set<String> named = METRIC.matcher(Manifests.read(Path.of("dashboards/warrener.json")))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
        assertThat(named).contains("warrener_reconciles_total");

        // A counter appears with its first count, so there must be work, and a request that the server refuses.
        namespace.kubelet();
        OperatorProcess operator = namespace.startOperator();
        namespace.apply("""
                apiVersion: rabbitmq.com/v1beta1
                kind: RabbitmqCluster
                metadata: {name: mq}
                spec:
                  replicas: 3
                  service: {type: NodePort, nodePorts: {amqp: 35672}}
                """);

        Wait.untilAsserted(() -> assertThat(operator.metrics().names()).containsAll(named));
    }
}
