package dev.warrener.topology.engine;

import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.Identity;
import dev.warrener.topology.model.Resource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which resources claim each object of one broker. The first answer about an object stands. */
final class Claims {
    private final Map<Identity, List<Resource>> claimants = new HashMap<>();
    private final List<Broker> references;
    private final Predicate<Resource> admitted;

    /** @param admitted whether a resource may use the broker now; one that once could still keeps its objects alive */
    Claims(List<Broker> references, Predicate<Resource> admitted) {
        this.references = references;
        this.admitted = admitted;
    }

    /** For a claim that takes more than the spec to know. */
    void add(Resource resource, Identity object) {
        claimants.put(
                object,
                Stream.concat(others(resource, object), Stream.of(resource)).toList());
    }

    List<Resource> on(Identity object) {
        return claimants.computeIfAbsent(
                object,
                unused -> references.stream()
                        .flatMap(broker -> broker.claimants(object))
                        .filter(this::counts)
                        .toList());
    }

    Stream<Resource> others(Resource resource, Identity object) {
        return on(object).stream().filter(other -> !other.ref().equals(resource.ref()));
    }

    /** The claimant that decides what the object is, unless that is this one. */
    Optional<Resource> elder(Resource resource, Identity object) {
        return others(resource, object)
                .filter(other -> !other.deleting() && other.flaw().isEmpty() && admitted.test(other))
                .filter(other -> Resource.OLDEST_FIRST.compare(other, resource) < 0)
                .min(Resource.OLDEST_FIRST);
    }

    /** Whether the object must outlive this resource. Among those that leave together, the most careful decides. */
    boolean outlives(Resource resource, Identity object) {
        return others(resource, object).anyMatch(other -> !other.deleting() || other.retains());
    }

    Guard guard(Identity object) {
        return on(object).stream().map(Resource::guard).reduce(Guard.NONE, Guard::and);
    }

    boolean isRetained(Identity object) {
        return on(object).stream().anyMatch(Resource::retains);
    }

    /** The objects in the vhost that a resource retains or guards. */
    List<Identity> protectedIn(Identity vhost) {
        return references.stream()
                .flatMap(broker -> broker.protectors(vhost))
                .filter(this::counts)
                .flatMap(resource -> resource.claimed().stream())
                .filter(object -> object.vhost().equals(Optional.of(vhost)))
                .toList();
    }

    private boolean counts(Resource resource) {
        return resource.hasFinalizer() || (!resource.deleting() && admitted.test(resource));
    }
}
