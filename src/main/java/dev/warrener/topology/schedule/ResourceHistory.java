package dev.warrener.topology.schedule;

import dev.warrener.pipeline.Backoff;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.ReadyState;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** What is remembered of one resource between reconciles. Losing it only repeats a call or restarts a wait. */
public final class ResourceHistory {
    private static final Backoff AFTER_FAILURE = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
    private static final Backoff AFTER_REFUSAL = new Backoff(Duration.ofSeconds(30), Duration.ofMinutes(10));

    /** The broker's last refusal of a request, and how many times in a row it has refused that request. */
    public record Refusal(String request, ReadyState state, int count, Instant at) {
        /** The cause may lie in the broker, such as a limit, so the request is sent again now and then. */
        public boolean isRetryDue(Instant now) {
            return !now.isBefore(at.plus(AFTER_REFUSAL.pauseAfter(count)));
        }
    }

    public final LinkHistory link = new LinkHistory();

    /** The {@link Declaration#inputs} with which the object was last in sync. */
    public Optional<String> syncedInputs = Optional.empty();

    /** The fingerprint of the password that the broker is known to have. */
    public Optional<String> password = Optional.empty();

    public Optional<Instant> unreadableSince = Optional.empty();

    /** Since when the old user of a rotation has been seen with no connection. */
    public Optional<Instant> unusedSince = Optional.empty();

    /** Some of the old user's connections, and since when each has been listed. */
    public Map<String, Instant> connections = Map.of();

    /** The pod at each address that the old user is connected from; "" if there is none. */
    public Map<String, String> podsByAddress = Map.of();

    private Optional<Refusal> refusal = Optional.empty();
    private int failures;

    public Optional<Refusal> refusalOf(String request) {
        return refusal.filter(last -> last.request().equals(request));
    }

    public void refused(String request, ReadyState state, Instant now) {
        int earlier = refusalOf(request).map(Refusal::count).orElse(0);
        refusal = Optional.of(new Refusal(request, state, earlier + 1, now));
    }

    void forgetRefusal() {
        refusal = Optional.empty();
    }

    /** Counts a failure, and returns the pause before the next attempt. */
    public Duration countFailure() {
        return Duration.ofMillis(AFTER_FAILURE.millisAfter(++failures, ThreadLocalRandom.current()));
    }

    public void synced(Declaration declaration) {
        failures = 0;
        unreadableSince = Optional.empty();
        refusal = Optional.empty();
        syncedInputs = Optional.of(declaration.inputs());
    }
}
