package dev.warrener.cli.forecast;

import dev.warrener.api.cluster.OperationStatus;
import dev.warrener.broker.Credentials;
import dev.warrener.broker.NodeReport;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.cluster.Diagnostics;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.StoredStatus;
import dev.warrener.cluster.plan.Backend;
import dev.warrener.cluster.plan.Plan;
import dev.warrener.cluster.plan.PlanLoop;
import dev.warrener.cluster.plan.Planner;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.storage.VolumeExpansionStep;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.SecretChecks;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.MergePatch;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.kube.client.ApiException;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Runs the operator's own plan loop, with writes that go no further than an {@link Overlay}. */
final class OverlayBackend implements Backend {
    final Map<Ref, List<Action>> actions = new LinkedHashMap<>();
    final Set<String> assumedSecrets = new TreeSet<>();
    boolean claimsAreHidden;

    private final Ref cluster;
    private final Names names;
    private final Overlay overlay;
    private final ClusterSettings settings;
    private final StoredStatus status;
    private final ClusterMemory memory;
    private final DryRuns dryRuns;

    private final GeneratedCredentials generated = GeneratedCredentials.draw();
    private final Instant now = Instant.now();

    OverlayBackend(Ref cluster, Overlay overlay, ClusterSettings settings) {
        this.cluster = cluster;
        this.overlay = overlay;
        this.settings = settings;
        names = Names.of(cluster);
        KubeObject resource = overlay.get(cluster).orElseThrow();
        status = StoredStatus.of(resource);
        memory = new ClusterMemory(resource.meta().uid());
        dryRuns = new DryRuns(overlay);
    }

    /** Enough for the upgrade gate. No restart can be planned on it, since it is of no pods in particular. */
    void assume(Map<String, Diagnostics.Broker> brokers) {
        Map<String, NodeReport> reports = new HashMap<>();
        brokers.forEach((pod, broker) -> reports.put(
                pod,
                new NodeReport(
                        true,
                        broker.version(),
                        broker.erlang(),
                        Set.of(),
                        Set.of(),
                        false,
                        List.of(),
                        Optional.empty(),
                        broker.flags(),
                        NodeReport.Data.UNKNOWN)));
        List<String> inUse = status.value().deprecatedFeaturesUsed();
        Optional<NodeStatuses.Deprecations> deprecations = Optional.of(new NodeStatuses.Deprecations(inUse, now));
        NodeStatuses.Scope noPods = NodeStatuses.Scope.NONE;
        LogCheck logs = new LogCheck.NotNeeded();
        NodeStatuses statuses = new NodeStatuses(
                noPods, now, reports, NodeStatuses.QUORUM_UNKNOWN, false, Optional.empty(), deprecations, logs);
        memory.brokers().setStatuses(statuses);
        memory.brokers().assumeAllPlugins();
    }

    PlanLoop.End run() {
        // A forecast stores no status, so it could not get past the wait for an expansion to be recorded.
        OperationStatus expansion = new OperationStatus(VolumeExpansionStep.OPERATION, "", now.toString(), null);
        List<OperationStatus> stored = status.value().operations();
        memory.previous()
                .keepOperations(
                        Stream.concat(stored.stream(), Stream.of(expansion)).toList());
        Function<Snapshot, Plan> planner =
                snapshot -> Planner.plan(snapshot, settings).withoutWritesToPods();
        return new PlanLoop(planner, this, new LookupResults(), memory, Clock.fixed(now, ZoneOffset.UTC))
                .run()
                .toSingle()
                .blockingGet();
    }

    @Override
    public Optional<Snapshot> observe(LookupResults lookups) {
        Map<Ref, KubeObject> children = new HashMap<>();
        names.children().forEach(ref -> child(ref).ifPresent(child -> children.put(ref, child)));
        claims().forEach(claim -> children.put(claim.ref(), claim));
        List<BrokerPod> pods = overlay.list(Kind.POD, names.namespace(), ChildMetadata.selectorText(names)).stream()
                .peek(BrokerPod::trim)
                .map(pod -> BrokerPod.of(KubeObject.of(Kind.POD, pod)))
                .filter(pod -> names.ordinalOf(pod.name()).isPresent())
                .sorted(Comparator.comparing(pod -> names.ordinalOf(pod.name()).orElseThrow()))
                .toList();
        List<KubeObject> budgets = list(Kind.DISRUPTION_BUDGET, "");
        overlay.setAside().filter(this::isPlannedFrom).findFirst().ifPresent(object -> {
            throw new Overlay.SetAsideException(object);
        });
        ObjectNode resource = overlay.whole(cluster).orElseThrow();
        // With no generation observed, the planner gives a status even if the stored one is right.
        resource.withObjectProperty("status").remove(List.of("observedGeneration", "operations"));
        // A restore and a volume move begin by saying so in the status, which is where their forecast ends.
        resource.withObjectProperty("status").remove(List.of("restore", "volumeMove"));
        KubeObject object = KubeObject.of(cluster.kind(), resource);
        return Optional.of(
                Snapshot.of(object, children, pods, List.of(), budgets, true, lookups, memory, generated, now));
    }

    /** Only a cluster that asks for a NetworkPolicy needs the right to read one, and its plan reads it again. */
    private Optional<KubeObject> child(Ref ref) {
        try {
            return overlay.get(ref);
        } catch (ApiException e) {
            if (!ApiException.hasCode(e, 403) || !ref.kind().equals(Kind.NETWORK_POLICY)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private boolean isPlannedFrom(KubeObject object) {
        Kind kind = object.ref().kind();
        return kind.equals(Kind.CLAIM)
                ? names.ordinalOfClaim(object.name()).isPresent()
                : kind.equals(Kind.POD) || kind.equals(Kind.DISRUPTION_BUDGET);
    }

    /** Whoever may not list them still gets a forecast of all else. */
    private List<KubeObject> claims() {
        if (claimsAreHidden) {
            return List.of();
        }
        Optional<List<KubeObject>> read =
                Inspector.ifAllowed(() -> list(Kind.CLAIM, ChildMetadata.selectorText(names)).stream()
                        .filter(claim -> names.ordinalOfClaim(claim.name()).isPresent())
                        .toList());
        claimsAreHidden = read.isEmpty();
        return read.orElse(List.of());
    }

    @Override
    public Single<Optional<ObjectNode>> read(Ref ref) {
        return Single.fromCallable(() -> overlay.whole(ref));
    }

    @Override
    public Single<Optional<KubeObject>> readSecret(Ref ref) {
        return Single.fromCallable(() -> overlay.get(ref).or(() -> assumed(ref)));
    }

    @Override
    public Single<List<KubeObject>> listLabelled(Kind kind) {
        return Single.fromCallable(() -> list(kind, ChildMetadata.selectorText(names)));
    }

    /** Secrets are rarely kept beside the manifests, so with no server to ask, a missing one is no mistake. */
    private Optional<KubeObject> assumed(Ref secret) {
        if (overlay.server().isPresent()) {
            return Optional.empty();
        }
        assumedSecrets.add(secret.name());
        String any = SecretChecks.ASSUMED;
        SecretData data =
                new SecretData(Map.of("tls.crt", any, "tls.key", any, "ca.crt", any, Credentials.CONF_KEY, "#"));
        return Optional.of(KubeObject.of(Kind.SECRET, Json.object().set("data", data.encoded())));
    }

    @Override
    public Single<Optional<List<KubeObject>>> search(Lookup.Search search) {
        return Single.just(Optional.of(List.of()));
    }

    @Override
    public Single<Optional<String>> tryPatch(Lookup.TryPatch patch) {
        return Single.just(Optional.empty());
    }

    @Override
    public Completable dryRun(Proposal proposal) {
        return Completable.fromCallable(() -> dryRuns.outcomeOf(proposal));
    }

    @Override
    public Single<KubeObject> send(Proposal proposal) {
        return Single.fromCallable(() -> {
            ObjectNode result = dryRuns.outcomeOf(proposal);
            if (proposal.target().kind().equals(Kind.STATEFUL_SET)) {
                new Revisions(overlay, names).settle(result);
            }
            overlay.put(proposal.target(), result);
            return KubeObject.of(proposal.target().kind(), result);
        });
    }

    @Override
    public Completable patch(Action.PatchMetadata action) {
        ObjectNode patch = Json.object().set("metadata", action.metadata());
        return Completable.fromAction(() -> overlay.put(
                action.target(), MergePatch.apply(overlay.whole(action.target()).orElseThrow(), patch)));
    }

    @Override
    public Completable patch(Action.Patch action) {
        return Completable.error(new IllegalStateException("a forecast changes no volume"));
    }

    @Override
    public Completable delete(Action.Delete delete) {
        return Completable.fromAction(() -> overlay.remove(delete.target()));
    }

    @Override
    public Completable change(Action.PodAction action) {
        return Completable.error(new IllegalStateException("a forecast changes no pod"));
    }

    @Override
    public void done(Action action) {
        actions.computeIfAbsent(action.target(), unused -> new ArrayList<>()).add(action);
    }

    @Override
    public String quote(ApiException rejection) {
        return Redaction.message(rejection.getMessage());
    }

    private List<KubeObject> list(Kind kind, String labelSelector) {
        return overlay.list(kind, names.namespace(), labelSelector).stream()
                .map(json -> KubeObject.of(kind, json))
                .toList();
    }
}
