package dev.warrener.cluster.step;

import dev.warrener.cluster.observe.Snapshot;
import java.time.Duration;
import java.time.Instant;

/** A fault of the brokers that they may repair by themselves. It needs a person only once it has lasted. */
public final class BrokerProblem {
    /** An election or a short partition is over by then. */
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    public static StepResult of(Snapshot snapshot, String reason, String message) {
        return of(snapshot, reason, message, PATIENCE);
    }

    /** A new process does not wait all over again for what the stored status calls stalled. */
    public static StepResult of(Snapshot snapshot, String reason, String message, Duration patience) {
        Instant stallsAt = snapshot.stored().isStalledOn(reason)
                ? snapshot.now()
                : snapshot.brokers().polls().lastClean().plus(patience);
        return StepResult.causeThatStallsAt(stallsAt, snapshot, reason, message).and(StepResult.of(Effect.Poll.SOON));
    }
}
