package dev.warrener.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.cli.forecast.Redaction;
import dev.warrener.cluster.ReconcileHistory;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A cluster's state in plain words.
 *
 * @param held the fields that are kept at their last good value
 * @param deferred a change of the pod template that waits for the next restart
 * @param passes oldest first
 */
@JsonInclude(JsonInclude.Include.NON_ABSENT)
record Explanation(
        String namespace,
        String name,
        boolean ready,
        String state,
        List<String> held,
        List<String> waitingFor,
        Optional<String> pendingRestart,
        Optional<String> deferred,
        List<String> warnings,
        Optional<ReconcileHistory.Restart> lastRestart,
        List<ReconcileHistory.Entry> passes,
        List<String> notes) {

    static Explanation of(
            KubeObject cluster,
            Optional<ReconcileHistory.Restart> lastRestart,
            List<ReconcileHistory.Entry> passes,
            List<String> notes) {
        JsonNode status = cluster.tree().path("status");
        boolean current =
                status.path("observedGeneration").asLong(0) >= cluster.meta().generation();
        List<String> waits = new ArrayList<>();
        if (cluster.meta().deleting()) {
            waits.add("the pods to stop, and then these finalizers to be removed: "
                    + String.join(", ", cluster.meta().finalizers()));
        } else if (!current) {
            waits.add("an operator to take up generation " + cluster.meta().generation() + " of the spec");
        }
        condition(status, "Reconciling").flatMap(Explanation::messageOf).ifPresent(waits::add);
        return new Explanation(
                cluster.ref().namespace(),
                cluster.name(),
                current && !cluster.meta().deleting() && cluster.setAside().isEmpty() && is(status, "Ready", "True"),
                stateOf(cluster, status, current) + factsOf(status),
                heldIn(cluster, status),
                waits,
                message(status, "RestartPending", "True"),
                message(status, "TemplateCurrent", "False"),
                Stream.of("BrokersHealthy", "NoWarnings")
                        .flatMap(type -> message(status, type, "False").stream())
                        .filter(warning -> !waits.contains(warning))
                        .toList(),
                lastRestart,
                passes,
                notes);
    }

    private static List<String> heldIn(KubeObject cluster, JsonNode status) {
        if (cluster.setAside().isPresent()) {
            return List.of(cluster.setAside().get().message());
        }
        List<String> refusals = status.path("refusals")
                .valueStream()
                .map(refusal -> Redaction.message(Json.text(refusal, "/field") + ": " + Json.text(refusal, "/message")))
                .toList();
        // Upstream's CRD has no place for the list, but the condition says the same.
        return refusals.isEmpty() ? message(status, "Stalled", "True").stream().toList() : refusals;
    }

    private static String stateOf(KubeObject cluster, JsonNode status, boolean current) {
        if (cluster.meta().deleting()) {
            return "is being deleted";
        }
        if (cluster.setAside().isPresent()) {
            return "is past a limit, so the operator sets it aside";
        }
        if (condition(status, "Ready").isEmpty()) {
            return status.isEmpty() ? "has not been seen by an operator" : "has a status that Warrener did not write";
        }
        if (!current) {
            return "has been edited since its status was written";
        }
        String reason = condition(status, "Ready")
                .map(ready -> Json.text(ready, "/reason"))
                .orElse("");
        return switch (reason) {
            case "Ready" -> "is ready";
            case "ScaledToZero" -> "is stopped, as its spec asks";
            case "Paused" -> "is paused";
            case "Error" -> "cannot be reconciled, and is being tried again";
            default -> stateWhenNotReady(status, reason);
        };
    }

    private static String stateWhenNotReady(JsonNode status, String reason) {
        if (!is(status, "Stalled", "True")) {
            return "is not ready (" + reason + ")";
        }
        return status.path("refusals").isEmpty() ? "needs a person (" + reason + ")" : "has a change that is refused";
    }

    private static String factsOf(JsonNode status) {
        List<String> facts = new ArrayList<>();
        int replicas = status.path("replicas").asInt(0);
        if (replicas > 0) {
            facts.add(
                    "%d of %d pods ready".formatted(status.path("readyReplicas").asInt(0), replicas));
            status.path("version").stringValueOpt().ifPresent(version -> facts.add("RabbitMQ " + version));
            status.path("quorumStatus").stringValueOpt().ifPresent(quorum -> facts.add("quorum " + quorum));
        }
        return facts.isEmpty() ? "" : ": " + String.join(", ", facts);
    }

    private static Optional<ObjectNode> condition(JsonNode status, String type) {
        return Json.objects(status.path("conditions")).stream()
                .filter(condition -> Json.text(condition, "/type").equals(type))
                .findFirst();
    }

    private static boolean is(JsonNode status, String type, String value) {
        return condition(status, type)
                .filter(found -> Json.text(found, "/status").equals(value))
                .isPresent();
    }

    private static Optional<String> message(JsonNode status, String type, String when) {
        return condition(status, type).filter(unused -> is(status, type, when)).flatMap(Explanation::messageOf);
    }

    private static Optional<String> messageOf(ObjectNode condition) {
        return Optional.of(Json.text(condition, "/message"))
                .filter(text -> !text.isEmpty())
                .map(Redaction::message);
    }
}
