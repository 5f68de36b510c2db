package dev.warrener.topology.schedule;

import dev.warrener.limit.JsonSize;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.limit.Reservation;
import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.ObjectKey;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Remembers since when each guarded queue has met its guard. Losing a timer only makes a deletion wait longer. */
public final class GuardTimers {
    private static final int BYTES_PER_ENTRY = 200;

    public record GuardedQueue(ObjectKey queue, Guard guard) {
        private long weight() {
            return BYTES_PER_ENTRY
                    + queue.key().stream().mapToLong(JsonSize::weightOf).sum();
        }
    }

    private final Map<GuardedQueue, Instant> since = new HashMap<>();
    private @Nullable Reservation memory;
    private long bytes;

    /** Starts the queue's timer unless it runs already, and returns the time at which it started. */
    public Instant start(GuardedQueue queue, Instant now) {
        Instant first = since.putIfAbsent(queue, now);
        bytes += first == null ? queue.weight() : 0;
        return first == null ? now : first;
    }

    public void reset(GuardedQueue queue) {
        if (since.remove(queue) != null) {
            bytes -= queue.weight();
        }
    }

    /** The timers count against the memory budget, because a broker can list any number of queues, and new ones each time. */
    public void charge(MemoryBudget budget, String namespace) {
        if (memory == null) {
            memory = budget.forWork(namespace, this::clear);
        }
        memory.resize(bytes);
    }

    boolean isEmpty() {
        return since.isEmpty() && memory == null;
    }

    void clear() {
        since.clear();
        bytes = 0;
        if (memory != null) {
            memory.release();
            memory = null;
        }
    }
}
