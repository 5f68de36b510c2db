package dev.warrener.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Chooses which due key runs next. Groups alternate, however many keys each has. One group may fill every slot, but the
 * slots that it holds beyond an equal share do not count against a group that has less than that share.
 */
final class FairQueue<K> {
    private final int slots;
    private final Function<K, String> groupOf;
    private final ReadyQueue<String> groups = new ReadyQueue<>();
    private final Map<String, ReadyQueue<K>> due = new HashMap<>();
    private final Map<String, Integer> running = new HashMap<>();

    /** A key stays in one group from when it is due until its run has finished. */
    private final Map<K, String> placed = new HashMap<>();

    FairQueue(int slots, Function<K, String> groupOf) {
        this.slots = slots;
        this.groupOf = groupOf;
    }

    void offer(K key, Urgency urgency) {
        String group = placed.computeIfAbsent(key, groupOf);
        ReadyQueue<K> keys = due.computeIfAbsent(group, unused -> new ReadyQueue<>());
        keys.offer(key, urgency);
        groups.offer(group, keys.highestUrgency());
    }

    /** The key holds a slot until it has {@link #finished}. */
    Optional<K> take() {
        return nextGroup().map(group -> {
            ReadyQueue<K> keys = requireNonNull(due.get(group));
            K key = keys.take(any -> true).orElseThrow();
            if (keys.isEmpty()) {
                due.remove(group);
            } else {
                groups.offer(group, keys.highestUrgency());
            }
            running.merge(group, 1, Integer::sum);
            return key;
        });
    }

    void finished(K key) {
        running.computeIfPresent(requireNonNull(placed.remove(key)), (group, count) -> count == 1 ? null : count - 1);
    }

    boolean isAnyRunning() {
        return !running.isEmpty();
    }

    private Optional<String> nextGroup() {
        if (slotsHeld(Integer.MAX_VALUE) < slots) {
            return groups.take(any -> true);
        }
        long onlyRunning = running.keySet().stream()
                .filter(group -> !due.containsKey(group))
                .count();
        int share = (int) Math.max(1, slots / (due.size() + onlyRunning));
        return slotsHeld(share) < slots
                ? groups.take(group -> running.getOrDefault(group, 0) < share)
                : Optional.empty();
    }

    private int slotsHeld(int mostOfOneGroup) {
        return running.values().stream()
                .mapToInt(count -> Math.min(count, mostOfOneGroup))
                .sum();
    }

    /** Keys that are due, most urgent first. Every few picks take the longest waiter instead, so that none starves. */
    private static final class ReadyQueue<K> {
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
            Stream<Urgency> lanes = byUrgency.keySet().stream();
            return lanes.filter(urgency -> !lane(urgency).isEmpty()).findFirst().orElseThrow();
        }

        private Set<K> lane(Urgency urgency) {
            return byUrgency.computeIfAbsent(urgency, unused -> new LinkedHashSet<>());
        }
    }
}
