package dev.warrener.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Keys that are due, most urgent first. Every few turns the longest waiter goes instead, so that none starves. */
final class ReadyQueue<K> {
    private static final int TURNS_PER_OLDEST = 4;

    private final Map<K, Urgency> byArrival = new LinkedHashMap<>();
    private final Map<Urgency, Set<K>> byUrgency = new EnumMap<>(Urgency.class);
    private int turn;

    /** Adds the key, or moves it to another urgency without costing it its age. */
    void offer(K key, Urgency urgency) {
        Urgency before = byArrival.put(key, urgency);
        if (before != null && before != urgency) {
            lane(before).remove(key);
        }
        lane(urgency).add(key);
    }

    K take() {
        turn = (turn + 1) % TURNS_PER_OLDEST;
        Set<K> candidates = turn == 0 ? byArrival.keySet() : mostUrgentLane();
        K key = candidates.iterator().next();
        lane(requireNonNull(byArrival.remove(key))).remove(key);
        return key;
    }

    boolean isEmpty() {
        return byArrival.isEmpty();
    }

    private Set<K> mostUrgentLane() {
        return byUrgency.values().stream()
                .filter(lane -> !lane.isEmpty())
                .findFirst()
                .orElseThrow();
    }

    private Set<K> lane(Urgency urgency) {
        return byUrgency.computeIfAbsent(urgency, unused -> new LinkedHashSet<>());
    }
}
