package dev.warrener.topology;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@EndToEnd
@ExtendWith(SharedBroker.class)
class DeletionIT {
    @Test
    void aGuardedQueueAndItsVhostWaitUntilItDrains(Scene scene) throws Exception {
        scene.start();
        scene.declareVhost();
        scene.declare("Queue", "refunds", "vhost: $V, name: refunds, type: quorum, durable: true, deleteIfEmpty: true");

        scene.publish("$V", "", "refunds", 3);
        scene.namespace.delete("Vhost", "home");
        scene.namespace.delete("Queue", "refunds");

        scene.awaitSaying("Queue", "refunds", "is not empty");
        scene.awaitSaying("Vhost", "home", "(Queue $V/refunds) is not empty");
        assertThat(scene.drain("$V", "refunds")).isEqualTo(3);
        scene.namespace.awaitGone("Queue", "refunds");
        scene.namespace.awaitGone("Vhost", "home");
        assertThat(scene.names("vhosts")).doesNotContain(scene.vhost);
    }

    /** The broker would delete a stream whatever the guard says, and a classic queue with unacknowledged messages. */
    @Test
    void guardsHoldForEveryTypeOfQueue(Scene scene) throws Exception {
        scene.start();
        scene.declare("Vhost", "home", "name: $V, defaultQueueType: quorum");
        scene.declare("Queue", "stream", "vhost: $V, name: stream, type: stream, deleteIfEmpty: true");
        scene.declare("Queue", "unacked", "vhost: $V, name: unacked, type: classic, deleteIfEmpty: true");
        scene.declare("Queue", "used", "vhost: $V, name: used, deleteIfUnused: true");
        scene.declare(
                "Queue",
                "single",
                "vhost: $V, name: single, deleteIfEmpty: true, arguments: {x-single-active-consumer: true}");
        scene.declare("Queue", "vanished", "vhost: $V, name: vanished, deleteIfEmpty: true");
        scene.publish("$V", "", "stream", 1);
        scene.publish("$V", "", "unacked", 1);
        scene.send("DELETE", "queues/$V/vanished", "");

        try (Connection connection = scene.connect("$V")) {
            Channel channel = connection.createChannel();
            channel.basicConsume("used", (tag, message) -> {}, tag -> {});
            long delivery = channel.basicGet("unacked", false).getEnvelope().getDeliveryTag();
            Stream.of("stream", "unacked", "used", "single", "vanished")
                    .forEach(name -> scene.namespace.delete("Queue", name));

            scene.namespace.awaitGone("Queue", "vanished");
            scene.awaitSaying("Queue", "stream", "is not empty");
            scene.awaitSaying("Queue", "unacked", "is not empty");
            scene.awaitSaying("Queue", "used", "has consumers");
            channel.basicAck(delivery, false);
        }

        Stream.of("unacked", "used", "single").forEach(name -> scene.namespace.awaitGone("Queue", name));
        assertThat(scene.names("queues/$V")).containsExactly("stream");
        scene.edit("Queue", "stream", "deleteIfEmpty: false");
        scene.namespace.awaitGone("Queue", "stream");
        assertThat(scene.names("queues/$V")).isEmpty();
    }

    @Test
    void aMessageThatTheCountsDoNotShowYetIsNotLost(Scene scene) throws Exception {
        try (var proxy = new BrokerProxy(scene.directUri())) {
            scene.start();
            scene.useSecret("broker", proxy.uri());
            scene.declareVhost();
            scene.declare("Queue", "late", "vhost: $V, name: late, type: quorum, deleteIfEmpty: true");
            proxy.spoil(
                    "GET /api/queues/.*/late", BrokerProxy.Fault.json(200, "{\"type\": \"quorum\", \"messages\": 0}"));
            scene.publish("$V", "", "late", 1);

            scene.namespace.delete("Queue", "late");

            scene.awaitSaying("Queue", "late", "is not empty");
            assertThat(scene.drain("$V", "late")).isEqualTo(1);
        }
    }

    @Test
    void aRetainedQueueOutlivesItsResourceAndItsVhost(Scene scene) throws Exception {
        OperatorProcess operator = scene.start();
        scene.declareVhost();
        scene.declare("Queue", "ledger", "vhost: $V, name: ledger, deletionPolicy: retain");
        scene.declare("Vhost", "other", "name: $V-other");
        scene.send("PUT", "queues/$V-other/unclaimed", "{durable: true}");
        scene.publish("$V-other", "", "unclaimed", 1);
        scene.publish("$V", "", "ledger", 2);
        scene.deleteAndAwait("Queue", "ledger");
        operator.restart();

        scene.namespace.delete("Vhost", "home");
        scene.deleteAndAwait("Vhost", "other");

        scene.awaitSaying("Vhost", "home", "queue \"ledger\" in vhost \"$V\" is not empty");
        assertThat(scene.drain("$V", "ledger")).isEqualTo(2);
        scene.namespace.awaitGone("Vhost", "home");
        assertThat(scene.names("vhosts")).contains(scene.vhost).doesNotContain(scene.fill("$V-other"));
        Wait.untilAsserted(() -> assertThat(scene.events("LeftInBroker"))
                .singleElement()
                .asString()
                .contains("\"ledger\"", "which is retained"));

        // A new resource knows nothing of what was retained, and so spares every queue that holds messages.
        scene.declareVhost();
        scene.publish("$V", "", "ledger", 1);
        scene.namespace.delete("Vhost", "home");
        scene.awaitSaying("Vhost", "home", "queue \"ledger\" in vhost \"$V\" is not empty");
        Wait.untilAsserted(() -> assertThat(scene.events("Adopted")).hasSize(1));
    }

    @Test
    void aDeletionWaitsForAnUnreachableBrokerButNotForLostAccess(Scene scene) throws Exception {
        try (var proxy = new BrokerProxy(scene.directUri());
                var lender = TestNamespace.create("lender")) {
            scene.operator().alsoWatching(lender);
            scene.start();
            scene.declareVhost();
            scene.useSecret("own", proxy.uri());
            Stream.of("waits", "retained", "no-secret")
                    .forEach(name -> scene.declare("Queue", name, "vhost: $V, name: " + name));
            new Scene(lender, scene.home).useSecret("lent", proxy.uri());
            scene.use("namespace: %s, connectionSecret: {name: lent}".formatted(lender.name()));
            scene.apply("Queue", "withdrawn", "vhost: $V, name: withdrawn");
            scene.awaitSaying("Queue", "withdrawn", "does not list namespace $V");
            String allow = "metadata: {annotations: {rabbitmq.com/topology-allowed-namespaces: '%s'}}";
            lender.patch("Secret", "lent", allow.formatted("elsewhere, " + scene.namespace.name()));
            scene.awaitReady("Queue", "withdrawn");

            lender.patch("Secret", "lent", allow.formatted("elsewhere"));
            scene.deleteAndAwait("Queue", "withdrawn");

            proxy.spoil(".*", new BrokerProxy.Fault(503, "text/plain", "down"));
            Stream.of("waits", "retained").forEach(name -> scene.namespace.delete("Queue", name));
            Stream.of("waits", "retained")
                    .forEach(name -> scene.awaitSaying("Queue", name, "deletion waits: cannot list"));
            scene.edit("Queue", "retained", "deletionPolicy: retain");
            scene.namespace.awaitGone("Queue", "retained");
            proxy.heal();
            scene.namespace.awaitGone("Queue", "waits");

            scene.namespace.delete("Secret", "own");
            scene.deleteAndAwait("Queue", "no-secret");

            assertThat(scene.names("queues/$V")).containsOnly("withdrawn", "retained", "no-secret");
            Wait.untilAsserted(() -> assertThat(scene.events("LeftInBroker")).hasSize(2));
        }
    }

    @Test
    void aShovelGoesAfterItsSecret(Scene scene) {
        scene.start();
        scene.declareVhost();
        scene.secret("uris", Map.of("srcUri", "amqp:///$V", "destUri", "amqp:///$V"));
        scene.declare("Shovel", "s", "vhost: $V, name: s, uriSecret: {name: uris}, srcQueue: a, destQueue: b");
        scene.declare("Exchange", "built-in", "vhost: $V, name: amq.topic, type: topic, durable: true");
        scene.namespace.delete("Secret", "uris");
        scene.awaitSaying("Shovel", "s", "waiting for Secret uris");

        scene.deleteAndAwait("Shovel", "s");
        scene.deleteAndAwait("Exchange", "built-in");

        assertThat(scene.get("parameters/shovel/$V")).isEmpty();
    }
}
