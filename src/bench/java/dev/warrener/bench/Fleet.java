package dev.warrener.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import tools.jackson.databind.JsonNode;

/** Three-node clusters, known by number. */
record Fleet(Site site, int size) {
    static final int NODES = 3;
    static final String CLUSTERS = Site.custom("rabbitmqclusters");

    private static final String MANIFEST = Site.json("""
            apiVersion: rabbitmq.com/v1beta1
            kind: RabbitmqCluster
            metadata: {name: NAME}
            spec:
              replicas: 3
              image: rabbitmq:4.2.5-management
              resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 1Gi}}
            """);

    static String name(int cluster) {
        return "mq" + (10_000 + cluster);
    }

    static String pod(int cluster, int ordinal) {
        return name(cluster) + "-server-" + ordinal;
    }

    static String manifest(int cluster) {
        return MANIFEST.replace("NAME", name(cluster));
    }

    /** Returns when the last cluster had both its StatefulSet, which comes last, and a status. */
    Instant create() {
        return create(Fleet::manifest);
    }

    Instant create(IntFunction<String> manifestOf) {
        Load.each(size, cluster -> site.api().post(CLUSTERS, manifestOf.apply(cluster)));
        return Collections.max(List.of(
                site.audit().awaitWritten(size, Set.of("statefulsets")),
                site.audit().awaitWritten(size, Set.of("rabbitmqclusters/status"))));
    }

    /** Has Kubernetes make the pods, and waits until the operator has taken in that they run. */
    SimulatedNodes boot(String... moreControllers) {
        SimulatedNodes nodes = new SimulatedNodes(site, size, List.of(moreControllers));
        awaitSettled(nodes);
        return nodes;
    }

    void awaitSettled(SimulatedNodes nodes) {
        Load.until("the pods are ready", Duration.ofMillis(200), () -> nodes.readyPods() == size * NODES);
        do {
            site.awaitCalm();
        } while (!site.api().get(CLUSTERS).get("items").valueStream().allMatch(Fleet::isSettled));
    }

    private static boolean isSettled(JsonNode cluster) {
        return cluster.at("/status/quorumStatus").asString("").equals("ok")
                && cluster.at("/metadata/annotations").has("rabbitmq.com/version")
                && cluster.at("/status/conditions")
                        .valueStream()
                        .filter(condition -> condition.get("status").asString().equals("True"))
                        .map(condition -> condition.get("type").asString())
                        .toList()
                        .containsAll(List.of("AllReplicasReady", "ReconcileSuccess"));
    }
}
