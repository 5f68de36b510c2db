package dev.warrener.topology.ownership;

import static java.util.stream.Collectors.toSet;

import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Resource;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What the resources held that the caches have dropped for lack of memory. It takes a fixed amount for each namespace,
 * so it may take an object for held that is not, but never the other way round.
 */
public final class DroppedClaims {
    private static final int BITS = 1 << 16;

    private final Supplier<Stream<String>> incompleteNamespaces;
    private final Map<String, BitSet> byNamespace = new HashMap<>();

    public DroppedClaims(Supplier<Stream<String>> incompleteNamespaces) {
        this.incompleteNamespaces = incompleteNamespaces;
    }

    /** Call it for each resource that leaves the cache. */
    public void left(Resource resource) {
        String namespace = resource.ref().namespace();
        if (!resource.deleting() && incompleteNamespaces.get().anyMatch(namespace::equals)) {
            resource.held()
                    .forEach(object -> byNamespace
                            .computeIfAbsent(namespace, unused -> new BitSet(BITS))
                            .set(bit(object)));
        }
    }

    /** A namespace that passes the test, and has a dropped resource that may hold the object. */
    Optional<String> namespaceThatMayHold(ObjectKey object, Predicate<String> test) {
        if (!byNamespace.isEmpty()) {
            byNamespace.keySet().retainAll(incompleteNamespaces.get().collect(toSet()));
        }
        return byNamespace.entrySet().stream()
                .filter(entry -> entry.getValue().get(bit(object)))
                .map(Map.Entry::getKey)
                .filter(test)
                .findFirst();
    }

    private static int bit(ObjectKey object) {
        return Math.floorMod((object.table() + object.hash()).hashCode(), BITS);
    }
}
