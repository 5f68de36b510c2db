package dev.warrener.topology.schedule;

import dev.warrener.topology.model.Link;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Decides what the status says of a link, so that one which keeps failing and starting again causes no writes. */
public final class LinkHistory {
    /** Argo CD takes every resource that is not Ready for degraded, so an ordinary start is not reported. */
    private static final Duration TIME_TO_START = Duration.ofSeconds(10);

    /** For this long after a write, the broker may still list the link that ran before it. */
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(1);

    private static final int MOST_REASONS = 8;
    private static final int MOST_LOOKS = 6;

    /** A link with several URIs, or one that fails in several ways, gives its reasons in turn. */
    private final Set<String> reasons = new HashSet<>();

    private Optional<Instant> startingSince = Optional.empty();
    private Optional<Instant> unreportedSince = Optional.empty();
    private boolean statusIsOutdated;
    private int looks;

    /** Call it after a write, which starts the link anew. */
    public void restarted(Instant now) {
        reasons.clear();
        startingSince = Optional.of(now);
        statusIsOutdated = true;
        looks = 0;
    }

    /**
     * What to report; nothing while the link may merely be starting.
     *
     * @param grace for how long a link that was down stays so while the broker does not show it
     */
    public Optional<Link> settle(Link seen, Optional<Link> reported, Instant now, Duration grace) {
        if (statusIsOutdated && now.isBefore(startingSince.orElseThrow().plus(TIME_TO_STOP))) {
            looks = 0;
            return Optional.empty();
        }
        Optional<Link> down = reported.filter(link -> link.state() == Link.State.DOWN && !statusIsOutdated);
        unreportedSince =
                seen.state() == Link.State.NOT_REPORTED ? unreportedSince.or(() -> Optional.of(now)) : Optional.empty();
        if (down.isPresent()
                && unreportedSince
                        .filter(since -> !now.isBefore(since.plus(grace)))
                        .isPresent()) {
            reasons.clear();
            return Optional.of(seen);
        }
        Optional<Link> next = switch (seen.state()) {
            case STARTING, NOT_REPORTED -> down.or(() -> Optional.of(seen).filter(link -> hasHadTimeToStart(now)));
            case DOWN -> {
                down.ifPresent(link -> reasons.add(link.message()));
                boolean isNew = reasons.size() < MOST_REASONS && reasons.add(seen.message());
                yield isNew || down.isEmpty() ? Optional.of(seen) : down;
            }
            case RUNNING, NO_LINK, PLUGIN_OFF -> {
                reasons.clear();
                startingSince = Optional.empty();
                yield Optional.of(seen);
            }
        };
        statusIsOutdated &= next.isEmpty();
        if (seen.state() == Link.State.RUNNING || seen.state() == Link.State.PLUGIN_OFF) {
            looks = MOST_LOOKS;
        } else if (next.isEmpty()) {
            looks = Math.min(looks, 1);
        } else if (!next.map(Link::state).equals(reported.map(Link::state))) {
            looks = 0;
        }
        return next;
    }

    /** Nothing tells us when a link changes. One that does not run is looked at again ever less often, then by sweeps. */
    public Optional<Duration> nextLook() {
        return looks < MOST_LOOKS ? Optional.of(Duration.ofSeconds(1L << looks++)) : Optional.empty();
    }

    private boolean hasHadTimeToStart(Instant now) {
        startingSince = startingSince.or(() -> Optional.of(now));
        return !now.isBefore(startingSince.orElseThrow().plus(TIME_TO_START));
    }
}
