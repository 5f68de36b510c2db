package dev.warrener.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Condition;
import dev.warrener.api.Condition.Status;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.api.cluster.OperationStatus;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.cluster.Diagnostics;
import dev.warrener.cluster.ReconcileHistory;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.StoredStatus;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A cluster's state in plain words.
 *
 * @param held the fields that are kept at their last good value
 * @param deferred a change of the pod template that waits for the next restart
 * @param passes the latest reconciles, oldest first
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
        List<OperationStatus> operations,
        List<EventLog.Entry> events,
        List<String> notes) {

    /** From the status alone. */
    static Explanation of(KubeObject cluster) {
        return of(cluster, Optional.empty(), List.of(), List.of(), List.of());
    }

    static Explanation of(Inspector server, Leaders leaders, KubeObject cluster) {
        List<String> notes = new ArrayList<>();
        Optional<Leaders.Response> response = leaders.about(cluster.ref());
        Optional<Diagnostics> diagnostics = response.map(Leaders.Response::diagnostics)
                .filter(found -> found.uid().equals(cluster.meta().uid()));
        if (diagnostics.isEmpty()) {
            notes.add("Recent reconciles are not known: "
                    + response.map(found -> found.leader() + " has not reconciled this cluster")
                            .orElse("the operator could not be asked: " + leaders.failure()));
        }
        EventLog events = EventLog.of(server, cluster, notes);
        if (diagnostics.isEmpty()) {
            events.lastStandingAside().ifPresent(notes::add);
        }
        return of(
                cluster,
                diagnostics.flatMap(Diagnostics::lastRestart).or(events::lastRestart),
                diagnostics.map(Diagnostics::passes).orElse(List.of()),
                events.latest(),
                notes);
    }

    private static Explanation of(
            KubeObject cluster,
            Optional<ReconcileHistory.Restart> lastRestart,
            List<ReconcileHistory.Entry> reconciles,
            List<EventLog.Entry> events,
            List<String> notes) {
        ClusterStatus status = StoredStatus.of(cluster).value();
        Meta meta = cluster.meta();
        boolean current = requireNonNullElse(status.observedGeneration(), 0L) >= meta.generation();
        List<String> waits = new ArrayList<>();
        if (meta.deleting()) {
            waits.add("the pods to stop, and then these finalizers to be removed: "
                    + String.join(", ", meta.finalizers()));
        } else if (!current) {
            waits.add("an operator to take up generation " + meta.generation() + " of the spec");
        }
        messageOf(ConditionType.Reconciling.in(status)).ifPresent(waits::add);
        List<String> warnings = Stream.of(ConditionType.BrokersHealthy, ConditionType.NoWarnings)
                .flatMap(type -> messageOf(type.in(status, Status.False)).stream())
                .filter(warning -> !waits.contains(warning))
                .toList();
        boolean isActive = current && !meta.deleting() && cluster.setAside().isEmpty();
        return new Explanation(
                cluster.ref().namespace(),
                cluster.name(),
                isActive && ConditionType.Ready.in(status, Status.True).isPresent(),
                stateOf(cluster, status, current) + factsOf(status),
                heldIn(cluster, status),
                waits,
                messageOf(ConditionType.RestartPending.in(status, Status.True)),
                messageOf(ConditionType.TemplateCurrent.in(status, Status.False)),
                warnings,
                lastRestart,
                reconciles,
                status.operations(),
                events,
                notes);
    }

    void print(Printer printer, KubeObject cluster) {
        printer.line(0, "RabbitmqCluster %s/%s %s.".formatted(namespace, name, state));
        printer.labelled(0, "Held", held);
        printer.labelled(0, "Waiting", waitingFor);
        if (!waitsForRestart(cluster)) {
            printer.labelled(0, "Restart pending", pendingRestart.stream().toList());
        }
        printer.labelled(0, "Deferred", deferred.stream().toList());
        printer.labelled(0, "Warning", warnings);
        String restarted = lastRestart
                .map(restart ->
                        "%s, %s, because %s.".formatted(restart.pod(), Printer.ago(restart.at()), restart.reason()))
                .orElse("none that the present leader made, or that an event still records.");
        printer.line(0, "Last restart: " + restarted);
        printOperations(printer, operations);
        EventLog.print(printer, events);
        printReconciles(printer, passes);
        printer.labelled(0, "Note", notes);
    }

    private static void printOperations(Printer printer, List<OperationStatus> operations) {
        if (!operations.isEmpty()) {
            printer.line(0, "Operations, oldest first:");
        }
        for (OperationStatus operation : operations) {
            String end = requireNonNullElse(operation.endedAt(), "now");
            printer.line(
                    1, "%s to %s  %s: %s".formatted(operation.startedAt(), end, operation.type(), operation.message()));
        }
    }

    private static void printReconciles(Printer printer, List<ReconcileHistory.Entry> reconciles) {
        if (!reconciles.isEmpty()) {
            printer.line(0, "Recent reconciles, oldest first:");
        }
        for (ReconcileHistory.Entry entry : reconciles) {
            String times = entry.times() > 1 ? " (" + entry.times() + " reconciles)" : "";
            String result = entry.failed() ? ": FAILED" : "";
            printer.line(1, "%-10s %s%s%s".formatted(Printer.ago(entry.at()), entry.triggers(), times, result));
            if (!entry.writes().isEmpty()) {
                printer.line(1, " ".repeat(13) + "acted on " + entry.writes());
            }
        }
    }

    /** A rolling restart is among what the cluster waits for, unless a pause or an error has taken that place. */
    private static boolean waitsForRestart(KubeObject cluster) {
        ClusterStatus status = StoredStatus.of(cluster).value();
        boolean isRolling = ConditionType.RestartPending.in(status)
                .map(Condition::reason)
                .equals(Optional.of(StatusReasons.ROLLING_RESTART));
        Optional<Condition> reconciling = ConditionType.Reconciling.in(status)
                .filter(found ->
                        !StatusReasons.PAUSED.equals(found.reason()) && !StatusReasons.RETRYING.equals(found.reason()));
        return isRolling && messageOf(reconciling).isPresent();
    }

    private static List<String> heldIn(KubeObject cluster, ClusterStatus status) {
        if (cluster.setAside().isPresent()) {
            return List.of(cluster.setAside().get().message());
        }
        if (status.refusals().isEmpty()) {
            // Upstream's CRD has no place for the list, but the condition says the same.
            return messageOf(ConditionType.Stalled.in(status, Status.True)).stream()
                    .toList();
        }
        return status.refusals().stream()
                .map(refusal -> Redaction.message(refusal.field() + ": " + refusal.message()))
                .toList();
    }

    private static String stateOf(KubeObject cluster, ClusterStatus status, boolean current) {
        if (cluster.meta().deleting()) {
            return "is being deleted";
        }
        if (cluster.setAside().isPresent()) {
            return "is past a limit, so the operator sets it aside";
        }
        if (ConditionType.Ready.in(status).isEmpty()) {
            return cluster.status().isEmpty()
                    ? "has not been seen by an operator"
                    : "has a status that Warrener did not write";
        }
        if (!current) {
            return "has been edited since its status was written";
        }
        String reason = ConditionType.Ready.in(status).map(Condition::reason).orElse("");
        String stall = status.refusals().isEmpty() ? "needs a person (" + reason + ")" : "has a change that is refused";
        return switch (reason) {
            case "Ready" -> "is ready";
            case StatusReasons.SCALED_TO_ZERO -> "is stopped, as its spec asks";
            case StatusReasons.PAUSED -> "is paused";
            case StatusReasons.ERROR -> "cannot be reconciled, and is being tried again";
            default ->
                ConditionType.Stalled.in(status, Status.True).isPresent() ? stall : "is not ready (" + reason + ")";
        };
    }

    private static String factsOf(ClusterStatus status) {
        if (status.replicas() <= 0) {
            return "";
        }
        return ": %d of %d pods ready".formatted(status.readyReplicas(), status.replicas())
                + (status.version() == null ? "" : ", RabbitMQ " + status.version())
                + (status.quorumStatus() == null
                        ? ""
                        : ", quorum " + status.quorumStatus().replaceFirst("^quorum-", ""));
    }

    private static Optional<String> messageOf(Optional<Condition> condition) {
        return condition.map(Condition::message).map(Redaction::message);
    }
}
