package dev.warrener.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import dev.warrener.topology.kinds.TopologyKinds;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One test's topology resources, in a namespace of its own, and the broker that they are for. In specs and paths,
 * {@code $V} stands for a name that no other test uses.
 */
final class Scene implements AutoCloseable {
    static final String CLUSTER = "mq";

    final TestNamespace namespace;
    final TestNamespace home;
    final Brokers broker;
    final String vhost;
    private OperatorProcess operator;
    private String reference;

    /** @param home the cluster's namespace */
    Scene(TestNamespace namespace, TestNamespace home) {
        this.namespace = namespace;
        this.home = home;
        broker = home.brokers(CLUSTER);
        vhost = namespace.name();
        useCluster();
    }

    /** An operator that never sweeps after its first pass, so that whatever happens was woken. */
    OperatorProcess start() {
        return start("1h");
    }

    OperatorProcess start(String syncPeriod) {
        return operator().env("SYNC_PERIOD", syncPeriod).start();
    }

    OperatorProcess operator() {
        if (operator == null) {
            operator = home.name().equals(namespace.name())
                    ? namespace.operator()
                    : namespace.operator().alsoWatching(home);
            // Another test's transient queue on the shared broker would change the cluster's status under this one.
            operator.env("DISABLE_DEPRECATED_FEATURES_CHECK", "true");
        }
        return operator;
    }

    void useCluster() {
        use("name: %s, namespace: %s".formatted(CLUSTER, home.name()));
    }

    /** Later resources refer to a new connection Secret, with the broker's default user. */
    void useSecret(String name, String uri) {
        secret(name, Map.of("uri", uri, "username", broker.username(), "password", broker.password()));
        use("connectionSecret: {name: %s}".formatted(name));
    }

    void use(String fields) {
        reference = fields;
    }

    String directUri() {
        return "http://" + broker.address() + ":15672";
    }

    JsonNode apply(String kind, String name, String spec) {
        return namespace.apply(manifest(kind, name, spec));
    }

    ObjectNode manifest(String kind, String name, String spec) {
        return Manifests.parseOne(fill("""
                apiVersion: rabbitmq.com/%s
                kind: %s
                metadata: {name: %s}
                spec: {rabbitmqClusterReference: {%s}, %s}
                """.formatted(
                kind.equals("SuperStream") ? "v1alpha1" : "v1beta1", kind, name, reference, spec.replace('\n', ' '))));
    }

    /** Applies the resource and waits until it is Ready. */
    void declare(String kind, String name, String spec) {
        apply(kind, name, spec);
        awaitReady(kind, name);
    }

    /** The Vhost {@code home}, for {@code $V}. */
    void declareVhost() {
        declare("Vhost", "home", "name: $V");
    }

    void edit(String kind, String name, String spec) {
        namespace.patch(kind, name, fill("spec: {" + spec + "}"));
    }

    void secret(String name, Map<String, String> values) {
        ObjectNode secret = Manifests.parseOne("{apiVersion: v1, kind: Secret, metadata: {name: %s}}".formatted(name));
        ObjectNode data = secret.putObject("data");
        values.forEach((key, value) -> data.put(key, fill(value).getBytes(UTF_8)));
        namespace.apply(secret);
    }

    void awaitReady(String kind, String name) {
        namespace.awaitCondition(kind, name, "Ready", "True");
    }

    /** Waits until it is not Ready at its current generation, with these words in the message. */
    JsonNode awaitSaying(String kind, String name, String words) {
        return namespace.await(kind, name, "says: " + fill(words), found -> {
            JsonNode ready = TestNamespace.condition(found, "Ready");
            return found.at("/status/observedGeneration").equals(found.at("/metadata/generation"))
                    && ready.path("reason").asString("").equals("FailedCreateOrUpdate")
                    && ready.path("message").asString("").contains(fill(words));
        });
    }

    /** Waits until the condition {@code LinkRunning} has this reason, and returns the resource. */
    JsonNode awaitLink(String kind, String name, String reason) {
        return namespace.await(
                kind,
                name,
                "has a link that is " + reason,
                found -> TestNamespace.condition(found, "LinkRunning")
                        .path("reason")
                        .asString("")
                        .equals(reason));
    }

    void deleteAndAwait(String kind, String name) {
        namespace.delete(kind, name);
        namespace.awaitGone(kind, name);
    }

    /** The messages of the events with this reason. */
    List<String> events(String reason) {
        return namespace.list("Event").stream()
                .filter(event -> event.path("reason").asString("").equals(reason))
                .map(event -> event.path("message").asString())
                .toList();
    }

    /** All that the operator has told anybody. */
    String everythingSaid() {
        return operator.log()
                + namespace.list("Event")
                + resources()
                        .map(resource -> resource.path("status") + " " + resource.path("metadata"))
                        .toList();
    }

    /** Waits for two more sweeps to end, of which the second began after this call. */
    void awaitSweep() {
        double before = sweeps();
        Wait.until("a whole sweep has run", () -> sweeps() >= before + 2);
    }

    double sweeps() {
        return operator.metrics().sum("warrener_topology_sweeps_total");
    }

    double brokerWrites() {
        return operator.metrics().sum("warrener_topology_broker_requests_total", "type=write");
    }

    JsonNode get(String path) {
        return broker.management(fill(path));
    }

    void send(String method, String path, String yaml) {
        broker.management(
                method,
                fill(path),
                yaml.isEmpty() ? "" : Manifests.parseOne(fill(yaml)).toString());
    }

    /** One field of each row of a listing. */
    List<String> column(String path, String field) {
        return get(path).valueStream().map(row -> row.path(field).asString("")).toList();
    }

    List<String> names(String path) {
        return column(path, "name");
    }

    /** Publishes with confirms. */
    void publish(String inVhost, String exchange, String key, int count)
            throws IOException, TimeoutException, InterruptedException {
        try (Connection connection = connect(inVhost)) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            for (int number = 0; number < count; number++) {
                channel.basicPublish(exchange, key, null, new byte[] {(byte) number});
            }
            channel.waitForConfirmsOrDie(30_000);
        }
    }

    /** Takes every message from the queue, and says how many there were. */
    int drain(String inVhost, String queue) throws IOException, TimeoutException {
        try (Connection connection = connect(inVhost)) {
            Channel channel = connection.createChannel();
            int count = 0;
            while (channel.basicGet(queue, true) != null) {
                count++;
            }
            return count;
        }
    }

    Connection connect(String inVhost) throws IOException, TimeoutException {
        var factory = broker.connectionFactory();
        factory.setVirtualHost(fill(inVhost));
        return factory.newConnection();
    }

    /** Whether the user can open a connection to {@code $V}. */
    boolean canConnect(String username, String password) throws TimeoutException {
        var factory = broker.connectionFactory();
        factory.setVirtualHost(vhost);
        factory.setUsername(fill(username));
        factory.setPassword(password);
        try (Connection connection = factory.newConnection()) {
            return connection.isOpen();
        } catch (IOException refused) {
            return false;
        }
    }

    String fill(String text) {
        return text.replace("$V", vhost);
    }

    String describe() {
        return resources()
                .filter(resource -> !TestNamespace.condition(resource, "Ready")
                        .path("status")
                        .asString("")
                        .equals("True"))
                .limit(20)
                .map(resource -> "%s %s: %s\n"
                        .formatted(
                                resource.path("kind"),
                                resource.at("/metadata/name"),
                                TestNamespace.condition(resource, "Ready").path("message")))
                .collect(joining("", "", namespace.describe()));
    }

    Stream<JsonNode> resources() {
        return Stream.concat(TopologyKinds.ALL.stream().map(kind -> kind.kind().name()), Stream.of("SuperStream"))
                .flatMap(kind -> namespace.list(kind).stream());
    }

    @Override
    public void close() {
        if (operator != null) {
            operator.kill();
        }
        // With the operator gone, nobody would let the namespace go.
        resources().filter(resource -> resource.at("/metadata/finalizers").isArray()).toList().parallelStream()
                .forEach(resource -> namespace.patch(
                        resource.get("kind").asString(),
                        resource.at("/metadata/name").asString(),
                        "metadata: {finalizers: null}"));
        namespace.close();
    }
}
