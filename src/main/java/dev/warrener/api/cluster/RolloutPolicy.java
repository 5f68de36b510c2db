package dev.warrener.api.cluster;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Doc;

/** {@code spec.rollout}. */
public record RolloutPolicy(
        @Doc(
                "Holds restarts: the operator replaces no pod, and shows `RestartPending`. All else is still applied, and a"
                        + " pod that something else replaces gets the new template.")
        @Absent.AsZero
        boolean paused) {
    static final RolloutPolicy DEFAULT = new RolloutPolicy(false);
}
