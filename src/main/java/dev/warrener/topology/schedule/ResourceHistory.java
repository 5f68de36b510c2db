package dev.warrener.topology.schedule;

import dev.warrener.topology.apply.PasswordFingerprint;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.ReadyState;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What is remembered of one resource between passes. Losing it costs at most one more call. */
public final class ResourceHistory {
    private static final Duration SHORTEST_REFUSAL = Duration.ofSeconds(30);
    private static final Duration LONGEST_REFUSAL = Duration.ofMinutes(10);

    /** @param request tells apart what was asked, and of what */
    private record Refusal(String request, ReadyState state, Duration pause, Instant until) {}

    /** The {@link Declaration#inputs} that the broker last agreed with. */
    public Optional<String> agreedInputs = Optional.empty();

    /** The {@link PasswordFingerprint#remembered} of the password that the broker is known to have. */
    public Optional<String> password = Optional.empty();

    public final LinkHistory link = new LinkHistory();

    public Optional<Instant> unreadSince = Optional.empty();
    public int failures;
    private Optional<Refusal> refusal = Optional.empty();

    /** The broker's earlier answer to this same request, while asking again would be pointless. */
    public Optional<ReadyState> refusalOf(String request, Instant now) {
        return refusal.filter(last -> last.request().equals(request) && now.isBefore(last.until()))
                .map(Refusal::state);
    }

    /** Whether the broker's last answer to this same request was a refusal, however long ago. */
    public boolean wasRefused(String request) {
        return refusal.filter(last -> last.request().equals(request)).isPresent();
    }

    /** The cause may lie in the broker, such as a limit, so it is asked again now and then. */
    public void refused(String request, ReadyState state, Instant now) {
        Duration doubled = refusal.filter(last -> last.request().equals(request))
                .map(last -> last.pause().multipliedBy(2))
                .orElse(SHORTEST_REFUSAL);
        Duration pause = Collections.min(List.of(doubled, LONGEST_REFUSAL));
        refusal = Optional.of(new Refusal(request, state, pause, now.plus(pause)));
    }

    public void forgetRefusal() {
        refusal = Optional.empty();
    }

    public void succeeded() {
        failures = 0;
        unreadSince = Optional.empty();
    }
}
