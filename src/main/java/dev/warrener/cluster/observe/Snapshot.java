package dev.warrener.cluster.observe;

import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Desired;
import dev.warrener.kube.apply.Sync;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One cluster at one moment. A method that needs a lookup which has not been made yet throws {@link Lookup.Needed}.
 *
 * @param children what the caches have under the children's names, and the pods' claims
 * @param pods the pods with the cluster's label and a name of its StatefulSet's, by ordinal
 * @param budgets the namespace's PodDisruptionBudgets that no RabbitmqCluster owns
 * @param mayRoll whether the limit on clusters that restart at once lets this one restart
 * @param generated random values, in case a Secret has to be created
 */
public record Snapshot(
        KubeObject cluster,
        StoredStatus stored,
        Map<Ref, KubeObject> children,
        List<BrokerPod> pods,
        List<CreateFailure> createFailures,
        List<KubeObject> budgets,
        boolean mayRoll,
        LookupResults lookups,
        ClusterMemory memory,
        GeneratedCredentials generated,
        Instant now) {
    /** How long to wait when a live read shows that the cache is behind. */
    public static final Duration CACHE_CATCHES_UP = Duration.ofSeconds(30);

    /** The StatefulSet controller could not create a pod or a claim. */
    public record CreateFailure(String statefulSetUid, Instant at, String message) {}

    public Names names() {
        return Names.of(cluster.ref());
    }

    public ClusterStatus status() {
        return stored.value();
    }

    public BrokerState brokers() {
        return memory.brokers();
    }

    public Optional<String> annotation(String key) {
        return cluster.meta().annotation(key);
    }

    public boolean isPast(Instant time) {
        return !time.isAfter(now);
    }

    /** Whether brokers have run, as far as the annotations and the status tell. */
    public boolean hasFormed() {
        return stored.hasHeardBrokers()
                || annotation(Annotations.NEWCOMERS).isPresent()
                || annotation(Annotations.BEFORE_ZERO).isPresent();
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

    public Optional<KubeObject> cached(Ref child) {
        return Optional.ofNullable(children.get(child));
    }

    /** The object that has a child's name, whoever it belongs to. */
    public Optional<KubeObject> find(Ref child) {
        return cached(child).or(() -> readLive(child));
    }

    /** The child, if it exists and is ours or may become so. */
    public Optional<KubeObject> child(Ref ref) {
        return find(ref).filter(object -> Ownership.of(object, cluster).mayWrite());
    }

    /** The object as it was read from the API server during this reconcile. */
    public Optional<KubeObject> readLive(Ref ref) {
        return lookups.object(ref).map(json -> KubeObject.of(ref.kind(), json));
    }

    /** Makes sure that the API server has answered each proposal, so that its rejections are known. */
    public void requireDryRuns(List<Proposal> proposals) {
        List<Lookup> open = proposals.stream()
                .filter(proposal -> !memory.dryRuns().isKnown(proposal))
                .<Lookup>map(Lookup.DryRun::new)
                .toList();
        if (!open.isEmpty()) {
            throw new Lookup.Needed(open);
        }
    }

    /** Whether the child needs a write. */
    public Sync compare(Desired desired) {
        Optional<KubeObject> live = child(desired.ref());
        Sync sync = Sync.of(desired, live, memory.previous().lastWrite(desired.ref()), now);
        boolean givesAnOwner = sync instanceof Sync.Write write
                && live.map(found -> found.meta().controller().isEmpty()).orElse(write.repair());
        return givesAnOwner && !clusterStillExists() ? new Sync.Postponed(now.plus(CACHE_CATCHES_UP)) : sync;
    }

    /**
     * A child that has gone or lost its owner may be the first sign of the cluster's deletion. The garbage collector
     * deletes whatever is then given to that cluster: orphans that were to live on, or its successor's Secrets.
     */
    public boolean clusterStillExists() {
        return readLive(cluster.ref())
                .filter(found -> found.meta().uid().equals(cluster.meta().uid())
                        && !found.meta().deleting())
                .isPresent();
    }
}
