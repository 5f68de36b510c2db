package dev.warrener.cluster.status;

import dev.warrener.api.Condition;
import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.health.HealthStep;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.MissingInput;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.rollout.RolloutStep;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.limit.Excerpt;

import static java.util.stream.Collectors.joining;

import dev.warrener.api.Condition.Status;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    public static final String LOCKED_OUT = "LockedOut";
    public static final String BROKER_DOWN = "BrokerDown";

    private static final String ALL_REPLICAS_READY = "AllReplicasReady";
    private static final String CLUSTER_AVAILABLE = "ClusterAvailable";
    private static final String NO_WARNINGS = "NoWarnings";
    private static final String RECONCILE_SUCCESS = "ReconcileSuccess";
    private static final String READY = "Ready";
    private static final String RECONCILING = "Reconciling";
    private static final String STALLED = "Stalled";
    private static final String RESTART_PENDING = "RestartPending";
    private static final String TEMPLATE_CURRENT = "TemplateCurrent";
    private static final String BROKERS_HEALTHY = "BrokersHealthy";
    private static final List<String> ORDER = List.of(
            ALL_REPLICAS_READY,
            CLUSTER_AVAILABLE,
            NO_WARNINGS,
            RECONCILE_SUCCESS,
            READY,
            RECONCILING,
            STALLED,
            RESTART_PENDING,
            TEMPLATE_CURRENT,
            BROKERS_HEALTHY);
    private static final int MOST_REFUSALS = 20;
    private static final int LONGEST_FIELD = 300;
    private static final int LONGEST_FINDING = 1500;
    private static final int LONGEST_MESSAGE = 8000;

    private final Draft draft;
    private final Snapshot snapshot;
    private final ClusterStatus stored;
    private final long generation;
    private final Map<String, Condition> conditions = new LinkedHashMap<>();

    public StatusBuilder(Draft draft) {
        this.draft = draft;
        this.snapshot = draft.snapshot();
        this.stored = snapshot.status();
        this.generation = snapshot.cluster().meta().generation();
        stored.conditions().forEach(condition -> conditions.put(condition.type(), condition));
    }

    public static boolean isOfCurrentGeneration(Snapshot snapshot) {
        return Objects.equals(
                snapshot.status().observedGeneration(),
                snapshot.cluster().meta().generation());
    }

    /** Whether a broker of this cluster has ever answered. The status outlasts a {@code kubectl replace}. */
    public static boolean hasHeardBrokers(KubeObject cluster) {
        return cluster.meta().annotation(Annotations.VERSION).isPresent()
                || cluster.status().hasNonNull("version");
    }

    /** Whether the stored status has the brokers answering, and accepting the default user. */
    public static boolean hasBeenLetIn(Snapshot snapshot) {
        ClusterStatus stored = snapshot.status();
        return stored.version() != null
                && stored.conditions().stream().noneMatch(condition -> LOCKED_OUT.equals(condition.reason()));
    }

    /** So that a new process does not wait all over again before it says so. */
    public static boolean isStalledOn(Snapshot snapshot, String reason) {
        return snapshot.condition(STALLED)
                .filter(stalled -> stalled.status() == Status.True && reason.equals(stalled.reason()))
                .isPresent();
    }

    public static boolean hasAllPodsReady(Snapshot snapshot) {
        return snapshot.condition(ALL_REPLICAS_READY)
                .filter(ready -> ready.status() == Status.True)
                .isPresent();
    }

    public static boolean restsOnBrokers(Snapshot snapshot) {
        return snapshot.condition(BROKERS_HEALTHY)
                .filter(healthy -> healthy.status() != Status.Unknown)
                .isPresent();
    }

    /** Whether the stored status waits for pods already, and counts fewer as ready than this. */
    public static boolean awaitsMorePods(Snapshot snapshot, int ready) {
        ClusterStatus stored = snapshot.status();
        return isOfCurrentGeneration(snapshot)
                && stored.readyReplicas() < ready
                && stored.conditions().stream()
                        .anyMatch(condition ->
                                condition.type().equals(READY) && "PodsNotReady".equals(condition.reason()));
    }

    /** Now, if the stored status still has all pods ready. */
    public static Instant notAllReadySince(Snapshot snapshot) {
        return snapshot.condition(ALL_REPLICAS_READY)
                .filter(condition -> condition.status() == Status.False)
                .map(Condition::lastTransitionTime)
                .map(Instant::parse)
                .orElse(snapshot.now());
    }

    public Optional<ClusterStatus> active(Optional<ClusterModel> model, Optional<KubeObject> statefulSet) {
        Optional<Pods> pods = statefulSet.map(found -> Pods.of(snapshot, found));
        describePods(pods);
        setFirstOf(NO_WARNINGS, Status.False, draft.warnings);
        if (draft.warnings.isEmpty()) {
            set(NO_WARNINGS, Status.True, "NoWarnings", "");
        }

        describeBrokers(pods);
        if (model.isPresent()) {
            draft.deferred.ifPresentOrElse(
                    deferred -> setFirstOf(TEMPLATE_CURRENT, Status.False, List.of(deferred)),
                    () -> set(TEMPLATE_CURRENT, Status.True, "NothingDeferred", ""));
        }

        List<Refusal> refusals = draft.refusals.stream()
                .distinct()
                .limit(MOST_REFUSALS)
                .map(StatusBuilder::shortened)
                .toList();
        List<StatusReason> stalls = Stream.concat(
                        refusals.stream()
                                .map(refusal ->
                                        StatusReason.stall(refusal.reason(), refusal.field() + ": " + refusal.message())),
                        draft.waits.stream().filter(StatusReason::needsPerson))
                .toList();
        if (!stalls.isEmpty()) {
            describeStall(stalls);
        } else if (!draft.waits.isEmpty()) {
            describeProgress();
        } else {
            boolean stopped = pods.filter(found -> found.wanted() == 0).isPresent();
            set(RECONCILE_SUCCESS, Status.True, "Success", "");
            set(READY, Status.True, stopped ? "ScaledToZero" : "Ready", "");
            set(RECONCILING, Status.False, "UpToDate", "");
            set(STALLED, Status.False, "NothingRefused", "");
        }
        return build(refusals, model, pods);
    }

    public Optional<ClusterStatus> paused(Optional<KubeObject> statefulSet) {
        Optional<Pods> pods = statefulSet.map(found -> Pods.of(snapshot, found));
        describePods(pods);
        String message = "Nothing is changed while the label " + Annotations.PAUSE + " is true";
        set(NO_WARNINGS, Status.False, "reconciliation paused", message);
        set(RECONCILING, Status.False, "Paused", message);
        if (!isOfCurrentGeneration(snapshot)) {
            set(RECONCILE_SUCCESS, Status.Unknown, "Paused", message);
            set(STALLED, Status.False, "Paused", message);
        }
        boolean ready = is(RECONCILE_SUCCESS, Status.True)
                && pods.filter(Pods::allReady).isPresent();
        set(READY, Status.of(ready), "Paused", message);
        set(BROKERS_HEALTHY, Status.Unknown, "Paused", "The brokers are not asked while reconciliation is paused");
        return build(currentRefusals(), Optional.empty(), pods);
    }

    public Optional<ClusterStatus> withheld(MissingInput missing) {
        Optional<Pods> pods = cachedPods().filter(found -> missing.podsAreKnown());
        if (missing.podsAreKnown()) {
            describePods(pods);
        } else {
            set(ALL_REPLICAS_READY, Status.Unknown, missing.reason(), "");
            set(CLUSTER_AVAILABLE, Status.Unknown, missing.reason(), "");
        }
        describeStall(List.of(StatusReason.stall(missing.reason(), missing.message())));
        set(
                BROKERS_HEALTHY,
                Status.Unknown,
                missing.reason(),
                "The brokers are not asked while the cluster cannot be planned");
        return build(List.of(), Optional.empty(), pods);
    }

    public Optional<ClusterStatus> failed(String cause) {
        Optional<Pods> pods = cachedPods();
        describePods(pods);
        set(RECONCILE_SUCCESS, Status.False, "Error", cause);
        set(READY, Status.False, "Error", cause);
        set(RECONCILING, Status.True, "Retrying", cause);
        set(STALLED, Status.False, "Retrying", "");
        return build(currentRefusals(), Optional.empty(), pods);
    }

    private Optional<Pods> cachedPods() {
        return Optional.ofNullable(snapshot.children().get(snapshot.names().statefulSet()))
                .map(found -> Pods.of(snapshot, found));
    }

    private void describeBrokers(Optional<Pods> pods) {
        draft.pendingRestart.ifPresentOrElse(
                pending -> setFirstOf(RESTART_PENDING, Status.True, List.of(pending)),
                () -> set(RESTART_PENDING, Status.False, "NoRestartNeeded", ""));
        diagnosis(pods).ifPresent(health -> setFirstOf(BROKERS_HEALTHY, health.healthy(), health.findings()));
    }

    /** Empty if the stored condition still holds: the same pods are ready, and are about to be asked again. */
    private Optional<Draft.Diagnosis> diagnosis(Optional<Pods> found) {
        Optional<Pods> running = found.filter(pods -> pods.wanted() > 0);
        if (running.isEmpty()) {
            return Optional.of(HealthStep.UNKNOWN);
        }
        Pods pods = running.get();
        if (pods.ready().size() < pods.wanted()) {
            return Optional.of(whileOneIsDown(pods));
        }
        boolean storedHolds = conditions.containsKey(BROKERS_HEALTHY)
                && BrokerView.ofTheReadyPods(snapshot, pods).isPresent();
        return draft.health.isPresent() || storedHolds ? draft.health : Optional.of(HealthStep.UNKNOWN);
    }

    /** This needs no survey, so it is written together with the pod's change, and in words that outlast the pod's stages. */
    private Draft.Diagnosis whileOneIsDown(Pods pods) {
        boolean failing = pods.all().stream()
                .anyMatch(pod -> pod.hasRun() && pod.startFailure().isPresent());
        if (!failing && !hasHeardBrokers(snapshot.cluster())) {
            return HealthStep.UNKNOWN;
        }
        Stream<StatusReason> ailments = draft.health.stream()
                .filter(health -> health.healthy() == Status.False)
                .flatMap(health -> health.findings().stream());
        StatusReason down = new StatusReason(BROKER_DOWN, "Not every broker is running and ready");
        return new Draft.Diagnosis(
                Status.False, Stream.concat(ailments, Stream.of(down)).toList());
    }

    private void describeStall(List<StatusReason> stalls) {
        List<StatusReason> others =
                draft.waits.stream().filter(wait -> !wait.needsPerson()).toList();
        setFirstOf(RECONCILE_SUCCESS, Status.False, stalls);
        setFirstOf(
                READY,
                Status.False,
                Stream.concat(stalls.stream(), others.stream()).toList());
        setFirstOf(STALLED, Status.True, stalls);
        // kstatus lets Reconciling win over Stalled, so the two are never both true.
        set(RECONCILING, Status.False, "Stalled", others.isEmpty() ? "" : summary(others));
    }

    private void describeProgress() {
        // Once a generation has been reached, a pod that comes and goes does not undo that.
        boolean reached = isOfCurrentGeneration(snapshot)
                && is(RECONCILE_SUCCESS, Status.True)
                && draft.waits.stream().noneMatch(wait -> wait.reason().equals(RolloutStep.UNDER_WAY));
        if (!reached) {
            set(RECONCILE_SUCCESS, Status.Unknown, "Initialising", summary(draft.waits));
        }
        setFirstOf(READY, Status.False, draft.waits);
        setFirstOf(RECONCILING, Status.True, draft.waits);
        set(STALLED, Status.False, "NothingRefused", "");
    }

    private void describePods(Optional<Pods> found) {
        int ready = found.map(pods -> pods.ready().size()).orElse(0);
        int wanted = found.map(Pods::wanted).orElse(0);
        if (found.isEmpty()) {
            set(ALL_REPLICAS_READY, Status.False, "MissingStatefulSet", "");
        } else if (wanted == 0) {
            set(ALL_REPLICAS_READY, Status.False, "ScaledToZero", "");
        } else if (ready >= wanted) {
            set(ALL_REPLICAS_READY, Status.True, "AllPodsAreReady", "");
        } else {
            set(ALL_REPLICAS_READY, Status.False, "NotAllPodsReady", ready + "/" + wanted + " pods are ready");
        }
        boolean served =
                ready > 0 && snapshot.children().containsKey(snapshot.names().clientService());
        set(CLUSTER_AVAILABLE, Status.of(served), served ? "AtLeastOneEndpointAvailable" : "NoEndpointsAvailable", "");
    }

    private Optional<ClusterStatus> build(List<Refusal> refusals, Optional<ClusterModel> model, Optional<Pods> pods) {
        Names names = snapshot.names();
        int ready = pods.map(found -> found.ready().size()).orElse(0);
        Optional<NodeStatuses> statuses = snapshot.memory().brokers().statuses();
        ClusterStatus status = new ClusterStatus(
                conditions.values().stream()
                        .sorted(Comparator.comparing(StatusBuilder::place))
                        .toList(),
                generation,
                pods.map(Pods::wanted).orElse(0),
                ready,
                ChildMetadata.selectorText(names),
                refusals,
                model.isPresent() ? defaultUser(model.get()) : stored.defaultUser(),
                model.isPresent()
                        ? model
                                .get()
                                .userSecret()
                                .map(secret -> new ClusterStatus.Binding(secret.name()))
                                .orElse(null)
                        : stored.binding(),
                pods.filter(unused -> ready > 0)
                        .flatMap(found -> BrokerView.ofTheReadyPods(snapshot, found))
                        .map(NodeStatuses::quorumStatus)
                        .orElse(NodeStatuses.QUORUM_UNKNOWN),
                statuses.flatMap(NodeStatuses::deprecations)
                        .map(NodeStatuses.Deprecations::inUse)
                        .orElse(stored.deprecatedFeaturesUsed()),
                statuses.map(StatusBuilder::versions)
                        .filter(versions -> !versions.isEmpty())
                        .orElse(stored.version()));
        return asStored(status).equals(stored) ? Optional.empty() : Optional.of(status);
    }

    /** Upstream's CRD prunes our additions. A stored status that has our conditions but no selector shows that it does. */
    private ClusterStatus asStored(ClusterStatus status) {
        if (stored.selector() != null
                || stored.conditions().stream()
                        .noneMatch(condition -> condition.type().equals(STALLED))) {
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
        return new ClusterStatus.DefaultUser(
                model
                        .userSecret()
                        .map(secret -> new ClusterStatus.SecretReference(secret.name(), names.namespace(), keys))
                        .orElse(null),
                new ClusterStatus.ServiceReference(names.clientService().name(), names.namespace()));
    }

    private static String versions(NodeStatuses statuses) {
        return statuses.runningReports()
                .map(NodeReport::version)
                .distinct()
                .sorted()
                .collect(joining(", "));
    }

    private List<Refusal> currentRefusals() {
        return isOfCurrentGeneration(snapshot) ? stored.refusals() : List.of();
    }

    private boolean is(String type, Status status) {
        Condition condition = conditions.get(type);
        return condition != null && condition.status() == status;
    }

    /** The first finding gives the reason, and all of them the message. */
    private void setFirstOf(String type, Status status, List<StatusReason> findings) {
        if (!findings.isEmpty()) {
            set(type, status, findings.get(0).reason(), summary(findings));
        }
    }

    private void set(String type, Status status, String reason, String message) {
        Condition before = conditions.get(type);
        String since = before != null && before.status() == status && before.lastTransitionTime() != null
                ? before.lastTransitionTime()
                : snapshot.now().truncatedTo(ChronoUnit.SECONDS).toString();
        conditions.put(type, new Condition(type, status, reason, message, since, generation));
    }

    private static String summary(List<StatusReason> findings) {
        String all = findings.stream()
                .map(finding -> Excerpt.of(finding.message(), LONGEST_FINDING))
                .distinct()
                .collect(joining(". ", "", "."));
        return Excerpt.of(all, LONGEST_MESSAGE);
    }

    private static Refusal shortened(Refusal refusal) {
        return new Refusal(
                Excerpt.of(refusal.field(), LONGEST_FIELD),
                refusal.reason(),
                Excerpt.of(refusal.message(), LONGEST_FINDING));
    }

    private static int place(Condition condition) {
        return ORDER.contains(condition.type()) ? ORDER.indexOf(condition.type()) : ORDER.size();
    }
}
