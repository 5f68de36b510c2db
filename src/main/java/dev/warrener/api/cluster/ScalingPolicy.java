package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;

/** {@code spec.scaling}. */
public record ScalingPolicy(
        @Doc("Whether a scale up gives the new nodes members of the quorum queues and streams that have fewer than"
                + " their stated group size, or else three.")
        @Defaulted
        Boolean growQueues) {
    static final ScalingPolicy DEFAULT = new ScalingPolicy(true);

    public ScalingPolicy {
        growQueues = requireNonNullElse(growQueues, true);
    }
}
