package dev.warrener.cluster;

import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.TestNamespace;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The RabbitmqCluster named {@code mq} in a test's namespace. */
record Mq(TestNamespace namespace) {
    static final String KIND = "RabbitmqCluster";

    /** Small enough for several brokers on a two-core machine, and quick to start. */
    private static final String MODEST = """
            delayStartSeconds: 0
            resources: {requests: {cpu: 50m, memory: 512Mi}, limits: {memory: 512Mi}}
            """;

    static Mq create(TestNamespace namespace, String spec) {
        return create(namespace, "{}", spec);
    }

    static Mq create(TestNamespace namespace, String metadata, String spec) {
        namespace.apply(manifest("mq", metadata, spec));
        return new Mq(namespace);
    }

    static ObjectNode manifest(String name, String metadata, String spec) {
        ObjectNode cluster = Manifests.parseOne("{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster}");
        cluster.set("metadata", Manifests.parseOne(metadata).put("name", name));
        cluster.set("spec", Manifests.parseOne(MODEST).setAll(Manifests.parseOne(spec)));
        return cluster;
    }

    /** Merge-patches the spec, and waits until the status is about that. */
    Mq edit(String spec) {
        namespace.patch(KIND, "mq", "{spec: " + Manifests.parseOne(spec) + "}");
        namespace.awaitObserved("mq");
        return this;
    }

    Mq awaitReady() {
        namespace.awaitReady("mq");
        return this;
    }

    /** Waits until the status lists a refusal of that field, and returns it. */
    JsonNode awaitRefusal(String field) {
        namespace.await(
                KIND,
                "mq",
                "refuses " + field,
                cluster -> refusal(cluster, field).isPresent());
        return refusal(get(), field).orElseThrow();
    }

    /** Waits until the condition has that reason, and returns its message. */
    String awaitReason(String type, String reason) {
        JsonNode cluster = namespace.await(
                KIND,
                "mq",
                type + " has the reason " + reason,
                found -> TestNamespace.condition(found, type)
                        .path("reason")
                        .asString("")
                        .equals(reason));
        return TestNamespace.condition(cluster, type).path("message").asString("");
    }

    List<String> refusedFields() {
        return get().at("/status/refusals")
                .valueStream()
                .map(refusal -> refusal.get("field").asString())
                .toList();
    }

    JsonNode get() {
        return namespace.get(KIND, "mq");
    }

    JsonNode statefulSet() {
        return namespace.get("StatefulSet", "mq-server");
    }

    JsonNode broker() {
        return StatefulSetView.ofJson(statefulSet()).broker();
    }

    String userConfig() {
        return namespace
                .get("ConfigMap", "mq-server-conf")
                .path("data")
                .path("userDefinedConfiguration.conf")
                .asString();
    }

    Map<String, Integer> nodePorts() {
        Map<String, Integer> ports = new LinkedHashMap<>();
        namespace
                .get("Service", "mq")
                .at("/spec/ports")
                .forEach(port -> ports.put(
                        port.get("name").asString(), port.path("nodePort").asInt(0)));
        return ports;
    }

    List<String> podUids() {
        return namespace.list("Pod").stream()
                .filter(pod -> pod.at("/metadata/name").asString().startsWith("mq-server-"))
                .map(pod -> pod.at("/metadata/uid").asString())
                .toList();
    }

    /** Deletes a pod as a person would, and waits until its successor is ready and the status says so. */
    void replacePod(int ordinal) {
        String name = "mq-server-" + ordinal;
        JsonNode uid = namespace.get("Pod", name).at("/metadata/uid");
        namespace.delete("Pod", name);
        namespace.await(
                "Pod",
                name,
                "is back and ready",
                pod -> !pod.at("/metadata/uid").equals(uid)
                        && TestNamespace.condition(pod, "Ready")
                                .path("status")
                                .asString("")
                                .equals("True"));
        awaitReady();
    }

    /** The pods that the operator has deleted since the mark, in order. */
    static List<String> restarts(AuditLog.Mark mark) {
        return mark.writes().stream()
                .filter(request ->
                        request.verb().equals("delete") && request.resource().equals("pods") && request.code() < 300)
                .map(AuditLog.Request::name)
                .toList();
    }

    static String podOverride(String podSpec) {
        ObjectNode spec = Manifests.parseOne(podSpec);
        spec.putIfAbsent("containers", spec.arrayNode());
        return "{override: {statefulSet: {spec: {template: {spec: " + spec + "}}}}}";
    }

    private static Optional<JsonNode> refusal(JsonNode cluster, String field) {
        return cluster.at("/status/refusals")
                .valueStream()
                .filter(refusal -> refusal.get("field").asString().equals(field))
                .findFirst();
    }
}
