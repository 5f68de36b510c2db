package dev.warrener.pipeline;

import java.time.Duration;

/**
 * How often and how many keys may run. In any span of time a key starts at most {@code burst + span / interval} runs.
 *
 * @param debounce how long a key must have been quiet before it runs
 * @param debounceCap how long events may keep putting a run off
 * @param burst how many runs a rested key may start without waiting for {@code interval}
 * @param timeout a run that takes longer is cancelled and counts as failed
 * @param concurrency how many keys may run at once, not counting those by which one group exceeds an equal share
 */
public record Pacing(
        Duration debounce,
        Duration debounceCap,
        int burst,
        Duration interval,
        Backoff backoff,
        Duration timeout,
        int concurrency) {

    public static Pacing standard(Duration timeout, int concurrency) {
        Backoff backoff = new Backoff(Duration.ofMillis(500), Duration.ofMinutes(2));
        return new Pacing(
                Duration.ofMillis(20), Duration.ofMillis(250), 3, Duration.ofSeconds(1), backoff, timeout, concurrency);
    }
}
