package dev.warrener.topology.schedule;

import static java.util.Objects.requireNonNull;

import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.pipeline.Urgency;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.ObjectIndex;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The resources that refer to one RabbitmqCluster or connection Secret, and which of them need a look. */
public final class BrokerWorkQueue {
    private final Ref ref;
    private final Map<Ref, Resource> resources = new LinkedHashMap<>();
    private final Map<Ref, ResourceHistory> memos = new HashMap<>();
    private final Map<Ref, Urgency> pending = new LinkedHashMap<>();
    private final Map<ObjectKey, Ref> departures = new HashMap<>();
    private final Map<Ref, Instant> retries = new HashMap<>();
    private final ObjectIndex claims = new ObjectIndex();
    private final ObjectIndex needs = new ObjectIndex();
    private final ObjectIndex protectorsByVhost = new ObjectIndex();
    private final Set<ObjectKey> stirredVhosts = new HashSet<>();
    private final Map<String, Integer> claimantsBySite = new HashMap<>();
    private Instant sweepAt = Instant.EPOCH;
    private Set<String> leftAlone = Set.of();

    /** The resources whose status does not say at which broker their claims are. */
    private int claimantsOfNoSite;

    private Optional<String> turnOwner = Optional.empty();

    public final GuardTimers clearQueues = new GuardTimers();

    public final Map<ObjectType, Integer> lastListingSizes = new EnumMap<>(ObjectType.class);

    public Optional<Instant> downSince = Optional.empty();

    /**
     * Where the reference led when it was first read, or when its login last worked; empty before that. See
     * {@link BrokerResolver#brokerId}.
     */
    public Optional<String> brokerId;

    public BrokerWorkQueue(Ref ref) {
        this.ref = ref;
        brokerId = Optional.of(ref)
                .filter(own -> own.kind().equals(Kind.RABBITMQ_CLUSTER))
                .map(BrokerResolver::brokerIdOf);
    }

    /** Only the first reading counts, or an edit of the Secret would carry claims to a broker that it cannot enter. */
    public void located(String found) {
        brokerId = brokerId.or(() -> Optional.of(found));
    }

    /** Whether the reference leads there, or one of its resources has proved a claim there. */
    boolean isAt(String other) {
        return brokerId.equals(Optional.of(other)) || claimantsBySite.containsKey(other);
    }

    /** Anybody can make connection Secrets with a broker's address, and their number must not slow its passes. */
    public boolean mayHaveClaimsAt(String other) {
        boolean siteCounts = ref.kind().equals(Kind.RABBITMQ_CLUSTER) || claimantsOfNoSite > 0;
        return claimantsBySite.containsKey(other) || (siteCounts && isAt(other));
    }

    /** The namespace whose turn a pass takes. A reference may name any, so that one counts only once it has agreed. */
    String turnOwner() {
        return turnOwner.orElse(ref.namespace());
    }

    /** The reference's own namespace has a resource here, or lets one in. */
    public void agreedTo() {
        turnOwner = Optional.of(ref.namespace());
    }

    public Ref ref() {
        return ref;
    }

    public Collection<Resource> resources() {
        return resources.values();
    }

    public Optional<Resource> get(Ref resource) {
        return Optional.ofNullable(resources.get(resource));
    }

    /** That of a resource which has gone is not kept. */
    public ResourceHistory memo(Resource resource) {
        return memos.getOrDefault(resource.ref(), new ResourceHistory());
    }

    public void put(Resource resource) {
        get(resource.ref()).ifPresent(before -> count(before, -1));
        count(resource, 1);
        if (turnOwner.isEmpty() || resource.ref().namespace().equals(ref.namespace())) {
            turnOwner = Optional.of(resource.ref().namespace());
        }
        resources.put(resource.ref(), resource);
        memos.computeIfAbsent(resource.ref(), unused -> new ResourceHistory());
        claims.file(resource.ref(), resource.claimed());
        protectorsByVhost.file(resource.ref(), resource.protects() ? vhostsOf(resource) : List.of());
        stir(resource);
    }

    void remove(Ref resource) {
        get(resource).ifPresent(this::stir);
        get(resource).ifPresent(before -> count(before, -1));
        Stream.of(resources, memos, pending, retries).forEach(map -> map.remove(resource));
        Stream.of(claims, needs, protectorsByVhost).forEach(index -> index.file(resource, List.of()));
    }

    public Stream<Resource> claimants(ObjectKey object) {
        return claims.under(object).map(this::known);
    }

    /** The resources that retain or guard something in the vhost. */
    public Stream<Resource> protectors(ObjectKey vhost) {
        return protectorsByVhost.under(vhost).map(this::known);
    }

    /** Notes the objects whose coming or going concerns the resource. */
    public void needs(Ref resource, List<ObjectKey> objects) {
        if (resources.containsKey(resource)) {
            needs.file(resource, objects);
        }
    }

    /** Notes that what is protected in the resource's vhost may no longer be as it is recorded. */
    private void stir(Resource resource) {
        stirredVhosts.addAll(resource.kind().table() == ObjectType.VHOSTS ? resource.claimed() : vhostsOf(resource));
    }

    public void stir(ObjectKey vhost) {
        stirredVhosts.add(vhost);
    }

    public List<ObjectKey> takeStirredVhosts() {
        List<ObjectKey> taken = List.copyOf(stirredVhosts);
        stirredVhosts.clear();
        return taken;
    }

    public void retryAt(Ref resource, Instant time) {
        if (isServed(resource)) {
            retries.put(resource, time);
        }
    }

    /** Notes what a resource that has gone had claimed, since its fellow claimants may now decide. */
    void departed(Resource resource) {
        resource.claimed().forEach(object -> departures.put(object, resource.ref()));
    }

    Map<ObjectKey, Ref> takeDepartures() {
        Map<ObjectKey, Ref> taken = Map.copyOf(departures);
        departures.clear();
        return taken;
    }

    public void mark(Ref resource, Urgency urgency) {
        if (isServed(resource)) {
            pending.merge(resource, urgency, (one, other) -> one.compareTo(other) < 0 ? one : other);
        }
    }

    /**
     * Marks the resources that claim or need one of the objects, and says whether there were any.
     *
     * @param changed each object, with the resource that changed it and so knows already
     */
    boolean wake(Map<ObjectKey, Ref> changed) {
        List<Ref> concerned = changed.entrySet().stream()
                .flatMap(change -> Stream.concat(claims.under(change.getKey()), needs.under(change.getKey()))
                        .filter(resource -> !resource.equals(change.getValue())))
                .toList();
        concerned.forEach(resource -> mark(resource, Urgency.CHANGE));
        return !concerned.isEmpty();
    }

    /** Another shard acts on it, so what is pending or remembered here would go stale. */
    public void handOver() {
        pending.clear();
        retries.clear();
        memos.replaceAll((resource, memo) -> new ResourceHistory());
        clearQueues.clear();
        downSince = Optional.empty();
    }

    /** Replaces the namespaces whose resources are never marked, and says whether that has freed any resource. */
    boolean leaveAlone(Set<String> namespaces) {
        if (namespaces.equals(leftAlone)) {
            return false;
        }
        List<Ref> barred = resources.keySet().stream()
                .filter(resource -> !isServed(resource))
                .toList();
        leftAlone = namespaces;
        Stream.of(pending, retries).forEach(work -> work.keySet().removeIf(resource -> !isServed(resource)));
        List<Ref> freed = barred.stream().filter(this::isServed).toList();
        for (Ref resource : freed) {
            memos.put(resource, new ResourceHistory());
            mark(resource, Urgency.SWEEP);
        }
        return !freed.isEmpty();
    }

    private boolean isServed(Ref resource) {
        return resources.containsKey(resource) && !leftAlone.contains(resource.namespace());
    }

    public void sweepSoon() {
        sweepAt = Instant.EPOCH;
    }

    /** The way in has changed, or the broker has restarted, perhaps with other plugins. */
    void changed() {
        sweepSoon();
        memos.values().forEach(ResourceHistory::forgetRefusal);
    }

    /** Marks what has fallen due, and says whether that is everything. Sweeps drift apart, so that they do not bunch. */
    public boolean markDue(Instant now, Duration syncPeriod) {
        boolean sweep = !now.isBefore(sweepAt);
        if (sweep) {
            sweepAt = now.plus(syncPeriod)
                    .minusMillis(ThreadLocalRandom.current().nextLong(syncPeriod.toMillis() / 10 + 1));
            for (Resource resource : resources.values()) {
                mark(resource.ref(), Urgency.SWEEP);
                stir(resource);
            }
        }
        retries.forEach((resource, time) -> {
            if (!now.isBefore(time)) {
                mark(resource, Urgency.SWEEP);
            }
        });
        return sweep;
    }

    public boolean hasPending() {
        return !pending.isEmpty();
    }

    public boolean hasPending(Predicate<Resource> test) {
        return pending.keySet().stream().map(this::known).anyMatch(test);
    }

    /** Whether a resource claims or needs the object. */
    public boolean concerns(ObjectKey object) {
        return Stream.concat(claims.under(object), needs.under(object))
                .findAny()
                .isPresent();
    }

    /** Hands over the marked resources that pass the test, in the order of a {@link Batch}. */
    public List<Task> take(Predicate<Resource> test) {
        return take(test, Batch.UNLIMITED);
    }

    /** Those that do not fit the batch stay marked. */
    public List<Task> take(Predicate<Resource> test, Batch batch) {
        List<Task> taken = batch.select(pending.entrySet().stream()
                .map(entry -> new Task(known(entry.getKey()), entry.getValue()))
                .filter(task -> test.test(task.resource()))
                .toList());
        for (Task task : taken) {
            pending.remove(task.resource().ref());
            retries.remove(task.resource().ref());
        }
        return taken;
    }

    public Duration untilDue(Instant now) {
        Instant due = retries.values().stream().reduce(sweepAt, (one, other) -> one.isBefore(other) ? one : other);
        // Rounded up, since a timer that fires a moment early would find nothing to do.
        return hasPending() || due.isBefore(now)
                ? Duration.ZERO
                : Duration.between(now, due).plusMillis(1);
    }

    private void count(Resource resource, int change) {
        claimantsOfNoSite += resource.claimsByReference() ? change : 0;
        for (String where : resource.claims().brokerIds()) {
            claimantsBySite.merge(where, change, (count, more) -> count + more == 0 ? null : count + more);
        }
    }

    private Resource known(Ref resource) {
        return requireNonNull(resources.get(resource));
    }

    private static List<ObjectKey> vhostsOf(Resource resource) {
        return resource.claimed().stream()
                .flatMap(object -> object.vhost().stream())
                .toList();
    }
}
