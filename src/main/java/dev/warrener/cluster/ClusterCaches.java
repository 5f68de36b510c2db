package dev.warrener.cluster;

import static java.util.Objects.requireNonNull;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.MissingInput;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.cache.Change;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.cache.Selection;
import dev.warrener.limit.Excerpt;
import io.reactivex.rxjava3.core.Scheduler;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The caches that clusters are planned from, and which cluster each cached object belongs to. */
final class ClusterCaches {
    /** Anyone can give a pod or a claim a cluster's label and a name like those of its own. */
    private static final int MOST_PODS = 10 * ClusterSpec.MAX_REPLICAS;

    private static final int MOST_CLAIMS = 20 * ClusterSpec.MAX_REPLICAS;

    private static final int LONGEST_EVENT = 1000;

    private final ShardFilter shard;
    private Set<String> leftAlone = Set.of();
    private final Map<Kind, Cache> caches = new HashMap<>();
    private final Function<Ref, List<KubeObject>> podsOf;
    private final Function<Ref, List<KubeObject>> claimsOf;
    private final Function<Ref, List<KubeObject>> createFailuresOf;

    private final Function<Ref, List<KubeObject>> budgetsIn;
    private final Function<Ref, List<KubeObject>> clustersIn;

    ClusterCaches(Informers informers, Scheduler loop) {
        clustersIn = add(informers.cache(Selection.all(Kind.RABBITMQ_CLUSTER))).index(ClusterCaches::namespaceOf);
        // All budgets are cached, since a user's own budget has no label of ours.
        budgetsIn = add(informers.cache(Selection.all(Kind.DISRUPTION_BUDGET), budget -> budget.remove("status")))
                .index(budget -> owningCluster(budget).isPresent() ? Optional.empty() : namespaceOf(budget));
        Names.CHILD_KINDS.stream()
                .filter(kind -> !kind.equals(Kind.DISRUPTION_BUDGET) && !kind.equals(Kind.NETWORK_POLICY))
                .forEach(kind -> add(informers.cache(Selection.labelled(kind, ChildMetadata.ANY_CHILD))));
        // A role that was written for an earlier release has no right to these.
        add(informers.cacheOncePermitted(Selection.labelled(Kind.NETWORK_POLICY, ChildMetadata.ANY_CHILD)));
        podsOf = add(informers.cache(Selection.labelled(Kind.POD, ChildMetadata.ANY_CHILD), BrokerPod::trim))
                .index(ClusterCaches::clusterOf);
        // The claims of an override's templates under the upstream operator have no other label of the cluster's.
        claimsOf = add(informers.cache(Selection.labelled(Kind.CLAIM, ChildMetadata.NAME_LABEL), VolumeClaim::trim))
                .index(ClusterCaches::clusterOf);
        // A pod that a quota or a webhook keeps out leaves no trace but this event.
        Selection failures = Selection.withFields(Kind.EVENT, "involvedObject.kind=StatefulSet,reason=FailedCreate");
        createFailuresOf = add(informers.cache(failures)).index(ClusterCaches::clusterOf);
        shard = new ShardFilter(informers, loop, caches, ClusterCaches::clusterOf, this::objectsOf);
    }

    /** The listener gets each cluster that may have come from another shard, once it can be planned. */
    void onArrival(Consumer<Ref> listener) {
        shard.onArrival(listener);
    }

    void onChange(Consumer<Change> listener) {
        caches.values().forEach(cache -> cache.onChange(listener));
    }

    Collection<KubeObject> clusters() {
        return cache(Kind.RABBITMQ_CLUSTER).all().stream().filter(shard::serves).toList();
    }

    /** Replaces the namespaces whose clusters another operator has, and gives the former ones. */
    Set<String> leaveAlone(Set<String> namespaces) {
        Set<String> before = leftAlone;
        leftAlone = namespaces;
        return before;
    }

    /** Another shard's or operator's cluster is left out, so its running reconcile stops before its next plan. */
    Optional<KubeObject> get(Ref ref) {
        boolean isCluster = ref.kind().equals(Kind.RABBITMQ_CLUSTER);
        return cache(ref.kind())
                .get(ref)
                .filter(object -> !isCluster || (shard.serves(object) && !leftAlone.contains(ref.namespace())));
    }

    Snapshot snapshot(
            KubeObject cluster,
            LookupResults lookups,
            ClusterMemory memory,
            boolean mayRoll,
            GeneratedCredentials generated,
            Instant now) {
        Names names = Names.of(cluster.ref());
        Map<Ref, KubeObject> children = new HashMap<>();
        names.children().forEach(ref -> get(ref).ifPresent(child -> children.put(ref, child)));
        claimsOf.apply(cluster.ref()).forEach(claim -> children.put(claim.ref(), claim));
        List<BrokerPod> pods = podsOf.apply(cluster.ref()).stream()
                .filter(pod -> names.ordinalOf(pod.name()).isPresent())
                .sorted(Comparator.comparing(pod -> names.ordinalOf(pod.name()).orElseThrow()))
                .limit(MOST_PODS + 1)
                .map(BrokerPod::of)
                .toList();
        List<Snapshot.CreateFailure> failures = createFailuresOf.apply(cluster.ref()).stream()
                .map(ClusterCaches::createFailure)
                .toList();
        List<KubeObject> budgets = budgetsIn.apply(namespaceOf(cluster).orElseThrow());
        return Snapshot.of(cluster, children, pods, failures, budgets, mayRoll, lookups, memory, generated, now);
    }

    /**
     * What keeps the cluster from being planned, if anything does. A deletion goes ahead with what is kept of objects
     * that are set aside, and waits only for claims, since one that is missed could go against its retention policy.
     */
    Optional<MissingInput> missingInput(Snapshot snapshot) {
        KubeObject cluster = snapshot.cluster();
        String namespace = cluster.ref().namespace();
        Stream<Cache> needed = cluster.meta().deleting()
                ? Stream.of(cache(Kind.CLAIM))
                : caches.values().stream().filter(cache -> !cache.kind().equals(Kind.EVENT));
        if (needed.anyMatch(cache -> cache.isIncomplete(namespace))) {
            return Optional.of(MissingInput.ofIncompleteNamespace());
        }
        if (cluster.meta().deleting()) {
            return Optional.empty();
        }
        Optional<MissingInput> excess =
                excess(snapshot.pods().size(), claimsOf.apply(cluster.ref()).size());
        if (excess.isPresent()) {
            return excess;
        }
        return Stream.of(snapshot.children().values(), podsOf.apply(cluster.ref()), snapshot.budgets())
                .flatMap(Collection::stream)
                .filter(object -> object.setAside().isPresent())
                .min(Comparator.comparing(KubeObject::toString))
                .flatMap(object -> MissingInput.of(object, false))
                .or(() -> MissingInput.of(cluster, true));
    }

    static Optional<MissingInput> excess(int pods, int claims) {
        if (pods > MOST_PODS) {
            return Optional.of(MissingInput.ofTooMany("pods", MOST_PODS));
        }
        return claims > MOST_CLAIMS ? Optional.of(MissingInput.ofTooMany("claims", MOST_CLAIMS)) : Optional.empty();
    }

    /** The clusters whose plans may depend on an object. */
    Stream<Ref> concernedBy(KubeObject object) {
        if (object.ref().kind().equals(Kind.DISRUPTION_BUDGET)
                && owningCluster(object).isEmpty()) {
            return clustersIn.apply(namespaceOf(object).orElseThrow()).stream().map(KubeObject::ref);
        }
        return clusterOf(object).stream();
    }

    private Stream<KubeObject> objectsOf(Ref cluster) {
        Stream<KubeObject> children = Names.of(cluster).children().stream().flatMap(child -> get(child).stream());
        return Stream.of(children, podsOf.apply(cluster).stream(), claimsOf.apply(cluster).stream())
                .flatMap(objects -> objects)
                .filter(object -> clusterOf(object).equals(Optional.of(cluster)));
    }

    private static Optional<String> owningCluster(KubeObject object) {
        Optional<Meta.Owner> owner = object.meta().controller();
        return owner.filter(found -> Kind.RABBITMQ_CLUSTER.name().equals(found.kind()))
                .map(Meta.Owner::name);
    }

    private static Optional<Ref> namespaceOf(KubeObject object) {
        return Optional.of(Kind.RABBITMQ_CLUSTER.ref(object.ref().namespace(), ""));
    }

    private static Optional<Ref> clusterOf(KubeObject object) {
        Kind kind = object.ref().kind();
        Optional<String> name;
        if (kind.equals(Kind.RABBITMQ_CLUSTER)) {
            name = Optional.of(object.name());
        } else if (kind.equals(Kind.EVENT)) {
            name = Optional.of(Json.text(object.tree(), "/involvedObject/name").replaceFirst("-server$", ""));
        } else if (kind.equals(Kind.CLAIM)) {
            // Most applications' claims have this label, so the claim's name must fit too.
            Optional<String> label = object.meta().label(ChildMetadata.NAME_LABEL);
            name = label.filter(cluster ->
                    new Names("", cluster).ordinalOfClaim(object.name()).isPresent());
        } else {
            name = owningCluster(object).or(() -> object.meta().label(ChildMetadata.NAME_LABEL));
        }
        return name.map(found -> Kind.RABBITMQ_CLUSTER.ref(object.ref().namespace(), found));
    }

    private static Snapshot.CreateFailure createFailure(KubeObject event) {
        JsonNode tree = event.tree();
        return new Snapshot.CreateFailure(
                Json.text(tree, "/involvedObject/uid"),
                tree.path("lastTimestamp").stringValueOpt().map(Instant::parse).orElse(Instant.EPOCH),
                Excerpt.of(Json.text(tree, "/message"), LONGEST_EVENT));
    }

    private Cache add(Cache cache) {
        caches.put(cache.kind(), cache);
        return cache;
    }

    private Cache cache(Kind kind) {
        return requireNonNull(caches.get(kind));
    }
}
