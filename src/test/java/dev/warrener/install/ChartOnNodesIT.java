package dev.warrener.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.MessageProperties;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.Commands;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The chart's pods, from the image, and a real broker. */
@EndToEnd
@LongScenario
class ChartOnNodesIT {
    private static final String IMAGE = "--set=brokerDefaults.image.tag=" + Brokers.IMAGE.replaceFirst(".*:", "");

    @Test
    void aBrokerAndItsClientOutliveUpgradeRollbackAndUninstall(TestNamespace namespace) throws Exception {
        assumeTrue(
                System.getenv("WARRENER_IMAGE") != null, "needs the operator's image, which scripts/test --all loads");
        // The release holds the CRDs, as a real one does. They stay as the other tests need them.
        try (var install =
                new ConfinedInstall(namespace, Helm.concat(Helm.newest().takeOver(), IMAGE))) {
            namespace.apply("""
                    apiVersion: rabbitmq.com/v1beta1
                    kind: RabbitmqCluster
                    metadata: {name: mq}
                    spec: {delayStartSeconds: 0, resources: {requests: {cpu: 100m}, limits: {memory: 600Mi}}}
                    """);
            awaitRollout(install, 2);
            namespace.awaitReady("mq");
            declareQueue(namespace, "before");
            namespace.awaitCondition("Queue", "before", "Ready", "True");
            JsonNode pod = namespace.get("Pod", "mq-server-0").at("/metadata/uid");

            try (Connection connection = namespace.brokers("mq").connect()) {
                Channel channel = connection.createChannel();
                channel.basicPublish("", "before", MessageProperties.PERSISTENT_BASIC, "kept".getBytes(UTF_8));

                install.upgrade(
                        "--set=topology.enabled=false,replicas=1,hostNetwork=true,ports.metrics=28080,ports.health=28081");
                awaitRollout(install, 1);
                namespace.patch("RabbitmqCluster", "mq", "spec: {service: {labels: {seen: by-the-new-pod}}}");
                namespace.awaitReady("mq");
                declareQueue(namespace, "meanwhile");

                install.release().rollback(1);
                awaitRollout(install, 2);
                namespace.awaitCondition("Queue", "meanwhile", "Ready", "True");

                install.release().uninstall();
                Wait.until(
                        "the operator's pods are gone",
                        () -> install.home.list("Pod").isEmpty());

                assertThat(channel.basicGet("before", true).getBody())
                        .asString(UTF_8)
                        .isEqualTo("kept");
            }
            assertThat(namespace.get("Pod", "mq-server-0").at("/metadata/uid")).isEqualTo(pod);
            assertThat(namespace.get("RabbitmqCluster", "mq").get("metadata").has("deletionTimestamp"))
                    .isFalse();
            namespace
                    .list("Queue")
                    .forEach(queue -> namespace.patch(
                            "Queue", queue.at("/metadata/name").asString(), "metadata: {finalizers: null}"));
        }
    }

    private static void declareQueue(TestNamespace namespace, String name) {
        namespace.apply("""
                {apiVersion: rabbitmq.com/v1beta1, kind: Queue, metadata: {name: %1$s},
                 spec: {name: %1$s, durable: true, rabbitmqClusterReference: {name: mq}}}
                """.formatted(name));
    }

    private static void awaitRollout(ConfinedInstall install, int pods) {
        Commands.succeed(
                "kubectl",
                "rollout",
                "status",
                "deployment/warrener",
                "--namespace=" + install.home.name(),
                "--timeout=5m");
        Wait.until("the old pods are gone", () -> install.home.list("Pod").size() == pods);
    }
}
