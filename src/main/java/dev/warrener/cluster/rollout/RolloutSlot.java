package dev.warrener.cluster.rollout;


/** Where a cluster stands in the limit on how many may be restarting at once. */
public enum RolloutSlot {
    /** It is not restarting, or is stuck, and must not hold others up. */
    NOT_NEEDED,
    /** If it has a turn, it still needs it. */
    KEPT,
    AWAITED
}
