package dev.warrener.scenario;

import dev.warrener.testing.Mirror;
import dev.warrener.testing.TestNamespace;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Sees every version of the status, so that no short turn away from green is missed. */
final class StatusWatch {
    /** A status, and when its reasons last changed. While it is green, an equal time means that it has stayed so. */
    record Seen(Status status, Instant since) {}

    private final Transcript transcript;
    private final Tasks tasks;
    private final Set<String> stalls = new TreeSet<>();
    private Seen latest;

    /** Must be made before the cluster is. */
    StatusWatch(TestNamespace namespace, Transcript transcript, Tasks tasks) {
        this.transcript = transcript;
        this.tasks = tasks;
        Mirror mirror = namespace.mirror(Resource.KIND);
        mirror.onChange(resource -> see(new Status(resource)));
    }

    private synchronized void see(Status status) {
        boolean same = latest != null && latest.status().reasons().equals(status.reasons());
        latest = new Seen(status, same ? latest.since() : Instant.now());
        if (same) {
            return;
        }
        if (status.isCurrent()) {
            transcript.note("status  " + status);
        }
        if (status.isStalled()) {
            stalls.add(status.reason("Stalled"));
            if (!Remedy.KNOWN_REASONS.contains(status.reason("Stalled"))) {
                tasks.fail("No step explains this stall: " + status);
            }
        }
    }

    synchronized Optional<Seen> latest() {
        return Optional.ofNullable(latest);
    }

    /** The reasons of all stalls so far. */
    synchronized Set<String> stalls() {
        return new TreeSet<>(stalls);
    }
}
