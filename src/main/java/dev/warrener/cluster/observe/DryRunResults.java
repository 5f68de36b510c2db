package dev.warrener.cluster.observe;

import dev.warrener.limit.Excerpt;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What the API server has lately said of one cluster's proposed writes. */
public final class DryRunResults {
    /** A quota may be raised or a nodePort freed with no event for us, so the server is asked again after this long. */
    private static final Duration RESULTS_LAST = Duration.ofMinutes(2);

    private static final int LONGEST_REJECTION = 1000;

    private final Map<String, Optional<String>> results = new HashMap<>();
    private Instant expiresAt = Instant.EPOCH;
    private Optional<NodePortRange> nodePortRange = Optional.empty();

    public boolean isKnown(Proposal proposal) {
        return results.containsKey(proposal.id());
    }

    /** The server's reason, if it is known to reject this. */
    public Optional<String> rejection(Proposal proposal) {
        return results.getOrDefault(proposal.id(), Optional.empty());
    }

    public void record(Proposal proposal, Optional<String> rejection, Instant now) {
        if (results.isEmpty()) {
            expiresAt = now.plus(RESULTS_LAST);
        }
        results.put(proposal.id(), rejection.map(said -> Excerpt.of(said, LONGEST_REJECTION)));
        nodePortRange = rejection.flatMap(NodePortRange::statedIn).or(() -> nodePortRange);
    }

    public Optional<NodePortRange> nodePortRange() {
        return nodePortRange;
    }

    public void expire(Instant now) {
        if (!now.isBefore(expiresAt)) {
            results.clear();
        }
    }

    /** When to ask again about what has been rejected, if anything has. */
    public Optional<Instant> rejectionsExpireAt() {
        return results.values().stream().anyMatch(Optional::isPresent) ? Optional.of(expiresAt) : Optional.empty();
    }
}
