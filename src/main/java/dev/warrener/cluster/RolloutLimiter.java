package dev.warrener.cluster;

import dev.warrener.cluster.rollout.RolloutState;
import dev.warrener.kube.Ref;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Limits how many clusters are restarting at once. A cluster that makes no progress loses its slot.
 *
 * <p>One namespace may hold all slots, but those beyond an equal share do not count against another namespace. A free
 * slot goes to the namespace that holds fewest, and among those to the one that has waited longest. Between two of its
 * pods, a cluster hands its slot over to a namespace that holds fewer than its own.
 */
final class RolloutLimiter {
    /** @param used whether a pod has been restarted since the cluster got the slot */
    private record Holding(Instant since, boolean used) {}

    private static final Duration LAPSES_AFTER = Duration.ofMinutes(5);

    /** A cluster that waits asks again every minute. One whose reconciles fail must not keep its place in the line. */
    private static final Duration WAITING_LASTS = Duration.ofMinutes(2);

    private final int most;
    private final Clock clock;
    private final Consumer<Ref> wake;
    private final Map<Ref, Holding> holders = new HashMap<>();

    /** The namespaces in the order of the line, each with its waiting clusters and when they last asked. */
    private final Map<String, Map<Ref, Instant>> waiting = new LinkedHashMap<>();

    RolloutLimiter(int most, Clock clock, Consumer<Ref> wake) {
        this.most = most;
        this.clock = clock;
        this.wake = wake;
    }

    boolean mayRoll(Ref cluster) {
        dropLapsed();
        Holding holding = holders.get(cluster);
        if (holding != null) {
            return !holding.used() || !mustHandOver(cluster.namespace());
        }
        Set<String> line = new LinkedHashSet<>(waiting.keySet());
        line.add(cluster.namespace());
        return next(line).equals(Optional.of(cluster.namespace()));
    }

    void restarting(Ref cluster) {
        take(cluster, true);
    }

    /** Records what a cluster needs after a reconcile, and wakes the next in line if a slot is free for it. */
    void settle(Ref cluster, RolloutState.Slot slot) {
        boolean isWaiting = waiting.getOrDefault(cluster.namespace(), Map.of()).containsKey(cluster);
        // The cluster has yet to ask its brokers, and must not lose its place meanwhile.
        if (slot == RolloutState.Slot.KEPT && isWaiting && mayRoll(cluster)) {
            take(cluster, false);
        }
        if (slot != RolloutState.Slot.KEPT && holders.remove(cluster) != null) {
            sendToTheBack(cluster.namespace());
        }
        if (slot == RolloutState.Slot.AWAITED) {
            waiting.computeIfAbsent(cluster.namespace(), unused -> new LinkedHashMap<>())
                    .put(cluster, clock.instant());
        } else {
            stopWaiting(cluster);
        }
        dropLapsed();
        next(waiting.keySet())
                .map(waiting::get)
                .flatMap(clusters -> clusters.keySet().stream().findFirst())
                .ifPresent(wake);
    }

    private void take(Ref cluster, boolean used) {
        holders.put(cluster, new Holding(clock.instant(), used));
        stopWaiting(cluster);
        sendToTheBack(cluster.namespace());
    }

    /** The namespace in that line which a slot is free for. */
    private Optional<String> next(Set<String> line) {
        Map<String, Long> held = heldByNamespace();
        return line.stream()
                .min(Comparator.comparing(namespace -> held.getOrDefault(namespace, 0L)))
                .filter(namespace -> hasRoom(namespace, line, held));
    }

    private boolean hasRoom(String namespace, Set<String> line, Map<String, Long> held) {
        long namespaces =
                Stream.concat(line.stream(), held.keySet().stream()).distinct().count();
        long share = Math.max(1, most / namespaces);
        long counted = held.values().stream()
                .mapToLong(slots -> Math.min(slots, share))
                .sum();
        return holders.size() < most || (counted < most && held.getOrDefault(namespace, 0L) < share);
    }

    private boolean mustHandOver(String namespace) {
        Map<String, Long> held = heldByNamespace();
        return next(waiting.keySet()).isEmpty()
                && waiting.keySet().stream()
                        .anyMatch(other -> held.getOrDefault(other, 0L) < held.getOrDefault(namespace, 0L));
    }

    private Map<String, Long> heldByNamespace() {
        return holders.keySet().stream().collect(Collectors.groupingBy(Ref::namespace, Collectors.counting()));
    }

    private void stopWaiting(Ref cluster) {
        waiting.computeIfPresent(cluster.namespace(), (namespace, clusters) -> {
            clusters.remove(cluster);
            return clusters.isEmpty() ? null : clusters;
        });
    }

    private void sendToTheBack(String namespace) {
        Optional.ofNullable(waiting.remove(namespace)).ifPresent(clusters -> waiting.put(namespace, clusters));
    }

    private void dropLapsed() {
        Instant now = clock.instant();
        for (Map.Entry<Ref, Holding> holder : Map.copyOf(holders).entrySet()) {
            if (holder.getValue().since().plus(LAPSES_AFTER).isBefore(now)) {
                holders.remove(holder.getKey());
                sendToTheBack(holder.getKey().namespace());
            }
        }
        waiting.values()
                .forEach(clusters -> clusters.values()
                        .removeIf(asked -> asked.plus(WAITING_LASTS).isBefore(now)));
        waiting.values().removeIf(Map::isEmpty);
    }
}
