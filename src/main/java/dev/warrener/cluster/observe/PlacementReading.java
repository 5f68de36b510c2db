package dev.warrener.cluster.observe;

import dev.warrener.broker.Placement;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The latest reading of where the queues have their members, and what has happened since.
 *
 * @param placement empty if it could not be read, or has been acted on and so is out of date
 * @param failure why the last attempt to read it or to act on it failed
 */
public record PlacementReading(Scope scope, Instant at, Optional<Placement> placement, Optional<String> failure) {
    /** What a reading was taken for. It counts only while all of this stays the same. */
    public record Scope(Placement.Purpose purpose, List<String> nodes, long generation, List<String> podUids) {
        public static Scope of(Snapshot snapshot, Placement.Purpose purpose, List<String> nodes) {
            List<String> podUids = snapshot.pods().stream().map(BrokerPod::uid).toList();
            return new Scope(purpose, nodes, snapshot.cluster().meta().generation(), podUids);
        }
    }
}
