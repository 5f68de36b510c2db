package dev.warrener.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.CompletableEmitter;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.subjects.CompletableSubject;
import java.util.HashMap;
import java.util.Map;

/**
 * Grants due keys their slots, one in each tick of the event loop, for the reason that {@link Turnstile} gives. The
 * {@link FairQueue} chooses the key only in that tick, so an edit overtakes a backlog.
 */
final class Slots<K> {
    private final FairQueue<K> queue;
    private final Scheduler scheduler;
    private final Map<K, CompletableEmitter> waiting = new HashMap<>();
    private final CompletableSubject drained = CompletableSubject.create();
    private boolean grantedInThisTick;
    private boolean closed;

    Slots(FairQueue<K> queue, Scheduler scheduler) {
        this.queue = queue;
        this.scheduler = scheduler;
    }

    /** Completes when the key has a slot, which it holds until {@link #release}. */
    Completable acquire(K key, Urgency urgency) {
        return Completable.create(granted -> {
            queue.offer(key, urgency);
            waiting.put(key, granted);
            grantNext();
        });
    }

    /** The key must be waiting for a slot. */
    void setUrgency(K key, Urgency urgency) {
        queue.offer(key, urgency);
    }

    void release(K key) {
        queue.finished(key);
        grantNext();
    }

    /** Grants no more slots, and completes when all have been released. */
    Completable close() {
        closed = true;
        grantNext();
        return drained;
    }

    private void grantNext() {
        if (!closed && !grantedInThisTick) {
            queue.take().ifPresent(key -> {
                grantedInThisTick = true;
                scheduler.scheduleDirect(this::nextTick, 1, MILLISECONDS);
                requireNonNull(waiting.remove(key)).onComplete();
            });
        }
        if (closed && !queue.isAnyRunning()) {
            drained.onComplete();
        }
    }

    private void nextTick() {
        grantedInThisTick = false;
        grantNext();
    }
}
