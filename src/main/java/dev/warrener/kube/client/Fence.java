package dev.warrener.kube.client;

import java.time.Duration;
import java.util.Optional;

/** Whether this process may change anything right now. Every write asks first. */
public interface Fence {
    /** For a process that runs without leader election. */
    Fence OPEN = () -> Optional.of(Request.TIMEOUT);

    /** How long a write that starts now may take; empty if none may start. */
    Optional<Duration> timeToWrite();

    default Duration require() {
        return timeToWrite().orElseThrow(() -> ApiException.noAnswer("this process no longer holds the Lease"));
    }
}
