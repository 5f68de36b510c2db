package dev.warrener.cli;

import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.cluster.ReconcileHistory;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.cache.Selection;
import dev.warrener.kube.client.ApiException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a resource's events record. They outlive a leader, though only by an hour or so.
 *
 * @param entries oldest first
 */
record EventLog(List<Entry> entries) {

    record Entry(Instant at, boolean warning, String reason, String message) {}

    private static final int MOST_SHOWN = 20;
    private static final Pattern RESTARTED = Pattern.compile("restarted Pod (\\S++) because ([^;]++)");

    /** If they cannot be read there are none, and a note says why. */
    static EventLog of(Inspector server, KubeObject resource, List<String> notes) {
        Selection selection = Selection.withFields(
                Kind.EVENT, "involvedObject.uid=" + resource.meta().uid());
        try {
            List<ObjectNode> events = server.list(selection, resource.ref().namespace(), notOurs -> {});
            return new EventLog(events.stream()
                    .sorted(Comparator.comparing(event -> Meta.versionOf(event.path("metadata"))))
                    .flatMap(event -> entryOf(event).stream())
                    .toList());
        } catch (ApiException e) {
            notes.add("Its events could not be read: " + e.getMessage());
            return new EventLog(List.of());
        }
    }

    static void print(Printer printer, List<Entry> entries) {
        if (!entries.isEmpty()) {
            printer.line(0, "Recent events, oldest first:");
        }
        for (Entry entry : entries) {
            String reason = (entry.warning() ? "Warning " : "") + entry.reason();
            printer.line(1, "%-10s %s: %s".formatted(Printer.ago(entry.at()), reason, entry.message()));
        }
    }

    List<Entry> latest() {
        return entries.subList(Math.max(0, entries.size() - MOST_SHOWN), entries.size());
    }

    Optional<ReconcileHistory.Restart> lastRestart() {
        return entries.stream()
                .flatMap(entry -> RESTARTED
                        .matcher(entry.message())
                        .results()
                        .map(match -> new ReconcileHistory.Restart(entry.at(), match.group(1), match.group(2))))
                .reduce((earlier, later) -> later);
    }

    /** A sentence about the last time that the operator left the cluster to an upstream one. */
    Optional<String> lastStandingAside() {
        return entries.stream()
                .filter(entry -> entry.reason().equals(StatusReasons.UPSTREAM_RUNNING))
                .reduce((earlier, later) -> later)
                .map(entry -> "At %s the operator left it alone: %s".formatted(entry.at(), entry.message()));
    }

    private static Optional<Entry> entryOf(ObjectNode event) {
        try {
            Instant at = Instant.parse(Json.text(event, "/lastTimestamp"));
            boolean warning = Json.text(event, "/type").equals("Warning");
            return Optional.of(new Entry(
                    at, warning, Json.text(event, "/reason"), Redaction.message(Json.text(event, "/message"))));
        } catch (DateTimeParseException notOurs) {
            // The operator's events all have this time, so the event is somebody else's.
            return Optional.empty();
        }
    }
}
