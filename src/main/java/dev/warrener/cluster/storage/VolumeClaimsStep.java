package dev.warrener.cluster.storage;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.StatefulSets;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.LastGoodSpec;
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
public record VolumeClaimsStep(Snapshot snapshot, KubeObject cluster, Optional<KubeObject> statefulSet) {
    private static final String OVERRIDE = "/override/statefulSet/spec";
    private static final String RETENTION = "persistentVolumeClaimRetentionPolicy";

    public static StepResult plan(Snapshot snapshot, ClusterModel model) {
        if (snapshot.claims().isEmpty()) {
            return StepResult.NONE;
        }
        Optional<KubeObject> statefulSet = snapshot.find(model.names().statefulSet());
        if (statefulSet
                .filter(found -> !found.meta().isControlledBy(snapshot.cluster()))
                .isPresent()) {
            return StepResult.NONE;
        }
        return new VolumeClaimsStep(snapshot, snapshot.cluster(), statefulSet)
                .setOwners(model)
                .and(
                        VolumeStatus.explain(snapshot, model),
                        statefulSet
                                .map(found -> VolumeStatus.warnOfSmallClaims(snapshot, found))
                                .orElse(StepResult.NONE));
    }

    /** For claims that were made, or a policy that was named, too shortly before the deletion for a reconcile to see it. */
    public static StepResult beforeDeletion(Snapshot snapshot) {
        return snapshot.claims().isEmpty()
                ? StepResult.NONE
                : new VolumeClaimsStep(
                                snapshot,
                                snapshot.cluster(),
                                snapshot.readLive(snapshot.names().statefulSet()))
                        .setOwnersForDeletion();
    }

    private StepResult setOwners(ClusterModel model) {
        List<Action> actions = new ArrayList<>();
        boolean givesAnOwner = false;
        for (KubeObject claim : madeFrom(ClaimTemplates.of(model))) {
            // With no StatefulSet, a claim that nobody owns may be an earlier cluster's that this one will never use.
            if (statefulSet.isEmpty() && claim.owners().isEmpty()) {
                continue;
            }
            boolean owned = shouldOwn(claim, model);
            givesAnOwner |= owned && !snapshot.owns(claim);
            ObjectNode metadata = ownersPatch(claim, owned);
            String reason = metadata.isEmpty() ? "its pod has another image" : reasonFor(owned);
            imageToStore(claim)
                    .ifPresent(image -> metadata.putObject("annotations").put(Annotations.LAST_IMAGE, image));
            if (!metadata.isEmpty()) {
                // Binding writes a new claim several times, and each write would conflict with ours.
                boolean isFirstOwner = owned && claim.owners().isEmpty();
                actions.add(new Action.PatchMetadata(claim, metadata, reason, isFirstOwner));
            }
        }
        return givesAnOwner && !snapshot.clusterStillExists()
                ? StepResult.recheckAt(snapshot.now().plus(Snapshot.CACHE_CATCHES_UP))
                : StepResult.write(actions);
    }

    private boolean shouldOwn(KubeObject claim, ClusterModel model) {
        if (model.override().persistentVolumeClaimRetentionPolicy() == null) {
            return true;
        }
        // The policy is Delete. Kubernetes takes over only those claims that have a pod, and the rest stay ours.
        return !model.claimsOutliveCluster()
                && snapshot.owns(claim)
                && claim.owners().stream().noneMatch(owner -> is(Kind.STATEFUL_SET, owner) || is(Kind.POD, owner));
    }

    private StepResult setOwnersForDeletion() {
        JsonNode spec = cluster.tree().path("spec");
        boolean retained = namesRetain(spec)
                || LastGoodSpec.storedOn(cluster)
                        .filter(accepted -> namesRetain(accepted.spec()))
                        .isPresent();
        List<Action> actions = new ArrayList<>();
        for (KubeObject claim : madeFrom(templatesAtDeletion(spec))) {
            boolean wasUsed = statefulSet.isPresent() || !isOlderThanCluster(claim);
            boolean changes = retained ? snapshot.owns(claim) : !snapshot.owns(claim) && wasUsed && cascades();
            if (changes) {
                actions.add(new Action.PatchMetadata(claim, ownersPatch(claim, !retained), reasonFor(!retained)));
            }
        }
        return StepResult.write(actions);
    }

    private List<ObjectNode> templatesAtDeletion(JsonNode spec) {
        if (statefulSet.isPresent()) {
            return ClaimTemplates.in(statefulSet.get().tree());
        }
        List<ObjectNode> given = Json.objects(spec.at(OVERRIDE + "/volumeClaimTemplates"));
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

    /** Whether it is an earlier cluster's, whose deletion is about to take it. */
    private boolean isLeftOver(KubeObject claim) {
        return !snapshot.owns(claim)
                && claim.owners().stream()
                        .anyMatch(owner -> is(Kind.RABBITMQ_CLUSTER, owner)
                                || (is(Kind.STATEFUL_SET, owner) && !isLive(owner) && isOlderThanCluster(claim)));
    }

    /** Empty if the owners are right. */
    private ObjectNode ownersPatch(KubeObject claim, boolean owned) {
        List<ObjectNode> owners = new ArrayList<>(claim.owners());
        if (!owned) {
            owners.removeIf(
                    owner -> Json.text(owner, "/uid").equals(cluster.meta().uid()));
        } else if (!snapshot.owns(claim)) {
            owners.add(Json.object()
                    .put("apiVersion", Kind.RABBITMQ_CLUSTER.apiVersion())
                    .put("kind", Kind.RABBITMQ_CLUSTER.name())
                    .put("name", cluster.name())
                    .put("uid", cluster.meta().uid()));
        }
        // Kubernetes applies a change of the policy only to claims that have a pod.
        if (podOf(claim).isEmpty()
                && statefulSet.filter(VolumeClaimsStep::retains).isPresent()) {
            owners.removeIf(this::isLive);
        }
        return owners.equals(claim.owners()) ? Json.object() : Json.object().set("ownerReferences", Json.trees(owners));
    }

    /** The first note goes with the owner's write, before the pod has run. It names an image and proves no start. */
    private Optional<String> imageToStore(KubeObject claim) {
        Optional<String> stored = claim.meta().annotation(Annotations.LAST_IMAGE);
        Optional<String> hasRun =
                podOf(claim).filter(BrokerPod::hasRun).map(pod -> pod.origin().image());
        Optional<String> next = statefulSet.map(found -> StatefulSets.brokerImageIn(found.tree()));
        return hasRun.or(() -> stored).or(() -> next).filter(image -> !stored.equals(Optional.of(image)));
    }

    private Optional<BrokerPod> podOf(KubeObject claim) {
        String name = snapshot.names()
                .pod(snapshot.names().ordinalOfClaim(claim.name()).orElseThrow());
        return snapshot.pods().stream().filter(pod -> pod.name().equals(name)).findFirst();
    }

    private boolean isLive(ObjectNode owner) {
        return statefulSet
                .filter(found -> found.meta().uid().equals(Json.text(owner, "/uid")))
                .isPresent();
    }

    private boolean isOlderThanCluster(KubeObject claim) {
        return claim.meta().createdAt().isBefore(cluster.meta().createdAt());
    }

    private static String reasonFor(boolean owned) {
        return owned ? "it must last as long as the cluster" : "the override's retention policy decides its end";
    }

    private static boolean retains(KubeObject statefulSet) {
        return !Json.text(statefulSet.tree(), "/spec/" + RETENTION + "/whenDeleted")
                .equals("Delete");
    }

    private static boolean namesRetain(JsonNode spec) {
        JsonNode policy = spec.at(OVERRIDE).path(RETENTION);
        return policy.isObject() && !Json.text(policy, "/whenDeleted").equals("Delete");
    }

    private static boolean is(Kind kind, ObjectNode owner) {
        return Json.text(owner, "/kind").equals(kind.name());
    }
}
