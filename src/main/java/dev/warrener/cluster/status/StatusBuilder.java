package dev.warrener.cluster.status;

import static dev.warrener.cluster.observe.ConditionType.AllReplicasReady;
import static dev.warrener.cluster.observe.ConditionType.BrokersHealthy;
import static dev.warrener.cluster.observe.ConditionType.ClusterAvailable;
import static dev.warrener.cluster.observe.ConditionType.NoWarnings;
import static dev.warrener.cluster.observe.ConditionType.Ready;
import static dev.warrener.cluster.observe.ConditionType.ReconcileSuccess;
import static dev.warrener.cluster.observe.ConditionType.Reconciling;
import static dev.warrener.cluster.observe.ConditionType.RestartPending;
import static dev.warrener.cluster.observe.ConditionType.Stalled;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import dev.warrener.api.Condition;
import dev.warrener.api.Condition.Status;
import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.health.HealthStep;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.MissingInput;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.Json;
import dev.warrener.kube.Ref;
import dev.warrener.limit.Excerpt;
import dev.warrener.runtime.Conditions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns what a plan has found into the status. Each method returns the status only if it differs from the stored one.
 *
 * <p>GitOps tools read exact strings. Argo CD takes {@code ReconcileSuccess=False}, and Unknown on any other of
 * upstream's conditions, for a failure, so progress is {@code ReconcileSuccess=Unknown}. Flux reads {@code Reconciling}
 * and {@code Stalled}.
 */
public final class StatusBuilder {
    private static final int MOST_REFUSALS = 20;
    private static final int LONGEST_FIELD = 300;
    private static final int LONGEST_REASON = 1500;
    private static final int LONGEST_MESSAGE = 8000;

    private final Snapshot snapshot;
    private final ClusterStatus stored;
    private final long generation;
    private final Map<String, Condition> conditions = new LinkedHashMap<>();

    public StatusBuilder(Snapshot snapshot) {
        this.snapshot = snapshot;
        this.stored = snapshot.status().withOperations(snapshot.operations());
        this.generation = snapshot.cluster().meta().generation();

        stored.conditions().forEach(condition -> conditions.put(condition.type(), condition));
    }

    /** The status of a cluster that is being reconciled, from what the steps have returned. */
    public Optional<ClusterStatus> active(
            StepResult result, Optional<ClusterModel> model, Optional<Pods> pods, boolean isRestarting) {
        describePods(pods);

        set(NoWarnings, Status.True, "NoWarnings", "");
        setFirstOf(NoWarnings, Status.False, result.warnings());
        set(RestartPending, Status.False, "NoRestartNeeded", "");
        Optional<Effect.Report> health = Optional.empty();
        for (Effect.Report report : result.each(Effect.Report.class).toList()) {
            if (report.type() == BrokersHealthy) {
                health = Optional.of(report);
            } else {
                setFirstOf(report.type(), report.status(), report.reasons());
            }
        }
        health(pods, health).ifPresent(report -> setFirstOf(BrokersHealthy, report.status(), report.reasons()));

        Stream<Refusal> shown = result.refusals().stream().distinct().limit(MOST_REFUSALS);
        List<Refusal> refusals = shown.map(StatusBuilder::shortened).toList();
        List<StatusReason> waits = result.waits();
        List<StatusReason> stalls = new ArrayList<>();
        refusals.forEach(
                found -> stalls.add(StatusReason.stall(found.reason(), found.field() + ": " + found.message())));
        waits.stream().filter(StatusReason::needsPerson).forEach(stalls::add);
        if (!stalls.isEmpty()) {
            describeStall(
                    stalls, waits.stream().filter(wait -> !wait.needsPerson()).toList());
        } else if (!waits.isEmpty()) {
            describeProgress(waits, isRestarting);
        } else {
            boolean stopped = pods.filter(found -> found.wanted() == 0).isPresent();
            set(ReconcileSuccess, Status.True, "Success", "");
            set(Ready, Status.True, stopped ? StatusReasons.SCALED_TO_ZERO : "Ready", "");
            set(Reconciling, Status.False, "UpToDate", "");
            set(Stalled, Status.False, "NothingRefused", "");
        }
        return ifChanged(
                statusOf(refusals, model, pods, result).withOperations(Operations.next(snapshot, result, pods)));
    }

    public Optional<ClusterStatus> paused(Optional<Pods> pods) {
        describePods(pods);
        String message = "Nothing is changed while the label " + Annotations.PAUSE + " is true";
        set(NoWarnings, Status.False, "reconciliation paused", message);
        set(Reconciling, Status.False, StatusReasons.PAUSED, message);
        if (!snapshot.stored().isCurrent()) {
            set(ReconcileSuccess, Status.Unknown, StatusReasons.PAUSED, message);
            set(Stalled, Status.False, StatusReasons.PAUSED, message);
        }
        boolean isDone = snapshot.stored().isCurrent()
                && ReconcileSuccess.in(stored, Status.True).isPresent();
        boolean ready = isDone && pods.filter(Pods::allReady).isPresent();
        set(Ready, Status.of(ready), StatusReasons.PAUSED, message);
        set(
                BrokersHealthy,
                Status.Unknown,
                StatusReasons.PAUSED,
                "The brokers are not asked while reconciliation is paused");
        return build(currentRefusals(), Optional.empty(), pods, StepResult.NONE);
    }

    public Optional<ClusterStatus> withheld(MissingInput missing) {
        Optional<Pods> pods = Pods.cached(snapshot).filter(found -> missing.podsAreKnown());
        if (missing.podsAreKnown()) {
            describePods(pods);
        } else {
            set(AllReplicasReady, Status.Unknown, missing.reason(), "");
            set(ClusterAvailable, Status.Unknown, missing.reason(), "");
        }
        describeStall(List.of(StatusReason.stall(missing.reason(), missing.message())), List.of());
        String message = "The brokers are not asked while the cluster cannot be planned";
        set(BrokersHealthy, Status.Unknown, missing.reason(), message);
        return build(List.of(), Optional.empty(), pods, StepResult.NONE);
    }

    public Optional<ClusterStatus> failed(String cause) {
        Optional<Pods> pods = Pods.cached(snapshot);
        describePods(pods);
        set(ReconcileSuccess, Status.False, StatusReasons.ERROR, cause);
        set(Ready, Status.False, StatusReasons.ERROR, cause);
        set(Reconciling, Status.True, StatusReasons.RETRYING, cause);
        set(Stalled, Status.False, StatusReasons.RETRYING, "");
        return build(currentRefusals(), Optional.empty(), pods, StepResult.NONE);
    }

    /** Empty if the stored condition still holds: the same pods are ready, and are about to be asked again. */
    private Optional<Effect.Report> health(Optional<Pods> found, Optional<Effect.Report> reported) {
        Effect.Report unknown = new Effect.Report(BrokersHealthy, Status.Unknown, List.of(HealthStep.NO_ANSWER));
        if (found.isEmpty() || found.get().wanted() == 0) {
            return Optional.of(unknown);
        }
        Pods pods = found.get();
        if (pods.ready().size() >= pods.wanted()) {
            boolean storedHolds = BrokersHealthy.in(stored).isPresent()
                    && snapshot.brokers().polls().statusesOf(pods.readySet()).isPresent();
            return storedHolds ? reported : reported.or(() -> Optional.of(unknown));
        }
        if (!snapshot.stored().hasHeardBrokers()
                && pods.all().stream()
                        .noneMatch(pod -> pod.hasRun() && pod.startFailure().isPresent())) {
            return Optional.of(unknown);
        }
        // This needs no broker's answer, so it is written with the pod's change, in words that fit all of its stages.
        List<StatusReason> faults = new ArrayList<>();
        reported.filter(report -> report.status() == Status.False).ifPresent(report -> faults.addAll(report.reasons()));
        faults.add(new StatusReason(HealthStep.BROKER_DOWN, "Not every broker is running and ready"));
        return Optional.of(new Effect.Report(BrokersHealthy, Status.False, faults));
    }

    private void describeStall(List<StatusReason> stalls, List<StatusReason> others) {
        setFirstOf(ReconcileSuccess, Status.False, stalls);
        List<StatusReason> all = Stream.concat(stalls.stream(), others.stream()).toList();
        setFirstOf(Ready, Status.False, all);
        setFirstOf(Stalled, Status.True, stalls);
        // kstatus lets Reconciling win over Stalled, so the two are never both true.
        set(Reconciling, Status.False, "Stalled", others.isEmpty() ? "" : summary(others));
    }

    private void describeProgress(List<StatusReason> waits, boolean isRestarting) {
        // Once a generation has been reached, a pod that comes and goes does not undo that.
        if (!snapshot.stored().isCurrent()
                || ReconcileSuccess.in(stored, Status.True).isEmpty()
                || isRestarting) {
            set(ReconcileSuccess, Status.Unknown, "Initialising", summary(waits));
        }
        setFirstOf(Ready, Status.False, waits);
        setFirstOf(Reconciling, Status.True, waits);
        set(Stalled, Status.False, "NothingRefused", "");
    }

    private void describePods(Optional<Pods> found) {
        int ready = found.map(pods -> pods.ready().size()).orElse(0);
        int wanted = found.map(Pods::wanted).orElse(0);
        if (found.isEmpty()) {
            set(AllReplicasReady, Status.False, "MissingStatefulSet", "");
        } else if (wanted == 0) {
            set(AllReplicasReady, Status.False, StatusReasons.SCALED_TO_ZERO, "");
        } else if (ready >= wanted) {
            set(AllReplicasReady, Status.True, "AllPodsAreReady", "");
        } else {
            set(AllReplicasReady, Status.False, "NotAllPodsReady", ready + "/" + wanted + " pods are ready");
        }
        boolean served =
                ready > 0 && snapshot.children().containsKey(snapshot.names().clientService());
        set(ClusterAvailable, Status.of(served), served ? "AtLeastOneEndpointAvailable" : "NoEndpointsAvailable", "");
    }

    private Optional<ClusterStatus> build(
            List<Refusal> refusals, Optional<ClusterModel> model, Optional<Pods> pods, StepResult result) {
        return ifChanged(statusOf(refusals, model, pods, result));
    }

    private ClusterStatus statusOf(
            List<Refusal> refusals, Optional<ClusterModel> model, Optional<Pods> pods, StepResult result) {
        List<Condition> sorted = new ArrayList<>(conditions.values());
        sorted.sort(Comparator.comparing(StatusBuilder::place));
        int ready = pods.map(found -> found.ready().size()).orElse(0);
        Optional<NodeStatuses> statuses = snapshot.brokers().polls().statuses();
        Optional<NodeStatuses> current = pods.filter(unused -> ready > 0)
                .map(Pods::readySet)
                .flatMap(snapshot.brokers().polls()::statusesOf);
        Optional<List<String>> deprecated =
                statuses.flatMap(NodeStatuses::deprecations).map(found -> found.inUse());
        Optional<Ref> userSecret = model.flatMap(ClusterModel::userSecret);
        ClusterStatus.Binding binding =
                userSecret.map(Ref::name).map(ClusterStatus.Binding::new).orElse(null);
        return new ClusterStatus(
                sorted,
                generation,
                pods.map(Pods::wanted).orElse(0),
                ready,
                ChildMetadata.selectorText(snapshot.names()),
                refusals,
                model.isPresent() ? defaultUser(model.get()) : stored.defaultUser(),
                model.isPresent() ? binding : stored.binding(),
                current.map(NodeStatuses::quorumStatus).orElse(NodeStatuses.QUORUM_UNKNOWN),
                deprecated.orElse(stored.deprecatedFeaturesUsed()),
                statuses.map(StatusBuilder::versions)
                        .filter(not(String::isEmpty))
                        .orElse(stored.version()),
                result.last(Effect.Restoring.class, new Effect.Restoring(stored.restore()))
                        .status(),
                result.last(Effect.Moving.class, new Effect.Moving(stored.volumeMove()))
                        .status(),
                stored.operations());
    }

    private Optional<ClusterStatus> ifChanged(ClusterStatus status) {
        return asStored(status).equals(stored) ? Optional.empty() : Optional.of(status);
    }

    /** Upstream's CRD prunes our additions. A stored status that has our conditions but no selector shows that it does. */
    private ClusterStatus asStored(ClusterStatus status) {
        if (stored.selector() != null || Stalled.in(stored).isEmpty()) {
            return status;
        }
        ObjectNode tree =
                Json.tree(status).remove(List.of("replicas", "readyReplicas", "selector", "refusals", "version"));
        Json.objects(tree.path("conditions")).forEach(condition -> condition.remove("observedGeneration"));
        return Json.bind(tree, ClusterStatus.class);
    }

    private static ClusterStatus.DefaultUser defaultUser(ClusterModel model) {
        Names names = model.names();
        Map<String, String> keys = Map.of("username", "username", "password", "password");
        Optional<String> name = model.userSecret().map(Ref::name);
        var secret = name.map(found -> new ClusterStatus.SecretReference(found, names.namespace(), keys));
        var service = new ClusterStatus.ServiceReference(names.clientService().name(), names.namespace());
        return new ClusterStatus.DefaultUser(secret.orElse(null), service);
    }

    private static String versions(NodeStatuses statuses) {
        Stream<String> versions = statuses.runningReports().map(NodeReport::version);
        return versions.distinct().sorted().collect(joining(", "));
    }

    private List<Refusal> currentRefusals() {
        return snapshot.stored().isCurrent() ? stored.refusals() : List.of();
    }

    /** The first of the reasons is the condition's reason, and all of them make up its message. */
    private void setFirstOf(ConditionType type, Status status, List<StatusReason> reasons) {
        if (!reasons.isEmpty()) {
            set(type, status, reasons.get(0).reason(), summary(reasons));
        }
    }

    private void set(ConditionType type, Status status, String reason, String message) {
        String since = Conditions.transitionTime(type.in(stored), status, snapshot.now());
        conditions.put(type.name(), new Condition(type.name(), status, reason, message, since, generation));
    }

    private static String summary(List<StatusReason> reasons) {
        Stream<String> messages = reasons.stream().map(reason -> Excerpt.of(reason.message(), LONGEST_REASON));
        String all = messages.distinct().collect(joining(". ", "", "."));
        return all.equals(".") ? "" : Excerpt.of(all, LONGEST_MESSAGE);
    }

    private static Refusal shortened(Refusal refusal) {
        String field = Excerpt.of(refusal.field(), LONGEST_FIELD);
        return new Refusal(field, refusal.reason(), Excerpt.of(refusal.message(), LONGEST_REASON));
    }

    /** Conditions that are not ours come last. */
    private static int place(Condition condition) {
        return (int) Stream.of(ConditionType.values())
                .takeWhile(type -> !type.name().equals(condition.type()))
                .count();
    }
}
