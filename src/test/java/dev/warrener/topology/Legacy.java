package dev.warrener.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Resources and broker objects as the Messaging Topology Operator leaves them: its finalizers, statuses, owners and
 * Secrets, and in the broker the bodies that its client sends.
 */
final class Legacy {
    static final String SCHEMA_PARAMETER = "global-parameters/schema_definition_sync_upstream";

    /** What the operator stores when all has gone well. */
    static final String READY =
            "observedGeneration: 1, conditions: [" + condition("Ready", "SuccessfulCreateOrUpdate") + "]";

    private static final String SYNCED = condition("PasswordSynced", "SuccessfulPasswordSync");

    private final Scene scene;
    private final List<Ref> resources = new ArrayList<>();

    Legacy(Scene scene) {
        this.scene = scene;
    }

    /** Those that stand for an object in the broker, which leaves the SuperStream out. */
    List<Ref> resources() {
        return List.copyOf(resources);
    }

    /** The status after a failure, which keeps the generation of the last success, if there was one. */
    static String failing(boolean succeededOnce, String message) {
        return "%sconditions: [{type: Ready, status: 'False', reason: FailedCreateOrUpdate, message: \"%s\"}]"
                .formatted(succeededOnce ? "observedGeneration: 1, " : "", message);
    }

    void everyKind() {
        vhost();
        users();
        routing();
        links();
        superStream();
    }

    void vhost() {
        scene.send("PUT", "vhosts/$V", "{description: '', tags: 'b,a', tracing: false}");
        scene.send("PUT", "vhost-limits/$V/max-queues", "{value: -1}");
        resource("Vhost", "home", "name: $V, tags: [b, a], limits: {queues: -1}", READY);
    }

    /** Secret values are used as they are, line ends included. */
    private void users() {
        brokerUser("$V-generated", "generated", "management");
        scene.send("PUT", "user-limits/$V-generated/max-channels", "{value: 5}");
        JsonNode generated = resource(
                "User",
                "generated",
                "tags: [management], limits: {channels: 5}",
                userStatus("$V-generated", "generated-user-credentials"));
        scene.secret("generated-user-credentials", Map.of("username", "$V-generated", "password", "generated"));
        scene.namespace.edit("Secret", "generated-user-credentials", secret -> own(secret, generated));

        brokerUser("$V-echoed%0A", "echoed\n", "");
        scene.secret("echoed", Map.of("username", "$V-echoed\n", "password", "echoed\n"));
        // A first attempt that failed leaves the conditions in this order.
        resource(
                "User",
                "echoed",
                "importCredentialsSecret: {name: echoed}",
                userStatus("$V-echoed\\n", "echoed").replace(SYNCED + ", ", "").replace("}]", "}, " + SYNCED + "]"));

        scene.send("PUT", "users/$V-none", "{tags: '', hashing_algorithm: rabbit_password_hashing_sha512}");
        scene.secret("none", Map.of("username", "$V-none", "passwordHash", ""));
        resource("User", "none", "importCredentialsSecret: {name: none}", userStatus("$V-none", "none"));

        scene.send("PUT", "permissions/$V/$V-generated", "{configure: '', write: '', read: '.*'}");
        resource("Permission", "it", "vhost: $V, userReference: {name: generated}, permissions: {read: '.*'}", READY);
        scene.namespace.edit("Permission", "it", permission -> own(permission, generated));

        scene.send("PUT", "topic-permissions/$V/$V-none", "{exchange: orders, write: a, read: ''}");
        resource("TopicPermission", "it", "vhost: $V, user: $V-none, permissions: {exchange: orders, write: a}", READY);
    }

    private void routing() {
        scene.send("PUT", "exchanges/$V/orders", "{type: direct, durable: false}");
        resource("Exchange", "orders", "vhost: $V, name: orders", READY);

        scene.send(
                "PUT",
                "queues/$V/packing",
                "{type: quorum, durable: true, arguments: {x-queue-type: quorum, x-message-ttl: 5000000000}}");
        resource(
                "Queue",
                "packing",
                "vhost: $V, name: packing, type: quorum, durable: true, arguments: {x-message-ttl: 5000000000}",
                READY);

        // With its webhooks off, a Queue that does not say is not durable.
        scene.send("PUT", "queues/$V/brief", "{type: '', durable: false}");
        resource("Queue", "brief", "vhost: $V, name: brief", READY);

        scene.send("POST", "bindings/$V/e/orders/q/packing", "{routing_key: 'a.#', arguments: {a: 1, b: x}}");
        resource(
                "Binding",
                "packing",
                "vhost: $V, source: orders, destination: packing, destinationType: queue, routingKey: 'a.#', arguments: {b: x, a: 1}",
                READY);
        scene.send("POST", "bindings/$V/e/orders/e/amq.fanout", "{routing_key: '', arguments: {}}");
        resource("Binding", "bare", "vhost: $V, source: orders, destination: amq.fanout", READY);

        String policy = "pattern: ^packing$, definition: {max-length: 5}";
        scene.send("PUT", "policies/$V/cap", "{apply-to: all, priority: 0, " + policy + "}");
        resource("Policy", "it", "vhost: $V, name: cap, " + policy, READY);
        scene.send("PUT", "operator-policies/$V/cap", "{apply-to: queues, priority: 0, " + policy + "}");
        resource("OperatorPolicy", "it", "vhost: $V, name: cap, " + policy, READY);
    }

    /** A zero in a spec is not sent, but for a federation's delay, which always is. */
    private void links() {
        scene.secret("uris", Map.of("uri", "amqp:///$V,amqp:///$V\n", "srcUri", "amqp:///$V", "destUri", "amqp:///$V"));
        scene.send(
                "PUT",
                "parameters/federation-upstream/$V/f",
                "{value: {uri: ['amqp:///$V', \"amqp:///$V\\n\"], max-hops: 2, reconnect-delay: 0, trust-user-id: false}}");
        resource("Federation", "it", "vhost: $V, name: f, uriSecret: {name: uris}, maxHops: 2, messageTTL: 0", READY);

        scene.send(
                "PUT",
                "parameters/shovel/$V/s",
                "{value: {src-uri: ['amqp:///$V'], dest-uri: ['amqp:///$V'], src-queue: in, dest-queue: out, src-delete-after: 1000}}");
        resource(
                "Shovel",
                "it",
                "vhost: $V, name: s, uriSecret: {name: uris}, srcQueue: in, destQueue: out, srcDeleteAfter: '1000', reconnectDelay: 0, addForwardHeaders: false",
                READY);

        scene.send(
                "PUT",
                SCHEMA_PARAMETER,
                "{value: {username: \"$V-echoed\\n\", password: \"echoed\\n\", endpoints: ['a:5672', ' b:5672']}}");
        resource("SchemaReplication", "it", "upstreamSecret: {name: echoed}, endpoints: 'a:5672, b:5672'", READY);
    }

    /** It has no finalizer, and its names come from {@code metadata.name}. Its one stream was retained by hand. */
    private void superStream() {
        JsonNode stream = scene.apply("SuperStream", "log", "vhost: $V, name: ignored, partitions: 1");
        scene.namespace.patchStatus("SuperStream", "log", "status: {partitions: [log-0], " + READY + "}");
        scene.send("PUT", "exchanges/$V/log", "{type: direct, durable: true}");
        scene.send("PUT", "queues/$V/log-0", "{type: stream, durable: true, arguments: {x-queue-type: stream}}");
        scene.send("POST", "bindings/$V/e/log/q/log-0", "{routing_key: '0', arguments: {x-stream-partition-order: 0}}");
        List.of(
                        resource("Exchange", "log-exchange", "vhost: $V, name: log, durable: true", READY),
                        resource(
                                "Queue",
                                "log-partition-0",
                                "vhost: $V, name: log-0, type: stream, durable: true, deletionPolicy: retain",
                                READY),
                        resource(
                                "Binding",
                                "log-binding-0",
                                "vhost: $V, source: log, destination: log-0, destinationType: queue, routingKey: '0', arguments: {x-stream-partition-order: 0}",
                                READY))
                .forEach(part -> scene.namespace.edit(
                        part.get("kind").asString(), part.at("/metadata/name").asString(), live -> {
                            own(live, stream);
                            live.withObject("/metadata/labels").put("rabbitmq.com/super-stream", "log");
                        }));
    }

    /** The name is as in a URL. */
    void brokerUser(String name, String password, String tags) {
        byte[] salt = "salt".getBytes(UTF_8);
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-512");
            digest.update(salt);
            byte[] sum = digest.digest(password.getBytes(UTF_8));
            byte[] hash = ByteBuffer.allocate(salt.length + sum.length)
                    .put(salt)
                    .put(sum)
                    .array();
            scene.send(
                    "PUT",
                    "users/" + name,
                    "{tags: '%s', password_hash: '%s', hashing_algorithm: rabbit_password_hashing_sha512}"
                            .formatted(tags, Base64.getEncoder().encodeToString(hash)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static String userStatus(String username, String secret) {
        return "username: \"%s\", credentials: {name: %s}, %s"
                .formatted(username, secret, READY.replace("[", "[" + SYNCED + ", "));
    }

    JsonNode resource(String kindName, String name, String spec, String status) {
        Kind kind = Samples.kind(kindName).kind();
        ObjectNode manifest = scene.manifest(kindName, name, spec);
        manifest.withObject("/metadata")
                .putArray("finalizers")
                .add("deletion.finalizers." + kind.plural() + ".rabbitmq.com");
        scene.namespace.apply(manifest);
        resources.add(kind.ref(scene.namespace.name(), name));
        return scene.namespace.patchStatus(kindName, name, scene.fill("status: {" + status + "}"));
    }

    private static void own(ObjectNode object, JsonNode owner) {
        object.withObject("/metadata")
                .putArray("ownerReferences")
                .addObject()
                .put("apiVersion", owner.get("apiVersion").asString())
                .put("kind", owner.get("kind").asString())
                .put("name", owner.at("/metadata/name").asString())
                .put("uid", owner.at("/metadata/uid").asString())
                .put("controller", true)
                .put("blockOwnerDeletion", !object.get("kind").asString().equals("Secret"));
    }

    private static String condition(String type, String reason) {
        return "{type: %s, status: 'True', reason: %s, lastTransitionTime: '2025-01-01T00:00:00Z'}"
                .formatted(type, reason);
    }
}
