package dev.warrener.cluster.observe;

import dev.warrener.api.Condition;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;

/**
 * One cluster at one moment.
 *
 * @param children what the caches have under the children's names, and the pods' claims
 * @param pods the pods with the cluster's label and a name of its StatefulSet's, by ordinal
 * @param budgets the namespace's PodDisruptionBudgets that no RabbitmqCluster owns
 * @param mayRoll whether the limit on clusters that restart at once lets this one
 * @param generated random values, in case a Secret has to be created
 */
public record Snapshot(
        KubeObject cluster,
        Map<Ref, KubeObject> children,
        List<BrokerPod> pods,
        List<CreateFailure> createFailures,
        List<KubeObject> budgets,
        boolean mayRoll,
        LookupResults lookups,
        ClusterMemory memory,
        GeneratedCredentials generated,
        Instant now) {

    /** The StatefulSet controller could not create a pod or a claim. */
    public record CreateFailure(String statefulSetUid, Instant at, String message) {}

    public Names names() {
        return Names.of(cluster.ref());
    }

    /** The claims that the StatefulSet has made or would use for this cluster's pods, by name. */
    public List<KubeObject> claims() {
        return children.values().stream()
                .filter(child -> child.ref().kind().equals(Kind.CLAIM))
                .sorted(Comparator.comparing(KubeObject::name))
                .toList();
    }

    /** The claims from one template, without those that are being deleted. */
    public List<KubeObject> claimsFrom(String template) {
        return claims().stream()
                .filter(claim -> VolumeClaim.isFrom(template, claim.name(), names()))
                .filter(claim -> !claim.meta().deleting())
                .toList();
    }

    /** Whether the object has the cluster among its owners, as its controller or not. */
    public boolean owns(KubeObject object) {
        return object.owners().stream()
                .anyMatch(
                        owner -> Json.text(owner, "/uid").equals(cluster.meta().uid()));
    }

    /** The stored condition of that type. */
    public Optional<Condition> condition(String type) {
        return status().conditions().stream()
                .filter(condition -> condition.type().equals(type))
                .findFirst();
    }

    /** The status as it is stored. One that we cannot read is as good as none. */
    public ClusterStatus status() {
        try {
            return cluster.status()
                    .asOptional()
                    .filter(status -> status.path("conditions")
                            .valueStream()
                            .allMatch(condition -> condition.path("type").isString()))
                    .map(status -> Json.bind(status, ClusterStatus.class))
                    .orElse(ClusterStatus.EMPTY);
        } catch (JacksonException e) {
            return ClusterStatus.EMPTY;
        }
    }
}
