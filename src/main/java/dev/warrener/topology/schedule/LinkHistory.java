package dev.warrener.topology.schedule;

import dev.warrener.pipeline.Backoff;
import dev.warrener.topology.model.Link;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Decides what the status says of a link, so that a link which keeps failing and starting again causes no writes. */
public final class LinkHistory {
    /** Argo CD takes every resource that is not Ready for degraded, so an ordinary start is not reported. */
    private static final Duration TIME_TO_START = Duration.ofSeconds(10);

    /** For this long after a write, the broker may still list the link that ran before it. */
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(1);

    private static final int MOST_REASONS = 8;
    private static final int MOST_POLLS = 6;
    private static final Backoff BETWEEN_POLLS = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));

    /** The reasons that have been reported. A link with several URIs, or several faults, alternates between them. */
    private final Set<String> reasons = new HashSet<>();

    private Optional<Instant> startingSince = Optional.empty();
    private Optional<Instant> unreportedSince = Optional.empty();
    private boolean statusIsOutdated;
    private int polls;

    /** Call this after a write, which restarts the link. */
    public void restarted(Instant now) {
        reasons.clear();
        startingSince = Optional.of(now);
        statusIsOutdated = true;
        polls = 0;
    }

    /**
     * Records what the broker shows, and returns what to report; nothing while the link may merely be starting.
     *
     * @param grace for how long a link that was down stays so while the broker does not show it
     */
    public Optional<Link> record(Link seen, Optional<Link> reported, Instant now, Duration grace) {
        if (statusIsOutdated && !hasPassed(startingSince, TIME_TO_STOP, now)) {
            polls = 0;
            return Optional.empty();
        }
        Optional<Link> down = reported.filter(link -> link.state() == Link.State.DOWN && !statusIsOutdated);
        boolean unreported = seen.state() == Link.State.NOT_REPORTED;
        unreportedSince = unreported ? Optional.of(unreportedSince.orElse(now)) : Optional.empty();
        if (down.isPresent() && hasPassed(unreportedSince, grace, now)) {
            reasons.clear();
            return Optional.of(seen);
        }
        Optional<Link> next = switch (seen.state()) {
            case STARTING, NOT_REPORTED -> {
                if (down.isPresent()) {
                    yield down;
                }
                startingSince = Optional.of(startingSince.orElse(now));
                yield hasPassed(startingSince, TIME_TO_START, now) ? Optional.of(seen) : Optional.empty();
            }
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
            polls = MOST_POLLS;
        } else if (next.isEmpty()) {
            polls = Math.min(polls, 1);
        } else if (!next.map(Link::state).equals(reported.map(Link::state))) {
            polls = 0;
        }
        return next;
    }

    /** Counts a poll, and returns the pause before it. A link that does not run is polled ever less often, then only swept. */
    public Optional<Duration> countPoll() {
        return polls < MOST_POLLS ? Optional.of(BETWEEN_POLLS.pauseAfter(++polls)) : Optional.empty();
    }

    private static boolean hasPassed(Optional<Instant> since, Duration time, Instant now) {
        return since.isPresent() && !now.isBefore(since.get().plus(time));
    }
}
