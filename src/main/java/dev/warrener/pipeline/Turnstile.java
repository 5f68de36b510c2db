package dev.warrener.pipeline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.CompletableEmitter;
import io.reactivex.rxjava3.core.Scheduler;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Lets one piece of heavy work through in each tick of the event loop. The loop reads its sockets only when it has run
 * out of tasks, so work that kept queueing more would hold up the Lease and the watches for seconds. A timer is no
 * task until the next tick.
 *
 * <p>Not thread-safe: call it only on the scheduler.
 */
public final class Turnstile {
    private final Scheduler loop;
    private final Queue<CompletableEmitter> waiting = new ArrayDeque<>();

    public Turnstile(Scheduler loop) {
        this.loop = loop;
    }

    /** Completes in a later tick, in the order of subscription. */
    public Completable turn() {
        return Completable.create(emitter -> {
            waiting.add(emitter);
            if (waiting.size() == 1) {
                openSoon();
            }
        });
    }

    private void openSoon() {
        loop.scheduleDirect(this::open, 1, MILLISECONDS);
    }

    private void open() {
        CompletableEmitter first = waiting.remove();
        if (!waiting.isEmpty()) {
            openSoon();
        }
        first.onComplete();
    }
}
