package dev.warrener.topology.ownership;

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
 * Remembers the objects of resources that the caches have dropped for lack of memory. It uses a fixed number of bits for
 * each namespace, so it may report an object that no such resource held, but it never misses one.
 */
public final class DroppedClaims {
    private static final int BITS = 1 << 16;

    private final Supplier<Stream<String>> incompleteNamespaces;
    private final Map<String, BitSet> byNamespace = new HashMap<>();

    public DroppedClaims(Supplier<Stream<String>> incompleteNamespaces) {
        this.incompleteNamespaces = incompleteNamespaces;
    }

    /** Call this for each resource that leaves the cache. */
    public void left(Resource resource) {
        if (!resource.deleting() && isIncomplete(resource.namespace())) {
            BitSet bits = byNamespace.computeIfAbsent(resource.namespace(), unused -> new BitSet(BITS));
            resource.held().forEach(object -> bits.set(bit(object)));
        }
    }

    public void forgetCompleteNamespaces() {
        byNamespace.keySet().removeIf(namespace -> !isIncomplete(namespace));
    }

    /** A namespace that passes the test, and has a dropped resource that may hold the object. */
    Optional<String> namespaceThatMayHold(ObjectKey object, Predicate<String> test) {
        return byNamespace.entrySet().stream()
                .filter(entry -> entry.getValue().get(bit(object)) && isIncomplete(entry.getKey()))
                .map(Map.Entry::getKey)
                .filter(test)
                .findFirst();
    }

    private boolean isIncomplete(String namespace) {
        return incompleteNamespaces.get().anyMatch(namespace::equals);
    }

    private static int bit(ObjectKey object) {
        return Math.floorMod((object.type() + object.hash()).hashCode(), BITS);
    }
}
