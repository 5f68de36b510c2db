package dev.warrener.cluster.step;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.Proposal;
import java.util.Optional;

/** Puts what the API server said against a write into a refusal. */
public final class Rejections {
    private Rejections() {}

    /** Empty unless the server is known to reject the write. Which field is to blame is for validation to find. */
    public static Optional<Refusal> of(Proposal proposal, ClusterMemory memory) {
        return memory.dryRuns().rejection(proposal).map(said -> {
            if (proposal instanceof Proposal.GrowClaim) {
                return new Refusal(
                        "spec",
                        RefusalReasons.STORAGE,
                        "%s cannot grow: %s. It must be bound, and its storage class must allow volume expansion"
                                .formatted(proposal.target().label(), said));
            }
            return new Refusal(
                    "spec",
                    RefusalReasons.REJECTED,
                    "the API server rejects %s: %s. Correct the field, or what the server objects to; it is tried again every few minutes"
                            .formatted(proposal.target().label(), said));
        });
    }
}
