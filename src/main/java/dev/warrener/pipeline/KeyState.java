package dev.warrener.pipeline;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** One key's pending events, and the arithmetic of when it may run next. Times are the scheduler's milliseconds. */
final class KeyState {

    private static final long LONG_AGO = Long.MIN_VALUE / 2;

    private final Pacing pacing;
    private Triggers pending = Triggers.NONE;
    private Urgency urgency = Urgency.SWEEP;
    private long firstEventAt;
    private long debouncedUntil;
    private long restedAt = LONG_AGO;
    private long backedOffUntil = LONG_AGO;
    private long barredUntil = LONG_AGO;
    private int failures;

    KeyState(Pacing pacing) {
        this.pacing = pacing;
    }

    void add(Trigger trigger, Urgency eventUrgency, long now) {
        long quietAt = now + pacing.debounce().toMillis();
        if (pending.isEmpty()) {
            firstEventAt = now;
            // An edit is one write, so after a rest there is nothing to wait for.
            debouncedUntil = eventUrgency == Urgency.EDIT && restedAt <= now ? now : quietAt;
        } else if (restedAt > firstEventAt) {
            // Only a key that ran lately is put off: the first event after a rest is answered almost at once.
            debouncedUntil =
                    Math.min(quietAt, firstEventAt + pacing.debounceCap().toMillis());
        }
        pending = pending.plus(trigger);
        if (eventUrgency.compareTo(urgency) < 0) {
            urgency = eventUrgency;
        }
    }

    long dueAt() {
        long paced = restedAt - (pacing.burst() - 1) * pacing.interval().toMillis();
        long due = Math.max(Math.max(debouncedUntil, paced), barredUntil);
        return urgency == Urgency.EDIT ? due : Math.max(due, backedOffUntil);
    }

    /** Hands the pending events to a run that starts now. */
    Triggers take(long now) {
        Triggers taken = pending;
        pending = Triggers.NONE;
        urgency = Urgency.SWEEP;
        restedAt = Math.max(restedAt, now) + pacing.interval().toMillis();
        return taken;
    }

    void succeeded() {
        failures = 0;
        backedOffUntil = LONG_AGO;
    }

    void failed(Duration retryAfter, long now, RandomGenerator random) {
        failures++;
        backedOffUntil = now + pacing.backoff().millisAfter(failures, random);
        barredUntil = now + retryAfter.toMillis();
    }

    boolean hasPending() {
        return !pending.isEmpty();
    }

    Urgency urgency() {
        return urgency;
    }

    long firstEventAt() {
        return firstEventAt;
    }

    /** From this time on the state equals a new one, so the key can be forgotten. */
    long restedAt() {
        return restedAt;
    }
}
