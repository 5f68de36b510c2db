package dev.warrener.topology;

import static dev.warrener.topology.Legacy.SCHEMA_PARAMETER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import tools.jackson.databind.JsonNode;

@EndToEnd
@ExtendWith(SharedBroker.class)
class KindsIT {

    /**
     * @param shows where in the broker's answer at {@code path} the object can be seen
     * @param edit null for a kind that has nothing in the broker to edit
     */
    private record Sample(
            String kind, String spec, String path, String shows, String atFirst, String edit, String afterEdit) {}

    /** In the order of their dependencies. Only the commercial broker acts on a SchemaReplication: we see its parameter. */
    private static final List<Sample> SAMPLES = List.of(
            new Sample(
                    "Vhost",
                    "name: $V, tags: [a], defaultQueueType: quorum, limits: {queues: 50}",
                    "vhost-limits/$V",
                    "/0/value",
                    "{\"max-queues\":50}",
                    "limits: {queues: null, connections: 9}",
                    "{\"max-connections\":9}"),
            new Sample(
                    "User",
                    "importCredentialsSecret: {name: login}, tags: [monitoring], limits: {channels: 5}",
                    "users/$V",
                    "/limits",
                    "{\"max-channels\":5}",
                    "limits: {channels: 6}",
                    "{\"max-channels\":6}"),
            new Sample(
                    "Permission",
                    "vhost: $V, user: $V, permissions: {read: a}",
                    "permissions/$V/$V",
                    "/read",
                    "\"a\"",
                    "permissions: {read: b}",
                    "\"b\""),
            new Sample(
                    "TopicPermission",
                    "vhost: $V, user: $V, permissions: {exchange: e, write: a}",
                    "topic-permissions/$V/$V",
                    "/0/write",
                    "\"a\"",
                    "permissions: {write: b}",
                    "\"b\""),
            new Sample(
                    "Exchange",
                    "vhost: $V, name: e, type: topic, durable: true, arguments: {alternate-exchange: f}",
                    "exchanges/$V/e",
                    "/type",
                    "\"topic\"",
                    null,
                    "\"topic\""),
            new Sample(
                    "Queue",
                    "vhost: $V, name: q, arguments: {x-message-ttl: 5000000000, x-note: {a: [1, 2.5]}}",
                    "queues/$V/q",
                    "/arguments/x-message-ttl",
                    "5000000000",
                    null,
                    "5000000000"),
            new Sample(
                    "Binding",
                    "vhost: $V, source: e, destination: q, destinationType: queue, routingKey: 'a.#', arguments: {n: 1}",
                    "bindings/$V/e/e/q/q",
                    "/0/arguments",
                    "{\"n\":1}",
                    "arguments: {n: 2}",
                    "{\"n\":2}"),
            new Sample(
                    "Policy",
                    "vhost: $V, name: p, pattern: x, definition: {max-length: 5}",
                    "policies/$V/p",
                    "/priority",
                    "0",
                    "priority: 3",
                    "3"),
            new Sample(
                    "OperatorPolicy",
                    "vhost: $V, name: o, pattern: x, definition: {max-length: 5}",
                    "operator-policies/$V/o",
                    "/definition",
                    "{\"max-length\":5}",
                    "definition: {max-length: 6}",
                    "{\"max-length\":6}"),
            new Sample(
                    "Federation",
                    "vhost: $V, name: f, uriSecret: {name: uris}, messageTTL: 5, prefetch-count: 7, ackMode: no-ack",
                    "parameters/federation-upstream/$V/f",
                    "/value/message-ttl",
                    "5",
                    "messageTTL: 9",
                    "9"),
            new Sample(
                    "Shovel",
                    "vhost: $V, name: s, uriSecret: {name: uris}, srcQueue: in, destQueue: out, srcConsumerArgs: {x-priority: 1}",
                    "parameters/shovel/$V/s",
                    "/value/dest-queue",
                    "\"out\"",
                    "destQueue: away",
                    "\"away\""),
            new Sample(
                    "SchemaReplication",
                    "upstreamSecret: {name: login}, endpoints: 'a:5672, b:5672'",
                    SCHEMA_PARAMETER,
                    "/value/endpoints",
                    "[\"a:5672\",\"b:5672\"]",
                    "endpoints: 'c:5672'",
                    "[\"c:5672\"]"));

    @Test
    @ResourceLock(SCHEMA_PARAMETER)
    void everyKindIsCreatedUpdatedRepairedAndDeleted(Scene scene) {
        OperatorProcess operator = scene.start("1s");
        scene.secret("login", Map.of("username", "$V", "password", "first-secret"));
        scene.secret("uris", Map.of("uri", "amqp:///$V", "srcUri", "amqp:///$V", "destUri", "amqp:///$V"));
        SAMPLES.forEach(sample -> scene.apply(sample.kind(), "it", sample.spec()));
        SAMPLES.forEach(sample -> assertShows(scene, sample, sample.atFirst()));
        assertThat(scene.get("queues/$V/q").path("type").asString()).isEqualTo("quorum");

        SAMPLES.stream()
                .filter(sample -> sample.edit() != null)
                .forEach(sample -> scene.edit(sample.kind(), "it", sample.edit()));
        SAMPLES.forEach(sample -> assertShows(scene, sample, sample.afterEdit()));
        assertThat(scene.events("DriftRepaired")).isEmpty();

        operator.stop();
        // The shovel goes first, or it may declare a quorum queue while the vhost goes, which the broker never gets
        // over.
        Stream.of("parameters/shovel/$V/s", "vhosts/$V", "users/$V", SCHEMA_PARAMETER)
                .forEach(path -> scene.send("DELETE", path, ""));
        operator.start();
        scene.awaitSweep();
        SAMPLES.forEach(sample -> assertShows(scene, sample, sample.afterEdit()));
        Wait.untilAsserted(() -> assertThat(scene.events("DriftRepaired"))
                .hasSameSizeAs(SAMPLES)
                .allMatch(message -> message.endsWith("it was missing")));

        AuditLog.Mark mark = scene.namespace.auditLog().mark();
        operator.restart();
        scene.awaitSweep();
        assertThat(scene.brokerWrites()).isZero();
        assertThat(mark.writes()).isEmpty();

        for (int index = SAMPLES.size() - 1; index >= 0; index--) {
            Sample sample = SAMPLES.get(index);
            scene.deleteAndAwait(sample.kind(), "it");
            if (sample.kind().equals("Binding")) {
                assertThat(scene.get(sample.path())).isEmpty();
            } else {
                assertThatThrownBy(() -> scene.get(sample.path())).hasMessageContaining("Not Found");
            }
        }
        assertThat(scene.everythingSaid()).doesNotContain("first-secret", "ERROR");
    }

    @Test
    void aShovelAndAFederationLinkMoveMessages(Scene scene) throws Exception {
        scene.start();
        scene.secret(
                "uris",
                Map.of("uri", " amqp:///$V-up,\n", "srcUri", "amqp:///$V\n", "destUri", "amqp:///$V , amqp:///$V\r\n"));
        scene.apply("Vhost", "down", "name: $V");
        scene.apply("Vhost", "up", "name: $V-up");
        scene.apply("Exchange", "up", "vhost: $V-up, name: news, type: fanout, durable: true");
        scene.apply("Exchange", "down", "vhost: $V, name: news, type: fanout, durable: true");
        scene.apply("Queue", "inbox", "vhost: $V, name: inbox");
        scene.declare("Queue", "archive", "vhost: $V, name: archive");
        scene.declare("Binding", "inbox", "vhost: $V, source: news, destination: inbox, destinationType: queue");
        scene.declare(
                "Federation", "origin", "vhost: $V, name: origin, uriSecret: {name: uris}, expires: 0, messageTTL: 0");
        scene.awaitLink("Federation", "origin", "NoLink");
        scene.declare(
                "Policy",
                "federate",
                "vhost: $V, name: federate, pattern: ^news$, applyTo: exchanges, definition: {federation-upstream: origin}");
        scene.declare(
                "Shovel",
                "file",
                "vhost: $V, name: file, uriSecret: {name: uris}, srcQueue: inbox, destQueue: archive");
        Wait.until(
                "the link is bound upstream",
                () -> !scene.get("exchanges/$V-up/news/bindings/source").isEmpty());

        scene.publish("$V-up", "news", "", 3);

        var arrived = new AtomicInteger();
        Wait.until(
                "all have crossed the link and the shovel", () -> arrived.addAndGet(scene.drain("$V", "archive")) == 3);
        assertThat(scene.get("parameters/federation-upstream/$V/origin")
                        .path("value")
                        .propertyNames())
                .containsOnly("uri");
        scene.awaitLink("Shovel", "file", "Running");

        String refused = "amqp://nobody:hush@localhost/$V";
        scene.secret("uris", Map.of("uri", refused, "srcUri", refused, "destUri", "amqp:///$V"));
        scene.awaitSaying("Shovel", "file", "the shovel is down");
        scene.awaitSaying("Federation", "origin", "the link of exchange \"news\" is down: {auth_failure");
        assertThat(scene.everythingSaid()).doesNotContain("hush");

        scene.secret(
                "uris", Map.of("uri", "amqp:///$V-up?heartbeat=9", "srcUri", "amqp:///$V", "destUri", "amqp:///$V"));
        Wait.until(
                "the changed Secret is followed",
                () -> scene.get("parameters/federation-upstream/$V/origin")
                        .toString()
                        .contains("heartbeat=9"));
        scene.awaitLink("Shovel", "file", "Running");
        scene.awaitLink("Federation", "origin", "Running");
    }

    @Test
    void aSuperStreamIsMadeGrownRepairedAndDeleted(Scene scene) {
        scene.start("1s");
        scene.useSecret("broker", scene.directUri());
        scene.apply(
                "SuperStream", "stream", "vhost: $V, name: orders, partitions: 2, routingKeys: [eu, 'not a label']");
        scene.awaitSaying("SuperStream", "stream", "waiting for Exchange stream-exchange: waiting for vhost");
        scene.declareVhost();
        scene.awaitReady("SuperStream", "stream");
        assertThat(scene.names("queues/$V")).containsOnly("orders-eu", "orders-not a label");

        scene.edit("SuperStream", "stream", "partitions: 3, routingKeys: [eu, 'not a label', us]");
        scene.awaitReady("SuperStream", "stream");
        assertThat(scene.get("bindings/$V/e/orders/q/orders-us")
                        .at("/0/arguments/x-stream-partition-order")
                        .asInt())
                .isEqualTo(2);
        assertThat(scene.namespace.get("SuperStream", "stream").at("/status/partitions"))
                .hasSize(3);

        scene.send("DELETE", "queues/$V/orders-eu", "");
        scene.namespace.delete("Binding", "stream-binding-2");
        scene.awaitSweep();
        Wait.until(
                "all three are bound again",
                () -> scene.get("exchanges/$V/orders/bindings/source").size() == 3);

        scene.declare("SuperStream", "kept", "vhost: $V, name: kept, partitions: 1");
        Stream.of("retain", "delete").forEach(policy -> {
            scene.edit("SuperStream", "stream", "deletionPolicy: " + policy);
            scene.awaitReady("SuperStream", "stream");
            assertThat(scene.namespace
                            .get("Queue", "stream-partition-2")
                            .at("/spec/deletionPolicy")
                            .asString())
                    .isEqualTo(policy);
        });
        scene.operator().stop();
        scene.edit("SuperStream", "kept", "deletionPolicy: retain");
        scene.namespace.delete("SuperStream", "kept");
        scene.namespace.delete("SuperStream", "stream");
        scene.operator().start();
        Wait.until(
                "the parts are gone",
                () -> scene.namespace.list("Queue").isEmpty()
                        && scene.namespace.list("Exchange").isEmpty());
        assertThat(scene.names("queues/$V")).containsOnly("kept-0");
        assertThat(scene.names("exchanges/$V")).contains("kept").doesNotContain("orders");
    }

    @Test
    void namesAreNeverReadAsPartsOfAUrl(Scene scene) {
        scene.start("1s");
        List<String> names = List.of("a/b", "a%2Fb", "a+b", "a b", "a#b?c=d", "../x", "заказы 注文", "null", "~");
        scene.declare("Vhost", "odd", "name: '$V/ +%#?é'");
        String vhost = "$V%2F%20%2B%25%23%3F%C3%A9";
        for (int index = 0; index < names.size(); index++) {
            scene.apply("Queue", "q" + index, "vhost: '$V/ +%#?é', name: '" + names.get(index) + "'");
            scene.apply(
                    "Binding",
                    "b" + index,
                    "vhost: '$V/ +%#?é', source: amq.topic, destinationType: queue, destination: 'N', routingKey: 'N'"
                            .replace("N", names.get(index)));
        }
        scene.declare(
                "Binding",
                "dots",
                "vhost: '$V/ +%#?é', source: amq.topic, destinationType: queue, destination: a/b, routingKey: '..'");
        scene.apply("Queue", "dots", "vhost: '$V/ +%#?é', name: '..'");
        scene.apply("Queue", "newline", "vhost: '$V/ +%#?é', name: \"a\\nb\"");
        scene.awaitSaying("Queue", "dots", "cannot be part of a URL");
        scene.awaitSaying("Queue", "newline", "line break");
        IntStream.range(0, names.size()).forEach(index -> scene.awaitReady("Binding", "b" + index));
        scene.awaitSweep();

        assertThat(scene.names("queues/" + vhost)).containsExactlyInAnyOrderElementsOf(names);
        assertThat(scene.events("DriftRepaired")).isEmpty();

        scene.deleteAndAwait("Binding", "dots");
        IntStream.range(0, names.size()).forEach(index -> scene.deleteAndAwait("Binding", "b" + index));
        assertThat(scene.get("exchanges/" + vhost + "/amq.topic/bindings/source"))
                .isEmpty();
        scene.deleteAndAwait("Queue", "q1");
        assertThat(scene.names("queues/" + vhost)).hasSize(names.size() - 1).doesNotContain("a%2Fb");
    }

    @Test
    void aRefusalGivesTheBrokersReasonAndNoSecret(Scene scene) throws Exception {
        scene.start("1s");
        scene.declareVhost();
        scene.send("PUT", "queues/$V/theirs", "{durable: true, arguments: {x-max-length: 5}}");
        scene.publish("$V", "", "theirs", 1);
        scene.secret("uris", Map.of("srcUri", "amqp://me:hush@hush@host:hush/v", "destUri", "amqp://"));
        scene.apply("Queue", "misfit", "vhost: $V, name: theirs, arguments: {x-max-length: 6}");
        scene.apply("Policy", "old", "vhost: $V, name: old, pattern: x, definition: {no-such-key: all}");
        scene.apply("Shovel", "typo", "vhost: $V, name: typo, uriSecret: {name: uris}, srcQueue: a, destQueue: b");

        scene.apply("Queue", "misspelt", "vhost: $V, name: one, type: qourum");
        scene.apply("Queue", "quoted", "vhost: $V, name: two, type: quorum, arguments: {x-message-ttl: '60000'}");
        scene.use("name: qm");
        scene.apply("Queue", "elsewhere", "vhost: $V, name: three");

        scene.awaitSaying("Queue", "misspelt", "qourum");
        scene.awaitSaying("Queue", "quoted", "x-message-ttl");
        scene.awaitSaying("Queue", "elsewhere", "qm, which does not exist");
        JsonNode misfit = scene.awaitSaying("Queue", "misfit", "inequivalent arg 'x-max-length'");
        assertThat(TestNamespace.condition(misfit, "Stalled").path("reason").asString())
                .isEqualTo("BrokerRefused");
        scene.awaitSaying("Policy", "old", "no-such-key");
        scene.awaitSaying("Shovel", "typo", "is not valid");
        double writes = scene.brokerWrites();
        scene.awaitSweep();
        assertThat(scene.brokerWrites())
                .as("a refusal is not asked for again at once")
                .isEqualTo(writes);
        assertThat(scene.everythingSaid()).doesNotContain("hush");

        scene.edit("Policy", "old", "definition: {no-such-key: null, max-length: 9}");
        scene.awaitReady("Policy", "old");
        scene.edit("Queue", "misspelt", "name: first, type: quorum");
        scene.edit("Queue", "quoted", "arguments: {x-message-ttl: 60000}");
        scene.edit(
                "Queue",
                "elsewhere",
                "rabbitmqClusterReference: {name: mq, namespace: %s}".formatted(scene.home.name()));
        Stream.of("misspelt", "quoted", "elsewhere").forEach(name -> scene.awaitReady("Queue", name));
        assertThat(scene.names("queues/$V")).containsOnly("theirs", "first", "two", "three");
        scene.deleteAndAwait("Queue", "misfit");
        assertThat(scene.drain("$V", "theirs"))
                .as("a queue that never fitted is not ours to delete")
                .isEqualTo(1);
    }

    private static void assertShows(Scene scene, Sample sample, String expected) {
        scene.awaitReady(sample.kind(), "it");
        assertThat(scene.get(sample.path()).at(sample.shows()))
                .as(sample.kind())
                .hasToString(expected);
    }
}
