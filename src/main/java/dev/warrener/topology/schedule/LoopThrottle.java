package dev.warrener.topology.schedule;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.warrener.limit.TimeShares;
import dev.warrener.pipeline.Turnstile;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Scheduler;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Steps that need no call would keep the event loop from the Lease and from other brokers, so they take breaks. */
public final class LoopThrottle {
    private static final long NANOS_BETWEEN_BREAKS = Duration.ofMillis(10).toNanos();

    /** An ordinary step takes a small part of this. One with a very large spec or Secret takes more. */
    private static final long NANOS_OF_A_HEAVY_STEP = Duration.ofMillis(5).toNanos();

    private final Scheduler loop;
    private final LongSupplier nanoTime;
    private final Turnstile turnstile;
    private final TimeShares heavySteps;
    private long busyNanos;

    public LoopThrottle(Scheduler loop, LongSupplier nanoTime) {
        this.loop = loop;
        this.nanoTime = nanoTime;
        turnstile = new Turnstile(loop);
        heavySteps = new TimeShares(nanoTime);
    }

    /** Completes in a later turn of the event loop. */
    public Completable take() {
        return turnstile.turn().doOnComplete(() -> busyNanos = 0);
    }

    /** Completes when the namespace's next step may begin, which is mostly at once. */
    public Completable takeIfDue(String namespace) {
        long pause = heavySteps.pauseFor(namespace).toMillis();
        if (pause > 0) {
            return Completable.timer(pause, MILLISECONDS, loop);
        }
        return busyNanos < NANOS_BETWEEN_BREAKS ? Completable.complete() : take();
    }

    /** Counts the time until the step has ended or has begun to wait. */
    public Completable counting(String namespace, Completable step) {
        return Completable.wrap(observer -> {
            long start = nanoTime.getAsLong();
            step.subscribe(observer);
            long taken = nanoTime.getAsLong() - start;
            busyNanos += taken;
            if (taken > NANOS_OF_A_HEAVY_STEP) {
                heavySteps.spentSince(namespace, start);
            }
        });
    }
}
