package dev.warrener.testing;

import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * Shows that an operator has nothing more to do, without sleeping. A watch delivers events in order, so once a later
 * sentinel of each kind has been counted, the earlier changes have been too. A pass may cause further events, so
 * rounds are repeated until one has no pass in it.
 */
final class Quiescence {
    private static final String CONTROLLER = "controller=cluster";
    // They are labelled to reach the caches, but belong to no cluster, and no pod comes of them.
    private static final List<ObjectNode> SENTINELS = Manifests.parse("""
            {apiVersion: v1, kind: ConfigMap}
            ---
            {apiVersion: v1, kind: Secret}
            ---
            {apiVersion: v1, kind: Service, spec: {clusterIP: None}}
            ---
            apiVersion: v1
            kind: Pod
            spec:
              schedulerName: nobody
              securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
              containers:
                - name: none
                  image: none
                  securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
            ---
            apiVersion: apps/v1
            kind: StatefulSet
            spec:
              replicas: 0
              selector: {matchLabels: {app: sentinel}}
              template:
                metadata: {labels: {app: sentinel}}
                spec: {containers: [{name: none, image: none}]}
            """);
    private static final List<String> KINDS =
            SENTINELS.stream().map(sentinel -> sentinel.get("kind").asString()).toList();
    private static final ObjectNode METADATA = Manifests.parseOne("""
            name: sentinel
            labels: {app.kubernetes.io/part-of: rabbitmq, app.kubernetes.io/component: rabbitmq}
            """);

    private final TestNamespace namespace;
    private final OperatorProcess operator;

    Quiescence(TestNamespace namespace, OperatorProcess operator) {
        this.namespace = namespace;
        this.operator = operator;
    }

    void await() {
        // Until it leads it counts no change.
        Wait.until("the operator leads", () -> operator.metrics().sum("warrener_leader") == 1);
        Wait.until("the operator starts no more passes", () -> {
            Metrics before = awaitIdle();
            sendSentinels(before);
            return passes(awaitIdle()) == passes(before);
        });
    }

    /** They stay until they are seen, or a cache that is about to be listed anew would never hear of them. */
    private void sendSentinels(Metrics before) {
        SENTINELS.forEach(sentinel -> namespace.apply(sentinel.deepCopy().set("metadata", METADATA)));
        awaitEvents(before, 1, "come");
        KINDS.forEach(kind -> namespace.delete(kind, "sentinel"));
        awaitEvents(before, 2, "go");
    }

    private void awaitEvents(Metrics before, int ofEachKind, String what) {
        Wait.patiently("the operator has seen the sentinels " + what)
                .until(
                        operator::metrics,
                        now -> KINDS.stream()
                                .allMatch(kind -> received(now, kind) >= received(before, kind) + ofEachKind));
    }

    private Metrics awaitIdle() {
        return Wait.patiently("the operator's queue is empty").until(operator::metrics, Quiescence::isIdle);
    }

    private static boolean isIdle(Metrics metrics) {
        return metrics.sum("warrener_queue_depth", CONTROLLER) == 0
                && metrics.sum("warrener_reconciles_running", CONTROLLER) == 0;
    }

    private static double received(Metrics metrics, String kind) {
        return metrics.sum("warrener_events_received_total", "kind=" + kind);
    }

    private static double passes(Metrics metrics) {
        return metrics.sum("warrener_reconciles_total", CONTROLLER);
    }
}
