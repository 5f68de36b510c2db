package dev.warrener.cluster.storage;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Owners;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.LastGoodSpec;
import dev.warrener.cluster.validate.SpecJson;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes the claims belong to the cluster, so that they outlive its StatefulSet. The garbage collector deletes an object
 * only when all of its owners are gone, so the cluster must not be one where an override's retention policy decides.
 *
 * <p>The cluster is never their controller: the StatefulSet controller applies no policy to a claim that has another.
 */
public record VolumeClaimsStep(Snapshot snapshot, KubeObject cluster, Optional<StatefulSetView> statefulSet) {
    private static final String RETENTION = "/persistentVolumeClaimRetentionPolicy";

    public static StepResult plan(Snapshot snapshot, ClusterModel model) {
        Optional<StatefulSetView> statefulSet = snapshot.findStatefulSet();
        boolean isOurs = statefulSet.stream().allMatch(found -> found.meta().isControlledBy(snapshot.cluster()));
        if (snapshot.claims().isEmpty() || !isOurs) {
            return StepResult.NONE;
        }
        StepResult owners = new VolumeClaimsStep(snapshot, snapshot.cluster(), statefulSet).setOwners(model);
        StepResult tooSmall = StepResult.from(statefulSet, found -> VolumeStatus.warnOfSmallClaims(snapshot, found));
        return owners.and(VolumeStatus.explain(snapshot, model), tooSmall);
    }

    private StepResult setOwners(ClusterModel model) {
        List<Action> actions = new ArrayList<>();
        boolean givesAnOwner = false;
        for (KubeObject claim : madeFrom(ClaimTemplates.of(model))) {
            Owners owners = Owners.of(claim);
            // With no StatefulSet, a claim that nobody owns may be an earlier cluster's that this one will never use.
            if (statefulSet.isEmpty() && owners.references().isEmpty()) {
                continue;
            }
            boolean owned = shouldOwn(owners, model);
            givesAnOwner |= owned && !owners.has(cluster);
            ObjectNode metadata = ownersPatch(claim, owners, owned);
            String reason = metadata.isEmpty() ? "its pod has another image" : reasonFor(owned);
            imageToStore(claim)
                    .ifPresent(image -> metadata.putObject("annotations").put(Annotations.LAST_IMAGE, image));
            if (!metadata.isEmpty()) {
                // Binding writes a new claim several times, and each write would conflict with ours.
                boolean isFirstOwner = owned && owners.references().isEmpty();
                actions.add(new Action.PatchMetadata(claim, metadata, reason, isFirstOwner));
            }
        }
        return givesAnOwner && !snapshot.clusterStillExists()
                ? StepResult.recheckIn(snapshot, Snapshot.CACHE_CATCHES_UP)
                : StepResult.write(actions);
    }

    private boolean shouldOwn(Owners owners, ClusterModel model) {
        if (model.override().persistentVolumeClaimRetentionPolicy() == null) {
            return true;
        }
        // Under the policy Delete, Kubernetes takes over only those claims that have a pod, and the rest stay ours.
        boolean isTakenOver = owners.hasAny(Kind.STATEFUL_SET) || owners.hasAny(Kind.POD);
        return !model.claimsOutliveCluster() && owners.has(cluster) && !isTakenOver;
    }

    /** For claims that were made, or a policy that was named, too shortly before the deletion for a reconcile to see it. */
    public StepResult beforeDeletion() {
        if (snapshot.claims().isEmpty()) {
            return StepResult.NONE;
        }
        JsonNode spec = cluster.at("/spec");
        boolean retained = areRetained(snapshot);
        List<Action> actions = new ArrayList<>();
        for (KubeObject claim : madeFrom(templatesAtDeletion(spec))) {
            boolean wasUsed = statefulSet.isPresent() || !isOlderThanCluster(claim);
            boolean changes = retained ? snapshot.owns(claim) : !snapshot.owns(claim) && wasUsed && cascades();
            if (changes) {
                ObjectNode patch = ownersPatch(claim, Owners.of(claim), !retained);
                actions.add(new Action.PatchMetadata(claim, patch, reasonFor(!retained)));
            }
        }
        return StepResult.write(actions);
    }

    /** Whether the claims outlast the deletion of their cluster. */
    public static boolean areRetained(Snapshot snapshot) {
        JsonNode spec = snapshot.cluster().at("/spec");
        Optional<JsonNode> lastGood = LastGoodSpec.storedOn(snapshot.cluster()).map(LastGoodSpec::spec);
        return namesRetain(spec) || namesRetain(lastGood.orElse(spec)) || snapshot.isSet("/deletionProtection");
    }

    private List<ObjectNode> templatesAtDeletion(JsonNode spec) {
        if (statefulSet.isPresent()) {
            return statefulSet.get().claimTemplates();
        }
        List<ObjectNode> given = SpecJson.claimTemplates(spec);
        ObjectNode generated = Json.object();
        generated.putObject("metadata").put("name", ClaimTemplates.DATA);
        return given.isEmpty() ? List.of(generated) : given;
    }

    /** The finalizer of an orphaning deletion goes before ours. After that, only the children show which kind it was. */
    private boolean cascades() {
        return statefulSet.isPresent()
                || cluster.meta().finalizers().contains("foregroundDeletion")
                || snapshot.readLive(snapshot.names().headlessService())
                        .filter(service -> service.meta().isControlledBy(cluster))
                        .isPresent();
    }

    private List<KubeObject> madeFrom(List<ObjectNode> templates) {
        return templates.stream()
                .flatMap(template -> snapshot.claimsFrom(ClaimTemplates.nameOf(template)).stream())
                .filter(claim -> !isLeftOver(claim))
                .toList();
    }

    /** Whether the claim belongs to an earlier cluster, whose deletion is about to take it. */
    private boolean isLeftOver(KubeObject claim) {
        Owners owners = Owners.of(claim);
        Owners others = statefulSet.map(live -> owners.without(live.object())).orElse(owners);
        boolean ofEarlierStatefulSet = others.hasAny(Kind.STATEFUL_SET) && isOlderThanCluster(claim);
        return !owners.has(cluster) && (owners.hasAny(Kind.RABBITMQ_CLUSTER) || ofEarlierStatefulSet);
    }

    /** The patch is empty if the owners are right. */
    private ObjectNode ownersPatch(KubeObject claim, Owners present, boolean owned) {
        Owners wanted = owned ? present.with(cluster) : present.without(cluster);
        // Kubernetes applies a change of the policy only to claims that have a pod.
        if (statefulSet.isPresent()
                && !deletes(statefulSet.get().tree().at("/spec" + RETENTION))
                && podOf(claim).isEmpty()) {
            wanted = wanted.without(statefulSet.get().object());
        }
        return wanted.equals(present) ? Json.object() : wanted.asPatch();
    }

    /** The first value is written along with the owner, before the pod has run, so it proves no start. */
    private Optional<String> imageToStore(KubeObject claim) {
        Optional<String> stored = claim.meta().annotation(Annotations.LAST_IMAGE);
        Optional<String> hasRun = podOf(claim).filter(BrokerPod::hasRun).map(pod -> pod.image());
        Optional<String> next = statefulSet.map(StatefulSetView::brokerImage);
        return hasRun.or(() -> stored).or(() -> next).filter(image -> !stored.equals(Optional.of(image)));
    }

    private Optional<BrokerPod> podOf(KubeObject claim) {
        String name = snapshot.names().pod(snapshot.ordinalOf(claim));
        return snapshot.pods().stream().filter(pod -> pod.name().equals(name)).findFirst();
    }

    private boolean isOlderThanCluster(KubeObject claim) {
        return claim.meta().createdAt().isBefore(cluster.meta().createdAt());
    }

    private static String reasonFor(boolean owned) {
        return owned ? "it must last as long as the cluster" : "the override's retention policy decides its end";
    }

    private static boolean namesRetain(JsonNode spec) {
        JsonNode policy = spec.at(SpecJson.OVERRIDE + RETENTION);
        return policy.isObject() && !deletes(policy);
    }

    private static boolean deletes(JsonNode retentionPolicy) {
        return Json.text(retentionPolicy, "/whenDeleted").equals("Delete");
    }
}
