package dev.warrener.pipeline;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** Pauses that double from {@code first} up to {@code longest}. */
public record Backoff(Duration first, Duration longest) {
    private static final int MOST_DOUBLINGS = 20;

    /** The pause without its random part, after one failure or more. */
    public Duration pauseAfter(int failures) {
        return Duration.ofMillis(
                Math.min(first.toMillis() << Math.min(failures - 1, MOST_DOUBLINGS), longest.toMillis()));
    }

    /** The pause, shortened at random by up to a half. */
    public long millisAfter(int failures, RandomGenerator random) {
        long full = pauseAfter(failures).toMillis();
        return full - random.nextLong(full / 2 + 1);
    }
}
