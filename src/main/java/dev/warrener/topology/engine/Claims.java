package dev.warrener.topology.engine;

import static java.util.stream.Collectors.groupingBy;

import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.Identity;
import dev.warrener.topology.model.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which resources claim each object of one broker. */
final class Claims {
    private final Map<Identity, List<Resource>> claimants = new HashMap<>();
    private final Predicate<Resource> admitted;

    /** @param admitted whether a resource may use the broker now; one that once could still keeps its objects alive */
    Claims(Stream<Resource> resources, Predicate<Resource> admitted) {
        this.admitted = admitted;
        resources
                .filter(resource -> resource.hasFinalizer() || (!resource.deleting() && admitted.test(resource)))
                .forEach(resource -> resource.claimed().forEach(object -> add(resource, object)));
    }

    /** For a claim that takes more than the spec to know. */
    void add(Resource resource, Identity object) {
        claimants.computeIfAbsent(object, unused -> new ArrayList<>()).add(resource);
    }

    List<Resource> on(Identity object) {
        return claimants.getOrDefault(object, List.of());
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

    /** The objects that a resource retains or guards, by their vhost. */
    Map<Identity, List<Identity>> protectedByVhost() {
        return claimants.keySet().stream()
                .filter(object ->
                        object.vhost().isPresent() && on(object).stream().anyMatch(Resource::protects))
                .collect(groupingBy(object -> object.vhost().orElseThrow()));
    }
}
