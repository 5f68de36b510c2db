package dev.warrener.cli.forecast;

import static java.util.Objects.requireNonNull;

import dev.warrener.api.Condition;
import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.api.cluster.VolumeMoveStatus;
import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Placement;
import dev.warrener.broker.Version;
import dev.warrener.cli.forecast.Forecast.Effect;
import dev.warrener.cli.forecast.Forecast.ObjectChange;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.cluster.Diagnostics;
import dev.warrener.cluster.credentials.SetUser;
import dev.warrener.cluster.membership.ReadPlacement;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.NodePortRange;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.plan.PlanLoop;
import dev.warrener.cluster.postdeploy.PostDeployTask;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.validate.InterNodeChecks;
import dev.warrener.cluster.validate.StartedVersion;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Simulates a reconcile of one RabbitmqCluster, and makes the forecast from its last plan. */
final class ClusterForecast {
    private static final NodePortRange USUAL_NODE_PORTS = new NodePortRange(30_000, 32_767);

    private final Ref cluster;
    private final Names names;
    private final Overlay overlay;
    private final Forecaster.OperatorState operator;
    private final OverlayBackend backend;
    private final PlanLoop.End end;
    private final ClusterStatus status;

    ClusterForecast(Ref cluster, ObjectNode resource, Overlay overlay, Forecaster.OperatorState operator) {
        this.cluster = cluster;
        this.overlay = overlay;
        this.operator = operator;
        names = Names.of(cluster);
        overlay.put(cluster, resource);
        backend = new OverlayBackend(cluster, overlay, operator.settings());
        backend.assume(operator.brokers().isEmpty() ? brokersAsRecorded(resource) : operator.brokers());
        end = backend.run();
        status = end.plan().status().orElse(ClusterStatus.EMPTY);
    }

    Forecast forecast(Effect effect, List<FieldChange> fields, List<String> notes) {
        boolean paused =
                withReason(ConditionType.Reconciling, StatusReasons.PAUSED).isPresent();
        Stream<Ref> children = backend.actions.keySet().stream().filter(ref -> !ref.equals(cluster));
        return new Forecast(
                cluster.kind().name(),
                cluster.namespace(),
                cluster.name(),
                effect,
                fields,
                children.map(this::changeOf).toList(),
                paused ? Optional.empty() : restart(),
                message(ConditionType.TemplateCurrent, Condition.Status.False),
                status.refusals().stream().map(ClusterForecast::redacted).toList(),
                message(ConditionType.NoWarnings, Condition.Status.False).stream()
                        .toList(),
                afterwards(),
                Stream.concat(notes.stream(), assumptions()).toList(),
                List.of());
    }

    private static Refusal redacted(Refusal refusal) {
        return new Refusal(refusal.field(), refusal.reason(), Redaction.withoutUriSecrets(refusal.message()));
    }

    private ObjectChange changeOf(Ref ref) {
        List<Action> actions = requireNonNull(backend.actions.get(ref));
        String reason = actions.get(0).reason();
        Optional<ObjectNode> before = overlay.initial(ref);
        Optional<ObjectNode> after = overlay.whole(ref);
        Effect effect = actions.stream().anyMatch(Action.Delete.class::isInstance) ? Effect.REPLACE : Effect.UPDATE;
        List<FieldChange> fields = List.of();
        Optional<JsonNode> object = Optional.empty();
        if (after.isEmpty()) {
            effect = Effect.DELETE;
        } else if (before.isEmpty()) {
            effect = Effect.CREATE;
            object = Optional.of(FieldChange.shown(ref.kind(), asSent(actions).orElse(after.get())));
        } else {
            fields = FieldChange.between(ref.kind(), before.get(), after.get());
        }
        return new ObjectChange(effect, ref.kind().name(), ref.name(), reason, fields, object);
    }

    /** The object as it is sent, since the result of a dry run has made-up addresses. */
    private static Optional<ObjectNode> asSent(List<Action> actions) {
        return actions.get(0) instanceof Action.Propose propose && propose.proposal() instanceof Proposal.Apply apply
                ? Optional.of(apply.desired().body())
                : Optional.empty();
    }

    private Optional<Forecast.Restart> restart() {
        String revision = overlay.whole(names.statefulSet())
                .map(statefulSet -> Json.text(statefulSet, "/status/updateRevision"))
                .orElse("");
        List<String> outdated = end.snapshot().pods().stream()
                .filter(pod -> !pod.revision().equals(revision))
                .map(BrokerPod::name)
                .toList();
        // A rollout that awaits approval counts as due, but restarts nothing.
        boolean held = !end.plan().rollout().isUnderWay()
                || withReason(ConditionType.RestartPending, RefusalReasons.AWAITING_APPROVAL)
                        .isPresent();
        Optional<Forecast.Restart> forMove = Optional.ofNullable(status.volumeMove())
                .map(move -> new Forecast.Restart(
                        move.remaining(),
                        "the volumes of " + String.join(", ", move.remaining()) + " are replaced",
                        false));
        return message(ConditionType.RestartPending, Condition.Status.True)
                .map(why -> new Forecast.Restart(outdated, why, held))
                .or(() -> forMove);
    }

    private List<String> afterwards() {
        List<String> steps = new ArrayList<>();
        int before = replicasOf(overlay.stored(names.statefulSet()));
        int after = replicasOf(overlay.whole(names.statefulSet()));
        if (withReason(ConditionType.Reconciling, InterNodeChecks.FULL_STOP).isPresent()) {
            steps.add("Every pod stops, and then all start again");
        } else if (after != before) {
            steps.add(
                    after == 0
                            ? "Every pod stops; the claims are kept"
                            : "The number of pods goes from %d to %d".formatted(before, after));
        }
        withReason(ConditionType.Reconciling, "AwaitingDeletion")
                .ifPresent(found -> steps.add("It waits. " + found.message()));
        if (status.restore() != null) {
            steps.add(
                    "The cluster is filled from the backup before it serves a client. Its children are made once that has been read");
        }
        VolumeMoveStatus move = status.volumeMove();
        if (move != null) {
            steps.add(
                    "New volumes are made, and checked to hold the data. Then %s stop one at a time, each until its data is copied"
                            .formatted(String.join(", ", move.remaining())));
        }
        for (BrokerTask task : end.plan().tasks()) {
            if (task instanceof PostDeployTask.SetPlugins) {
                steps.add("The plugins are changed on the running nodes");
            } else if (task instanceof SetUser) {
                steps.add("The brokers are given the default user's new credentials");
            } else if (task instanceof ReadPlacement placement
                    && placement.scope().purpose() == Placement.Purpose.LEAVING) {
                steps.add(
                        "Nodes leave one at a time, highest ordinal first. Each pod goes when its node holds nothing");
            }
        }
        return steps.stream().distinct().toList();
    }

    private Stream<String> assumptions() {
        List<String> notes = new ArrayList<>();
        backend.assumedSecrets.forEach(name ->
                notes.add("Secret " + name + " is not in the input, and is taken to exist with the right keys"));
        Optional<Version> started = StartedVersion.newestSeries(end.snapshot());
        boolean upgrades = overlay.whole(names.statefulSet())
                .flatMap(statefulSet ->
                        Version.ofImage(StatefulSetView.ofJson(statefulSet).brokerImage()))
                .filter(target -> started.filter(from -> !from.series().equals(target.series()))
                        .isPresent())
                .isPresent();
        if (upgrades && operator.brokers().isEmpty()) {
            notes.add(
                    "The brokers' feature flags are not known here. The operator holds the upgrade while a stable one is off");
        }
        if (upgrades) {
            notes.add("The deprecated features in use are taken from the status. The operator asks the brokers afresh");
        }
        if (backend.claimsAreHidden) {
            notes.add("You may not list the claims, so what depends on them is left out");
        }
        List<String> held = nodePortsOf(overlay.stored(names.clientService()));
        nodePortsOf(overlay.whole(names.clientService())).stream()
                .filter(port -> !held.contains(port) && !USUAL_NODE_PORTS.contains(Integer.parseInt(port)))
                .forEach(port -> notes.add("nodePort %s is outside the usual range, %s, which a dry run does not check"
                        .formatted(port, USUAL_NODE_PORTS)));
        return notes.stream();
    }

    /** With no operator to ask, the nodes are taken to be fit for an upgrade from the version that they have started. */
    private Map<String, Diagnostics.Broker> brokersAsRecorded(ObjectNode resource) {
        Stream<Optional<Version>> images =
                overlay.list(Kind.POD, names.namespace(), ChildMetadata.selectorText(names)).stream()
                        .map(pod -> Version.ofImage(BrokerPod.Origin.of(pod).image()));
        Optional<Version> recorded = KubeObject.of(cluster.kind(), resource)
                .meta()
                .annotation(Annotations.VERSION)
                .flatMap(Version::parse);
        NodeReport.Flags flags = new NodeReport.Flags(List.of(), false);
        Map<String, Diagnostics.Broker> brokers = new HashMap<>();
        images.flatMap(image -> image.or(() -> recorded).stream())
                .forEach(version ->
                        brokers.put(version.toString(), new Diagnostics.Broker(version.toString(), "", flags)));
        return brokers;
    }

    private Optional<String> message(ConditionType type, Condition.Status when) {
        return type.in(status, when).map(Condition::message).map(Redaction::withoutUriSecrets);
    }

    private Optional<Condition> withReason(ConditionType type, String reason) {
        return type.in(status).filter(found -> reason.equals(found.reason()));
    }

    private static int replicasOf(Optional<ObjectNode> statefulSet) {
        return statefulSet.map(found -> found.at("/spec/replicas").asInt(1)).orElse(0);
    }

    private static List<String> nodePortsOf(Optional<ObjectNode> service) {
        return service.map(found -> found.findValuesAsString("nodePort")).orElse(List.of());
    }
}
