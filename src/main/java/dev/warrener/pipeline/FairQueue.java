package dev.warrener.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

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
}
