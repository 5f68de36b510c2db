package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;

/** {@code spec.disruptionBudget}. */
public record DisruptionPolicy(
        @Doc("Whether a cluster of several nodes gets a PodDisruptionBudget that lets one pod be evicted at a time. It"
                + " gets none anyway if another budget covers its pods.")
        @Defaulted
        Boolean enabled) {
    static final DisruptionPolicy DEFAULT = new DisruptionPolicy(true);

    public DisruptionPolicy {
        enabled = requireNonNullElse(enabled, true);
    }
}
