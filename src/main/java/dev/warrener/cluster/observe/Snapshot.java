package dev.warrener.cluster.observe;

import static java.util.function.Predicate.not;

import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.api.cluster.OperationStatus;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.job.Jobs;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Desired;
import dev.warrener.kube.apply.Sync;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
        Optional<StatefulSetView> cachedStatefulSet,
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

    /** Parses the stored status and the StatefulSet, once for all steps. */
    public static Snapshot of(
            KubeObject cluster,
            Map<Ref, KubeObject> children,
            List<BrokerPod> pods,
            List<CreateFailure> failures,
            List<KubeObject> budgets,
            boolean mayRoll,
            LookupResults lookups,
            ClusterMemory memory,
            GeneratedCredentials generated,
            Instant now) {
        StoredStatus stored = StoredStatus.of(cluster);
        Ref statefulSet = Names.of(cluster.ref()).statefulSet();
        Optional<StatefulSetView> view =
                Optional.ofNullable(children.get(statefulSet)).map(StatefulSetView::of);
        return new Snapshot(
                cluster, stored, children, view, pods, failures, budgets, mayRoll, lookups, memory, generated, now);
    }

    public Names names() {
        return Names.of(cluster.ref());
    }

    public ClusterStatus status() {
        return stored.value();
    }

    /** A CRD from before this field drops it, and this process then goes by what it last wrote. */
    public List<OperationStatus> operations() {
        return status().operations().isEmpty() ? memory.previous().operations() : status().operations();
    }

    /** Whether the stored status has an operation of that type that has not ended. */
    public boolean isUnderWay(String type) {
        return operations().stream()
                .anyMatch(operation -> operation.type().equals(type) && operation.endedAt() == null);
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
        Stream<Ref> claims = children.keySet().stream().filter(ref -> ref.kind().equals(Kind.CLAIM));
        return claims.sorted(Comparator.comparing(Ref::name)).map(children::get).toList();
    }

    /** The {@link #claims} that are not being deleted. */
    public Stream<KubeObject> liveClaims() {
        return claims().stream().filter(claim -> !claim.meta().deleting());
    }

    /** The {@link #liveClaims} that were made from one template. */
    public List<KubeObject> claimsFrom(String template) {
        Predicate<KubeObject> isFromIt = claim -> names().isClaimFrom(template, claim.name());
        return liveClaims().filter(isFromIt).toList();
    }

    /** How many replicas keep every node that has run or may hold data, for when the stated count cannot be believed. */
    public int nodesInUse() {
        IntStream started =
                pods.stream().filter(pod -> pod.hasRun() || pod.ready()).mapToInt(BrokerPod::ordinal);
        return IntStream.concat(started, ordinalsWithClaims()).max().orElse(-1) + 1;
    }

    /** The ordinals whose claims are bound, and are not marked as those of a node that has left. */
    public IntStream ordinalsWithClaims() {
        return liveClaims()
                .filter(claim -> claim.meta().annotation(Annotations.UNUSED).isEmpty())
                .filter(claim -> !Json.text(claim.tree(), "/spec/volumeName").isEmpty())
                .mapToInt(this::ordinalOf);
    }

    /** Whether the object has the cluster among its owners, as its controller or not. */
    public boolean owns(KubeObject object) {
        return Owners.of(object).has(cluster);
    }

    /** The ordinal of the pod that one of the {@link #claims} serves. */
    public int ordinalOf(KubeObject claim) {
        return names().ordinalOfClaim(claim.name()).orElseThrow();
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
        return find(ref).filter(this::mayWrite);
    }

    public boolean mayWrite(KubeObject object) {
        return Ownership.of(object, cluster).mayWrite();
    }

    /** The StatefulSet that has the name of this cluster's, whoever it belongs to. */
    public Optional<StatefulSetView> findStatefulSet() {
        return cachedStatefulSet.or(() -> readLive(names().statefulSet()).map(StatefulSetView::of));
    }

    /** The object as it was read from the API server during this reconcile. */
    public Optional<KubeObject> readLive(Ref ref) {
        return lookups.object(ref).map(json -> KubeObject.of(ref.kind(), json));
    }

    /** The cluster's Jobs as they are now; empty if the operator may not list Jobs. */
    public Optional<Jobs> jobs() {
        Function<Kind, Optional<List<KubeObject>>> list =
                kind -> lookups.search(new Lookup.Search(kind, cluster.ref().namespace(), Jobs.selector(cluster), ""));
        return list.apply(Kind.JOB).flatMap(jobs -> list.apply(Kind.POD).map(pods -> Jobs.of(cluster, jobs, pods)));
    }

    /** A switch in the spec as it is written, for one that must hold whatever else is refused. */
    public boolean isSet(String pointer) {
        return cluster.at("/spec" + pointer).asBoolean(false);
    }

    /** Makes sure that the API server has answered each proposal, so that its rejections are known. */
    public void requireDryRuns(List<Proposal> proposals) {
        Stream<Proposal> unknown = proposals.stream().filter(not(memory.dryRuns()::isKnown));
        List<Lookup> open = unknown.<Lookup>map(Lookup.DryRun::new).toList();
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
        Optional<Meta> live = readLive(cluster.ref()).map(KubeObject::meta);
        return live.filter(meta -> meta.uid().equals(cluster.meta().uid()) && !meta.deleting())
                .isPresent();
    }
}
