package dev.warrener.scenario;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CancellationException;

/** Pauses that end a task when its run is over. */
final class Time {
    /** How often a run looks at its caches. */
    static final Duration TICK = Duration.ofMillis(200);

    private Time() {}

    static void pause(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException e) {
            throw cancelled();
        }
    }

    static CancellationException cancelled() {
        Thread.currentThread().interrupt();
        return new CancellationException("The run is over");
    }

    static boolean hasPassed(Duration duration, Instant since) {
        return Instant.now().isAfter(since.plus(duration));
    }
}
