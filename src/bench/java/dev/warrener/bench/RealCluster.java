package dev.warrener.bench;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.TestNamespace;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The cluster {@code mq}, of three real brokers. */
record RealCluster(TestNamespace namespace) {
    static final String MANIFEST = """
            apiVersion: rabbitmq.com/v1beta1
            kind: RabbitmqCluster
            metadata: {name: mq}
            spec:
              replicas: 3
              image: %s
              delayStartSeconds: 0
              resources: {requests: {cpu: 50m, memory: 2Gi}, limits: {memory: 2Gi}}
            """.formatted(Brokers.IMAGE);

    Brokers brokers() {
        return namespace.brokers("mq");
    }

    void patch(String spec) {
        namespace.patch("RabbitmqCluster", "mq", "spec: {" + spec + "}");
    }

    /** For Warrener alone, as is {@link #awaitReady}. */
    void edit(String spec) {
        patch(spec);
        namespace.awaitObserved("mq");
        awaitReady();
    }

    void awaitReady() {
        await("the cluster is Ready", () -> hasConditions("Ready"));
    }

    boolean hasConditions(String... types) {
        JsonNode cluster = namespace.get("RabbitmqCluster", "mq");
        return Stream.of(types).allMatch(type -> isTrue(cluster, type));
    }

    List<String> readyPodUids() {
        return namespace.list("Pod").stream()
                .filter(pod -> isTrue(pod, "Ready") && !pod.get("metadata").has("deletionTimestamp"))
                .map(pod -> pod.at("/metadata/uid").asString())
                .toList();
    }

    void declareQuorumQueues(List<String> names) throws Exception {
        try (Connection connection = brokers().connect()) {
            Channel channel = connection.createChannel();
            for (String name : names) {
                channel.queueDeclare(name, true, false, false, Map.of("x-queue-type", "quorum"));
            }
        }
    }

    static void await(String what, Callable<Boolean> condition) {
        Load.until(what, Duration.ofMillis(250), condition);
    }

    private static boolean isTrue(JsonNode object, String type) {
        return TestNamespace.condition(object, type).path("status").asString("").equals("True");
    }
}
