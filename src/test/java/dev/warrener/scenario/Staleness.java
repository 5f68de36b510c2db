package dev.warrener.scenario;

import java.time.Instant;
import java.util.Optional;

/** Records when the status may rightly be out of date: the operator is down, or has not had time to see a step. */
final class Staleness {
    private boolean operatorDown;
    private Instant operatorChanged = Instant.now();
    private Instant lastStep = Instant.now();

    synchronized void operatorIsDown(boolean down) {
        operatorDown = down;
        operatorChanged = Instant.now();
    }

    synchronized void stepTaken() {
        lastStep = Instant.now();
    }

    /** Empty while it is down. */
    synchronized Optional<Instant> operatorUpSince() {
        return operatorDown ? Optional.empty() : Optional.of(operatorChanged);
    }

    /** Whether a status of that time was written after all that the run has done. */
    synchronized boolean endedBefore(Instant time) {
        return !operatorDown && operatorChanged.isBefore(time) && lastStep.isBefore(time);
    }
}
