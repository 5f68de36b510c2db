package dev.warrener.kube.cache;

import dev.warrener.kube.Kind;
import dev.warrener.kube.SetAside;
import dev.warrener.limit.MemoryBudget;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The namespaces in which one cache has set aside or dropped objects for lack of memory. */
final class Evictions {
    private static final Logger LOG = LoggerFactory.getLogger(Evictions.class);

    private final Kind kind;
    private final MemoryBudget budget;

    /** By namespace, the serial number of the last eviction of any sort, and of the last object that was dropped. */
    private final Map<String, Long> lastEviction = new HashMap<>();

    private final Map<String, Long> lastDrop = new HashMap<>();
    private long count;

    Evictions(Kind kind, MemoryBudget budget) {
        this.kind = kind;
        this.budget = budget;
    }

    void setAside(String namespace) {
        if (lastEviction.put(namespace, ++count) == null) {
            String why = SetAside.OVER_SHARE.message();
            LOG.warn("Setting aside {} of the namespace {}: {}", kind.plural(), namespace, why);
        }
    }

    void dropped(String namespace) {
        setAside(namespace);
        lastDrop.put(namespace, count);
    }

    boolean isIncomplete(String namespace) {
        return lastDrop.containsKey(namespace);
    }

    Stream<String> incomplete() {
        return lastDrop.keySet().stream();
    }

    /** Of the namespaces that could now keep more, the one that has waited longest. */
    Optional<String> toRefill(Predicate<String> inScope) {
        return lastEviction.entrySet().stream()
                .filter(eviction -> inScope.test(eviction.getKey()) && budget.hasRoomFor(eviction.getKey()))
                .min(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    /** Call it when a list begins, and its result when the list has ended: the list has restored all earlier evictions. */
    Runnable clearedBy(Predicate<String> listed) {
        long before = count;
        Predicate<Map.Entry<String, Long>> cleared =
                eviction -> listed.test(eviction.getKey()) && eviction.getValue() <= before;
        return () -> {
            lastEviction.entrySet().removeIf(cleared);
            lastDrop.entrySet().removeIf(cleared);
        };
    }
}
