package dev.warrener.cluster.step;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.Proposal;
import java.util.Optional;

/** Puts what the API server said against a write into a refusal. */
public final class Rejections {

    /** Empty unless the server is known to reject the write. Validation finds out which field is the cause. */
    public static Optional<Refusal> of(Proposal proposal, ClusterMemory memory) {
        return memory.dryRuns().rejection(proposal).map(said -> {
            String target = proposal.target().label();
            if (proposal instanceof Proposal.GrowClaim) {
                String wayOut = "It must be bound, and its storage class must allow volume expansion";
                return new Refusal("spec", RefusalReasons.STORAGE, target + " cannot grow: " + said + ". " + wayOut);
            }
            String wayOut = "Correct the field, or what the server objects to; it is tried again every few minutes";
            return new Refusal(
                    "spec", RefusalReasons.REJECTED, "the API server rejects " + target + ": " + said + ". " + wayOut);
        });
    }
}
