package dev.warrener.cli.forecast;

import dev.warrener.broker.Credentials;
import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.Diagnostics;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.PreviousReconciles;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Plan;
import dev.warrener.cluster.plan.Planner;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.ApiException;
import dev.warrener.kube.Applied;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.kube.Sync;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A pass of the operator's, with the same planner, whose writes go no further than an {@link Overlay}. */
final class OverlayBackend {
    private static final int MOST_ROUNDS = 300;

    /** The last plan, which has nothing left to write, and what it was made from. */
    record End(Plan plan, Snapshot snapshot) {}

    final Map<Ref, List<Action>> actions = new LinkedHashMap<>();
    final Set<String> assumedSecrets = new TreeSet<>();
    boolean claimsAreHidden;

    private final Ref cluster;
    private final Names names;
    private final Overlay overlay;
    private final ClusterSettings policy;
    private final ClusterMemory memory;
    private final DryRuns dryRuns;
    private final LookupResults answers = new LookupResults();
    private final GeneratedCredentials generated = GeneratedCredentials.draw();
    private final Instant now = Instant.now();

    OverlayBackend(Ref cluster, Overlay overlay, ClusterSettings policy) {
        this.cluster = cluster;
        this.overlay = overlay;
        this.policy = policy;
        names = Names.of(cluster);
        memory = new ClusterMemory(overlay.get(cluster).orElseThrow().meta().uid());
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
        List<String> inUse = overlay.whole(cluster)
                .orElseThrow()
                .at("/status/deprecatedFeaturesUsed")
                .valueStream()
                .map(JsonNode::asString)
                .toList();
        Optional<NodeStatuses.Deprecations> deprecations = Optional.of(new NodeStatuses.Deprecations(inUse, now));
        NodeStatuses statuses = new NodeStatuses(
                "",
                now,
                reports,
                NodeStatuses.QUORUM_UNKNOWN,
                false,
                Optional.empty(),
                deprecations,
                new LogCheck.NotNeeded());
        memory.brokers().setStatuses(statuses);
        memory.brokers().assumeAllPlugins();
    }

    End run() {
        for (int round = 0; round < MOST_ROUNDS; round++) {
            Snapshot snapshot = observe();
            Plan plan = Planner.plan(snapshot, policy);
            // What becomes of a pod depends on its broker, so the forecast ends there.
            List<Action> writes = plan.actions().stream()
                    .filter(action -> !action.target().kind().equals(Kind.POD))
                    .toList();
            if (plan.lookups().isEmpty() && writes.isEmpty()) {
                return new End(plan, snapshot);
            }
            plan.lookups().forEach(this::answer);
            writes.forEach(this::perform);
        }
        throw new IllegalStateException("the plan for " + cluster + " does not come to rest");
    }

    private Snapshot observe() {
        Map<Ref, KubeObject> children = new HashMap<>();
        names.children().forEach(ref -> overlay.get(ref).ifPresent(child -> children.put(ref, child)));
        claims().forEach(claim -> children.put(claim.ref(), claim));
        List<BrokerPod> pods = overlay.list(Kind.POD, names.namespace(), ChildMetadata.selectorText(names)).stream()
                .peek(BrokerPod::trim)
                .map(pod -> BrokerPod.of(KubeObject.of(Kind.POD, pod)))
                .filter(pod -> names.ordinalOf(pod.name()).isPresent())
                .sorted(Comparator.comparing(pod -> names.ordinalOf(pod.name()).orElseThrow()))
                .toList();
        List<KubeObject> budgets = list(Kind.DISRUPTION_BUDGET, "");
        overlay.setAside().filter(this::isPlannedFrom).findFirst().ifPresent(object -> {
            throw new Withheld(object);
        });
        ObjectNode resource = overlay.whole(cluster).orElseThrow();
        // With no generation observed, the planner gives a status even if the stored one is right.
        resource.withObjectProperty("status").remove("observedGeneration");
        return new Snapshot(
                KubeObject.of(cluster.kind(), resource),
                children,
                pods,
                List.of(),
                budgets,
                true,
                answers,
                memory,
                generated,
                now);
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
        try {
            return list(Kind.CLAIM, ChildMetadata.selectorText(names)).stream()
                    .filter(claim -> names.ordinalOfClaim(claim.name()).isPresent())
                    .toList();
        } catch (ApiException e) {
            if (!ApiException.hasCode(e, 403)) {
                throw e;
            }
            claimsAreHidden = true;
            return List.of();
        }
    }

    private void answer(Lookup question) {
        if (question instanceof Lookup.Read read) {
            answers.read(read.ref(), overlay.whole(read.ref()));
        } else if (question instanceof Lookup.ReadSecret follow) {
            answers.followed(follow.secret(), overlay.get(follow.secret()).or(() -> assumed(follow.secret())));
        } else if (question instanceof Lookup.ListLabelled list) {
            answers.listed(list.kind(), list(list.kind(), ChildMetadata.selectorText(names)));
        } else {
            tryOut(((Lookup.DryRun) question).proposal());
        }
    }

    /** Secrets are rarely kept beside the manifests, so with no server to ask, a missing one is no mistake. */
    private Optional<KubeObject> assumed(Ref secret) {
        if (overlay.server().isPresent()) {
            return Optional.empty();
        }
        assumedSecrets.add(secret.name());
        SecretData data =
                new SecretData(Map.of("tls.crt", "-", "tls.key", "-", "ca.crt", "-", Credentials.CONF_KEY, "#"));
        return Optional.of(KubeObject.of(Kind.SECRET, Json.object().set("data", data.encoded())));
    }

    private void perform(Action action) {
        Ref target = action.target();
        if (action instanceof Action.Propose propose) {
            Optional<ObjectNode> result = tryOut(propose.proposal());
            if (result.isEmpty()) {
                return;
            }
            store(propose, result.get());
        } else if (action instanceof Action.PatchMetadata mark) {
            ObjectNode patch = Json.object().set("metadata", mark.metadata());
            overlay.put(target, MergePatch.apply(overlay.whole(target).orElseThrow(), patch));
        } else {
            overlay.remove(target);
            memory.previous().deleted(target);
        }
        actions.computeIfAbsent(target, unused -> new ArrayList<>()).add(action);
        answers.forget(target);
    }

    private void store(Action.Propose action, ObjectNode result) {
        Ref target = action.target();
        if (target.kind().equals(Kind.STATEFUL_SET)) {
            new Revisions(overlay, names).settle(result);
        }
        overlay.put(target, result);
        if (action.proposal() instanceof Proposal.Apply apply) {
            Sync.Write write = new Sync.Write(action.reason(), action.repair());
            KubeObject got = KubeObject.of(target.kind(), result);
            PreviousReconciles notes = memory.previous();
            notes.wrote(target, Applied.after(notes.lastWrite(target), apply.desired(), got, write, now));
        }
    }

    /** Empty if the server rejects it. */
    private Optional<ObjectNode> tryOut(Proposal proposal) {
        try {
            ObjectNode result = dryRuns.outcomeOf(proposal);
            memory.dryRuns().record(proposal, Optional.empty(), now);
            return Optional.of(result);
        } catch (ApiException e) {
            if (!e.isRejection()) {
                throw e;
            }
            memory.dryRuns().record(proposal, Optional.of(Redaction.message(e.getMessage())), now);
            return Optional.empty();
        }
    }

    private List<KubeObject> list(Kind kind, String labelSelector) {
        return overlay.list(kind, names.namespace(), labelSelector).stream()
                .map(json -> KubeObject.of(kind, json))
                .toList();
    }
}
