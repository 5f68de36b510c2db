package dev.warrener.topology.ownership;

import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.RecordedClaims;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.schedule.BrokerWorkQueue;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Which resources claim each object of one broker. The first answer about an object stands. */
public final class ObjectOwners {
    private final Map<ObjectKey, List<Resource>> claimants = new HashMap<>();
    private final List<BrokerWorkQueue> references;
    private final String brokerId;
    private final BiFunction<Resource, ObjectKey, Right> rights;

    public ObjectOwners(
            List<BrokerWorkQueue> references, String brokerId, BiFunction<Resource, ObjectKey, Right> rights) {
        this.references = references;
        this.brokerId = brokerId;
        this.rights = rights;
    }

    /** For a claim that takes more than the spec to know. */
    public void add(Resource resource, ObjectKey object) {
        claimants.put(
                object,
                Stream.concat(others(resource, object), Stream.of(resource)).toList());
    }

    public List<Resource> on(ObjectKey object) {
        return claimants.computeIfAbsent(
                object,
                unused -> references.stream()
                        .flatMap(broker -> broker.claimants(object))
                        .filter(resource -> counts(resource, object))
                        .toList());
    }

    public Stream<Resource> others(Resource resource, ObjectKey object) {
        return on(object).stream().filter(other -> !other.ref().equals(resource.ref()));
    }

    /**
     * The claimant that decides what the object is, unless that is this one. One whose spec is refused or set aside
     * keeps its place for what it holds, so the object stays as it is.
     */
    public Optional<Resource> primaryOwner(Resource resource, ObjectKey object) {
        Comparator<Resource> oldestFirst = oldestClaimFirst(object);
        return others(resource, object)
                .filter(other -> !other.deleting() && rights.apply(other, object) == Right.DECIDES)
                .filter(other -> other.flaw().isEmpty() || other.held().contains(object))
                .filter(other -> oldestFirst.compare(other, resource) < 0)
                .min(oldestFirst);
    }

    /**
     * Those that do not hold the object at this broker yet come last. They keep the order that they had before their
     * connection Secret's address was edited, and are otherwise in the order of their creation.
     */
    private Comparator<Resource> oldestClaimFirst(ObjectKey object) {
        return Comparator.<Resource, Instant>comparing(
                        resource -> resource.heldSince(object, brokerId).orElse(Instant.MAX))
                .thenComparing(resource -> resource.claims()
                        .on(object)
                        .map(RecordedClaims.Claim::since)
                        .orElse(Instant.MAX))
                .thenComparing(Resource.OLDEST_FIRST);
    }

    /** Whether the object must outlive this resource. Among those that leave together, the most careful decides. */
    public boolean outlives(Resource resource, ObjectKey object) {
        return others(resource, object).anyMatch(other -> !other.deleting() || other.retains());
    }

    public Guard guard(ObjectKey object) {
        return on(object).stream().map(Resource::guard).reduce(Guard.NONE, Guard::and);
    }

    boolean isRetained(ObjectKey object) {
        return on(object).stream().anyMatch(Resource::retains);
    }

    /** The objects in the vhost that a resource retains or guards. */
    public List<ObjectKey> protectedIn(ObjectKey vhost) {
        return references.stream()
                .flatMap(broker -> broker.protectors(vhost))
                .flatMap(resource -> resource.claimed().stream().filter(object -> counts(resource, object)))
                .filter(object -> object.vhost().equals(Optional.of(vhost)))
                .toList();
    }

    private boolean counts(Resource resource, ObjectKey object) {
        return (resource.hasFinalizer() || !resource.deleting()) && rights.apply(resource, object) != Right.NONE;
    }
}
