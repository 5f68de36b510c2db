package dev.warrener.topology.schedule;

import dev.warrener.limit.JsonSize;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.limit.Reservation;
import dev.warrener.topology.delete.QueueGuard.Watched;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Since when each guarded queue has been seen to meet its guard. To forget one only makes its deletion wait longer. */
public final class GuardTimers {
    private static final int BYTES_PER_ENTRY = 200;

    private final Map<Watched, Instant> since = new HashMap<>();
    private Optional<Reservation> memory = Optional.empty();
    private long bytes;

    /** The time of the first call for this queue since it was last forgotten. */
    public Instant seen(Watched queue, Instant now) {
        Instant first = since.putIfAbsent(queue, now);
        if (first != null) {
            return first;
        }
        bytes += weightOf(queue);
        return now;
    }

    public void forget(Watched queue) {
        if (since.remove(queue) != null) {
            bytes -= weightOf(queue);
        }
    }

    /** The broker decides how many queues a vhost has, and may name others at each look. */
    public void charge(MemoryBudget budget, String namespace) {
        Reservation reservation = memory.orElseGet(() -> budget.forWork(namespace, this::clear));
        memory = Optional.of(reservation);
        reservation.resize(bytes);
    }

    public boolean isEmpty() {
        return since.isEmpty() && memory.isEmpty();
    }

    public void clear() {
        since.clear();
        bytes = 0;
        memory.ifPresent(Reservation::release);
        memory = Optional.empty();
    }

    private static long weightOf(Watched watched) {
        return BYTES_PER_ENTRY
                + watched.queue().key().stream().mapToLong(JsonSize::weightOf).sum();
    }
}
