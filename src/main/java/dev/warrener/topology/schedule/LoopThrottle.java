package dev.warrener.topology.schedule;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.warrener.limit.TimeShares;
import dev.warrener.pipeline.Turnstile;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Scheduler;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Pauses between steps that make no call. Otherwise they would block the event loop for the Lease and other brokers. */
public final class LoopThrottle {
    private static final long NANOS_BETWEEN_PAUSES = Duration.ofMillis(10).toNanos();

    /** An ordinary step takes a small part of this. A step with a very large spec or Secret takes more. */
    private static final long NANOS_OF_A_HEAVY_STEP = Duration.ofMillis(5).toNanos();

    private final Scheduler loop;
    private final LongSupplier nanoTime;
    private final Turnstile turnstile;
    private final TimeShares heavySteps;
    private long busyNanos;

    LoopThrottle(Scheduler loop, LongSupplier nanoTime) {
        this.loop = loop;
        this.nanoTime = nanoTime;
        turnstile = new Turnstile(loop);
        heavySteps = new TimeShares(nanoTime);
    }

    /** Completes after the event loop has had the chance to do other work. */
    public Completable pause() {
        return turnstile.turn().doOnComplete(() -> busyNanos = 0);
    }

    /** Completes when the namespace's next step may begin, which is mostly at once. */
    public Completable pauseIfDue(String namespace) {
        long millis = heavySteps.pauseFor(namespace).toMillis();
        if (millis > 0) {
            return Completable.timer(millis, MILLISECONDS, loop);
        }
        return busyNanos < NANOS_BETWEEN_PAUSES ? Completable.complete() : pause();
    }

    /** Charges the namespace for the time until the step ends or begins to wait. */
    public Completable measure(String namespace, Completable step) {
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
