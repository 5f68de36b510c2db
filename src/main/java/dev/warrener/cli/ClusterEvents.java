package dev.warrener.cli;

import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cluster.ReconcileHistory;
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
 * What a cluster's events record. They outlive a leader, though only by an hour or so.
 *
 * @param entries oldest first
 */
record ClusterEvents(List<Entry> entries) {
    record Entry(Instant at, String reason, String message) {}

    private static final Pattern RESTARTED = Pattern.compile("restarted Pod (\\S++) because ([^;]++)");

    /** If they cannot be read there are none, and a note says why. */
    static ClusterEvents of(Inspector server, KubeObject cluster, List<String> notes) {
        Selection selection = Selection.withFields(
                Kind.EVENT, "involvedObject.uid=" + cluster.meta().uid());
        try {
            List<ObjectNode> events = server.list(selection, cluster.ref().namespace(), notOurs -> {});
            return new ClusterEvents(events.stream()
                    .sorted(Comparator.comparing(event -> Meta.versionOf(event.path("metadata"))))
                    .flatMap(event -> entryOf(event).stream())
                    .toList());
        } catch (ApiException e) {
            notes.add("Its events could not be read: " + e.getMessage());
            return new ClusterEvents(List.of());
        }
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
                .filter(entry -> entry.reason().equals("UpstreamRunning"))
                .reduce((earlier, later) -> later)
                .map(entry -> "At %s the operator left it alone: %s".formatted(entry.at(), entry.message()));
    }

    private static Optional<Entry> entryOf(ObjectNode event) {
        try {
            Instant at = Instant.parse(Json.text(event, "/lastTimestamp"));
            return Optional.of(new Entry(at, Json.text(event, "/reason"), Json.text(event, "/message")));
        } catch (DateTimeParseException notOurs) {
            // The operator's events all have this time, so the event is somebody else's.
            return Optional.empty();
        }
    }
}
