package dev.warrener.cli;

import dev.warrener.api.Condition;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SetAside;
import dev.warrener.kube.client.ApiException;
import dev.warrener.runtime.Conditions;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Statuses;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The state of a topology resource or a backup, in plain words.
 *
 * @param reason the fixed word for why it is not ready, or ""
 * @param related the state of what it depends on: its cluster, and a permission's User
 */
record ResourceExplanation(
        String kind,
        String namespace,
        String name,
        boolean ready,
        String state,
        String reason,
        String message,
        List<String> details,
        List<String> related,
        List<EventLog.Entry> events,
        List<String> notes) {

    static final List<Kind> KINDS = Stream.concat(
                    TopologyKinds.CRDS.stream(), Stream.of(Kind.BACKUP, Kind.BACKUP_SCHEDULE))
            .toList();

    private static final Set<String> TOLD_BY_THE_STATE = Set.of("Ready", "Stalled", "Reconciling");

    /** Takes a kind as kubectl does: singular or plural, in any case, and with its group or without. */
    static Optional<Kind> kindNamed(String word) {
        String bare = word.replaceFirst("\\..*", "");
        return KINDS.stream()
                .filter(kind -> bare.equalsIgnoreCase(kind.name()) || bare.equalsIgnoreCase(kind.plural()))
                .findFirst();
    }

    static ResourceExplanation of(Inspector server, KubeObject resource) {
        List<String> notes = new ArrayList<>();
        List<EventLog.Entry> events = EventLog.of(server, resource, notes).latest();
        List<String> related = dependenciesOf(resource)
                .flatMap(ref -> describe(server, ref, notes).stream())
                .toList();
        JsonNode status = resource.status();
        String message = resource.setAside()
                .map(SetAside::message)
                .or(() -> Conditions.in(status, "Ready").map(Condition::message))
                .orElse("");
        return new ResourceExplanation(
                resource.ref().kind().name(),
                resource.ref().namespace(),
                resource.name(),
                isReady(resource),
                stateOf(resource),
                causeOf(status).map(Condition::reason).orElse(""),
                Redaction.message(message),
                detailsOf(resource),
                related,
                events,
                notes);
    }

    void print(Printer printer) {
        printer.line(0, "%s %s/%s %s.".formatted(kind, namespace, name, state));
        if (!message.isEmpty()) {
            printer.line(0, (reason.isEmpty() ? "" : reason + ": ") + message);
        }
        details.forEach(detail -> printer.line(0, detail));
        related.forEach(line -> printer.line(0, line));
        EventLog.print(printer, events);
        printer.labelled(0, "Note", notes);
    }

    private static boolean isReady(KubeObject resource) {
        return Statuses.isReady(resource.status(), resource.meta().generation())
                && !resource.meta().deleting();
    }

    private static String stateOf(KubeObject resource) {
        JsonNode status = resource.status();
        if (resource.meta().deleting()) {
            return "is being deleted, and waits for "
                    + String.join(", ", resource.meta().finalizers());
        }
        if (Conditions.in(status, "Ready").isEmpty()) {
            return "has not been seen by an operator. One must run, watch this namespace and serve this kind";
        }
        if (status.path("observedGeneration").asLong(-1) < resource.meta().generation()) {
            return "has been edited since its status was written";
        }
        if (isReady(resource)) {
            return "is ready";
        }
        return Conditions.has(status, "Stalled", Condition.Status.True) ? "needs a person" : "is not ready yet";
    }

    private static Optional<Condition> causeOf(JsonNode status) {
        return Stream.of("Stalled", "Reconciling")
                .flatMap(type -> Conditions.in(status, type).stream())
                .filter(condition -> condition.status() == Condition.Status.True)
                .findFirst();
    }

    private static List<String> detailsOf(KubeObject resource) {
        JsonNode status = resource.status();
        Stream<String> conditions = status.path("conditions")
                .valueStream()
                .filter(condition -> !TOLD_BY_THE_STATE.contains(Json.text(condition, "/type"))
                        && !Json.text(condition, "/message").isEmpty())
                .map(condition -> "%s=%s: %s"
                        .formatted(
                                Json.text(condition, "/type"),
                                Json.text(condition, "/status"),
                                Json.text(condition, "/message")));
        Stream<String> rotation = status.optional("rotation").stream()
                .map(found ->
                        ("Rotation: " + Json.text(found, "/phase") + ". " + Json.text(found, "/message")).strip());
        return Stream.concat(conditions, rotation).map(Redaction::message).toList();
    }

    private static Stream<Ref> dependenciesOf(KubeObject resource) {
        String namespace = resource.ref().namespace();
        JsonNode spec = resource.tree().path("spec");
        Optional<Ref> cluster = Resource.brokerIn(spec, namespace)
                .filter(broker -> broker.kind().equals(Kind.RABBITMQ_CLUSTER))
                .or(() ->
                        spec.path("cluster").stringValueOpt().map(name -> Kind.RABBITMQ_CLUSTER.ref(namespace, name)));
        return Stream.of(cluster, TopologyKinds.userOf(resource))
                .flatMap(Optional::stream)
                .filter(Ref::isValid);
    }

    private static Optional<String> describe(Inspector server, Ref ref, List<String> notes) {
        try {
            Function<KubeObject, String> state = found -> ref.kind().equals(Kind.RABBITMQ_CLUSTER)
                    ? Explanation.of(found).state()
                    : stateOf(found);
            return Optional.of(ref + " " + server.readOrSetAside(ref).map(state).orElse("does not exist") + ".");
        } catch (ApiException e) {
            notes.add(ref + " could not be read: " + e.getMessage());
            return Optional.empty();
        }
    }
}
