package dev.warrener.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import tools.jackson.databind.JsonNode;

/** This release takes over from {@code b8baa24}: no restart, the same credentials, no lost message, and then no write. */
@EndToEnd
class ReleaseUpgradeIT {
    private static final String RELEASED_JAR = "WARRENER_RELEASED_JAR";

    /** The objects' hashes cover the name of their namespace, so they are recorded and restored under one name. */
    private static final String RECORDED_NAMESPACE = "released";

    private static final Path RECORDING = Path.of("src/test/resources/dev/warrener/topology/second-release.json");
    private static final String PLUGINS =
            "rabbitmq: {additionalPlugins: [rabbitmq_shovel_management, rabbitmq_federation_management, rabbitmq_stream]}";
    private static final int MESSAGES = 200;

    @Test
    @LongScenario
    @EnabledIfEnvironmentVariable(named = RELEASED_JAR, matches = ".+")
    void fromTheRunningJar() throws Exception {
        TestNamespace namespace = TestNamespace.create("upgrade");
        try (Scene scene = new Scene(namespace, namespace)) {
            runTheRelease(scene, 3);
            upgrade(scene);
        }
    }

    @Test
    void fromTheObjectsThatItWrote() throws Exception {
        TestNamespace namespace = TestNamespace.named(RECORDED_NAMESPACE);
        try (Scene scene = new Scene(namespace, namespace)) {
            StoredObjects.restore(RECORDING, scene);
            upgrade(scene);
        }
    }

    /** Makes the file that the quick test reads. A file that is committed is never made again. */
    @Test
    @EnabledIfEnvironmentVariable(named = "RECORD_RELEASE", matches = ".+")
    void recordWhatTheReleaseWrites() throws Exception {
        TestNamespace namespace = TestNamespace.named(RECORDED_NAMESPACE);
        try (Scene scene = new Scene(namespace, namespace)) {
            runTheRelease(scene, 1);
            StoredObjects.record(scene, Path.of(System.getenv("RECORD_RELEASE")));
        }
    }

    private static void runTheRelease(Scene scene, int replicas) {
        scene.operator().jar(System.getenv(RELEASED_JAR));
        scene.start();
        scene.namespace.apply(SharedBroker.cluster(replicas, PLUGINS));
        scene.namespace.awaitReady(Scene.CLUSTER);
        scene.secret("login", Map.of("username", "imported", "password", "not-a-secret"));
        scene.secret("uris", Map.of("uri", "amqp:///$V", "srcUri", "amqp:///$V", "destUri", "amqp:///$V"));

        scene.declareVhost();
        scene.declare("User", "generated", "tags: [monitoring]");
        scene.declare("User", "imported", "importCredentialsSecret: {name: login}");
        scene.declare(
                "Permission", "generated", "vhost: $V, userReference: {name: generated}, permissions: {read: '.*'}");
        scene.declare("Permission", "imported", "vhost: $V, user: imported, permissions: {read: '.*'}");
        scene.declare("Exchange", "events", "vhost: $V, name: events, type: topic, durable: true");
        scene.declare(
                "TopicPermission", "events", "vhost: $V, user: imported, permissions: {exchange: events, read: a}");
        scene.declare("Queue", "orders", "vhost: $V, name: orders, type: quorum, durable: true");
        scene.declare("Queue", "spare", "vhost: $V, name: spare, durable: true");
        scene.declare(
                "Binding",
                "orders",
                "vhost: $V, source: events, destination: orders, destinationType: queue, routingKey: 'order.#'");
        scene.declare("Policy", "length", "vhost: $V, name: length, pattern: spare, definition: {max-length: 5}");
        scene.declare(
                "OperatorPolicy", "length", "vhost: $V, name: length, pattern: spare, definition: {max-length: 9}");
        scene.declare("Federation", "upstream", "vhost: $V, name: upstream, uriSecret: {name: uris}, messageTTL: 5");
        scene.declare(
                "Shovel", "mover", "vhost: $V, name: mover, uriSecret: {name: uris}, srcQueue: from, destQueue: to");
        scene.declare("SuperStream", "clicks", "vhost: $V, name: clicks, partitions: 1");
        scene.operator().awaitQuiet();
        scene.operator().stop();
    }

    private static void upgrade(Scene scene) throws Exception {
        scene.publish("$V", "events", "order.paid", MESSAGES);
        List<String> pods = podsAndRestarts(scene);
        List<JsonNode> secrets = secretValues(scene);
        JsonNode definitions = scene.get("definitions");

        scene.operator().jar(OperatorProcess.JAR);
        scene.start("2s");
        awaitSettled(scene);
        assertThat(scene.brokerWrites()).isZero();

        AuditLog.Mark afterTheUpgrade = scene.namespace.auditLog().mark();
        scene.operator().restart();
        awaitSettled(scene);
        assertThat(afterTheUpgrade.writes()).isEmpty();
        assertThat(scene.brokerWrites()).isZero();

        assertThat(podsAndRestarts(scene)).isEqualTo(pods);
        assertThat(TestNamespace.condition(scene.namespace.get("RabbitmqCluster", Scene.CLUSTER), "RestartPending")
                        .path("status")
                        .asString())
                .isEqualTo("False");
        assertThat(secretValues(scene)).isEqualTo(secrets);
        assertThat(scene.get("definitions")).isEqualTo(definitions);
        assertThat(scene.canConnect("imported", "not-a-secret")).isTrue();
        assertThat(scene.canConnect(
                        scene.namespace.secretValue("generated-user-credentials", "username"),
                        scene.namespace.secretValue("generated-user-credentials", "password")))
                .isTrue();
        assertThat(scene.drain("$V", "orders")).isEqualTo(MESSAGES);

        // What the release declared is still known to be the resource's own.
        scene.deleteAndAwait("Queue", "spare");
        assertThat(scene.names("queues/$V")).contains("orders").doesNotContain("spare");
    }

    private static void awaitSettled(Scene scene) {
        scene.namespace.awaitCondition(Scene.CLUSTER, "BrokersHealthy", "True");
        scene.awaitSweep();
        scene.namespace.awaitReady(Scene.CLUSTER);
        Wait.until(
                "every resource is Ready",
                () -> scene.resources()
                        .allMatch(resource -> TestNamespace.condition(resource, "Ready")
                                .path("status")
                                .asString("")
                                .equals("True")));
        scene.operator().awaitQuiet();
    }

    private static List<String> podsAndRestarts(Scene scene) {
        return scene.namespace.list("Pod").stream()
                .map(pod -> pod.at("/metadata/uid") + " " + pod.at("/status/containerStatuses/0/restartCount"))
                .toList();
    }

    private static List<JsonNode> secretValues(Scene scene) {
        return scene.namespace.list("Secret").stream()
                .map(secret -> secret.path("data"))
                .toList();
    }
}
