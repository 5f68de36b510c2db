package dev.warrener.topology.schedule;

import static java.util.function.Predicate.not;

import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.pipeline.Outcome;
import dev.warrener.pipeline.Urgency;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.BrokerResources;
import dev.warrener.topology.ownership.ObjectIndex;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which resources of one RabbitmqCluster or connection Secret need to be reconciled, and when. */
public final class BrokerWorkQueue {
    /** Resources that are never enqueued: another operator has their namespace, or their kind is off. Their claims count. */
    record Exclusions(Set<String> namespaces, Set<Kind> kinds) {}

    public final GuardTimers guardTimers = new GuardTimers();
    public final Map<ObjectType, Integer> lastListingSizes = new EnumMap<>(ObjectType.class);
    public Optional<Instant> downSince = Optional.empty();

    /** The vhosts whose recorded protections may be out of date. */
    public final Set<ObjectKey> vhostsToRecord = new HashSet<>();

    /** The objects that have lost an owner, each with that owner. Another owner may now be the primary one. */
    final Map<ObjectKey, Ref> lostOwners = new HashMap<>();

    private final BrokerResources resources;
    private final Map<Ref, ResourceHistory> histories = new HashMap<>();
    /** Each task has the latest version of its resource, since every reconcile goes through all of them several times. */
    private final Map<Ref, Task> pending = new LinkedHashMap<>();

    private final Map<Ref, Instant> retries = new HashMap<>();
    private final ObjectIndex dependents = new ObjectIndex();
    private Instant sweepAt = Instant.EPOCH;
    private Exclusions exclusions = new Exclusions(Set.of(), Set.of());
    private Optional<String> group = Optional.empty();

    BrokerWorkQueue(Ref ref) {
        resources = new BrokerResources(ref);
    }

    public Ref ref() {
        return resources.ref();
    }

    public BrokerResources resources() {
        return resources;
    }

    /**
     * The namespace whose share of the reconciles this queue uses. A resource can refer to any namespace, so the broker's
     * own is charged only once it has a resource here or allows one.
     */
    String group() {
        return group.orElse(ref().namespace());
    }

    public void chargeBrokersNamespace() {
        group = Optional.of(ref().namespace());
    }

    /** A resource that is gone gets an empty history, which is not kept. */
    public ResourceHistory history(Resource resource) {
        ResourceHistory history = histories.get(resource.ref());
        return history == null ? new ResourceHistory() : history;
    }

    void put(Resource resource) {
        if (group.isEmpty() || resource.namespace().equals(ref().namespace())) {
            group = Optional.of(resource.namespace());
        }
        resources.put(resource);
        pending.computeIfPresent(resource.ref(), (ref, task) -> new Task(resource, task.urgency()));
        if (histories.putIfAbsent(resource.ref(), new ResourceHistory()) == null) {
            // A listing in an earlier stage of the first sweep then keeps the rows that this resource will read.
            resource.named().ifPresent(object -> dependents.put(resource.ref(), object.needs()));
        }
        enqueueVhostsOf(resource);
    }

    void remove(Resource resource) {
        enqueueVhostsOf(resource);
        resources.remove(resource.ref());
        Stream.of(histories, pending, retries).forEach(map -> map.remove(resource.ref()));
        dependents.put(resource.ref(), List.of());
    }

    private void enqueueVhostsOf(Resource resource) {
        vhostsToRecord.addAll(resource.kind().type() == ObjectType.VHOSTS ? resource.claimed() : resource.vhosts());
    }

    /** From now on, a change of one of these objects enqueues the resource. */
    public void setDependencies(Ref resource, List<ObjectKey> objects) {
        if (resources.get(resource).isPresent()) {
            dependents.put(resource, objects);
        }
    }

    /** The resources that claim the object or depend on it. */
    private Stream<Ref> users(ObjectKey object) {
        return Stream.concat(resources.claimants(object).map(Resource::ref), dependents.find(object));
    }

    public boolean isUsed(ObjectKey object) {
        return users(object).findAny().isPresent();
    }

    public void enqueue(Ref resource, Urgency urgency) {
        if (isServed(resource)) {
            Task task = new Task(resources.get(resource).orElseThrow(), urgency);
            pending.merge(resource, task, BinaryOperator.minBy(Comparator.comparing(Task::urgency)));
        }
    }

    public void enqueueAt(Ref resource, Instant time) {
        if (isServed(resource)) {
            retries.put(resource, time);
        }
    }

    /**
     * Enqueues the resources that claim one of the objects or depend on it, and returns whether there were any.
     *
     * @param changed each object, with the resource that changed it and so is skipped
     */
    boolean enqueueUsersOf(Map<ObjectKey, Ref> changed) {
        List<Ref> affected = changed.entrySet().stream()
                .flatMap(change -> users(change.getKey()).filter(user -> !user.equals(change.getValue())))
                .toList();
        affected.forEach(resource -> enqueue(resource, Urgency.CHANGE));
        return !affected.isEmpty();
    }

    /** Enqueues the retries that are due, or every resource if a sweep is due. Returns whether a sweep is due. */
    public boolean enqueueDue(Instant now, Duration syncPeriod) {
        boolean sweep = !now.isBefore(sweepAt);
        if (sweep) {
            // The jitter keeps the sweeps of many brokers apart.
            long jitter = ThreadLocalRandom.current().nextLong(syncPeriod.toMillis() / 10 + 1);
            sweepAt = now.plus(syncPeriod).minusMillis(jitter);
            for (Resource resource : resources.all()) {
                enqueue(resource.ref(), Urgency.SWEEP);
                enqueueVhostsOf(resource);
            }
        }
        retries.forEach((resource, time) -> {
            if (!now.isBefore(time)) {
                enqueue(resource, Urgency.SWEEP);
            }
        });
        return sweep;
    }

    public void sweepSoon() {
        sweepAt = Instant.EPOCH;
    }

    /** The address or the login has changed, or the broker has restarted, perhaps with other plugins. */
    void brokerChanged() {
        sweepSoon();
        histories.values().forEach(ResourceHistory::forgetRefusal);
    }

    /** Forgets all work and history. Another shard serves the broker, so they would go stale. */
    public void reset() {
        pending.clear();
        retries.clear();
        histories.replaceAll((resource, history) -> new ResourceHistory());
        guardTimers.clear();
        downSince = Optional.empty();
    }

    /** Replaces the exclusions and enqueues the resources that are no longer excluded. Returns whether there were any. */
    boolean exclude(Exclusions next) {
        if (next.equals(exclusions)) {
            return false;
        }
        List<Ref> excluded = resources.all().stream()
                .map(Resource::ref)
                .filter(not(this::isServed))
                .toList();
        exclusions = next;
        Stream.of(pending, retries).forEach(work -> work.keySet().removeIf(not(this::isServed)));
        List<Ref> included = excluded.stream().filter(this::isServed).toList();
        for (Ref resource : included) {
            histories.put(resource, new ResourceHistory());
            enqueue(resource, Urgency.SWEEP);
        }
        return !included.isEmpty();
    }

    private boolean isServed(Ref resource) {
        return resources.get(resource).isPresent()
                && !exclusions.namespaces().contains(resource.namespace())
                && !exclusions.kinds().contains(resource.kind());
    }

    public boolean hasPending(Predicate<Resource> test) {
        return pending.values().stream().map(Task::resource).anyMatch(test);
    }

    /** Takes the pending resources that pass the test. Those that do not fit the batch stay pending. */
    public List<Task> take(Predicate<Resource> test, Batch batch) {
        List<Task> taken = batch.select(pending.values().stream()
                .filter(task -> test.test(task.resource()))
                .toList());
        for (Task task : taken) {
            pending.remove(task.ref());
            retries.remove(task.ref());
        }
        return taken;
    }

    /** Takes the pending resources that are being deleted, and returns those that still have our finalizer. */
    public List<Task> takeDeletions() {
        if (!guardTimers.isEmpty() && resources.all().stream().noneMatch(it -> it.deleting() && it.hasFinalizer())) {
            guardTimers.clear();
        }
        List<Task> deleting = take(Resource::deleting, Batch.UNLIMITED);
        return deleting.stream().filter(task -> task.resource().hasFinalizer()).toList();
    }

    /** Asks for the next reconcile at the time when something is due. */
    public Outcome requeue(Instant now) {
        Instant due = retries.values().stream().reduce(sweepAt, (one, other) -> one.isBefore(other) ? one : other);
        // The delay is rounded up, since a timer that fires a moment early would find nothing to do.
        Duration delay = Duration.between(now, due).plusMillis(1);
        return new Outcome.Again(!pending.isEmpty() || due.isBefore(now) ? Duration.ZERO : delay);
    }
}
