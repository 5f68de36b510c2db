package dev.warrener.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Keys that are due, most urgent first. Every few picks take the longest waiter instead, so that none starves. */
final class ReadyQueue<K> {
    private static final int PICKS_PER_OLDEST = 4;

    private final Map<K, Urgency> byArrival = new LinkedHashMap<>();
    private final Map<Urgency, Set<K>> byUrgency = new EnumMap<>(Urgency.class);
    private int pick;

    /** Adds the key, or moves it to another urgency without costing it its age. */
    void offer(K key, Urgency urgency) {
        Urgency before = byArrival.put(key, urgency);
        if (before != null && before != urgency) {
            lane(before).remove(key);
        }
        lane(urgency).add(key);
    }

    /** Removes the next of the keys that may go. */
    Optional<K> take(Predicate<K> mayGo) {
        int nextPick = (pick + 1) % PICKS_PER_OLDEST;
        Collection<Set<K>> lanes = nextPick == 0 ? List.of(byArrival.keySet()) : byUrgency.values();
        for (Set<K> lane : lanes) {
            Optional<K> first = lane.stream().filter(mayGo).findFirst();
            if (first.isPresent()) {
                pick = nextPick;
                lane(requireNonNull(byArrival.remove(first.get()))).remove(first.get());
                return first;
            }
        }
        return Optional.empty();
    }

    boolean isEmpty() {
        return byArrival.isEmpty();
    }

    /** Call it only if there is a key. */
    Urgency highestUrgency() {
        return byUrgency.entrySet().stream()
                .filter(lane -> !lane.getValue().isEmpty())
                .findFirst()
                .orElseThrow()
                .getKey();
    }

    private Set<K> lane(Urgency urgency) {
        return byUrgency.computeIfAbsent(urgency, unused -> new LinkedHashSet<>());
    }
}
