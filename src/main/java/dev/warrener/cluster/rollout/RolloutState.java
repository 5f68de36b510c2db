package dev.warrener.cluster.rollout;

import dev.warrener.cluster.render.ClusterModel;

/**
 * Where a cluster's rollout stands, for the limit on concurrent rollouts and for the metrics.
 *
 * @param outdated how many pods must restart
 */
public record RolloutState(Phase phase, int outdated, Slot slot) {
    /** For a plan that has not got as far as the rollout. */
    public static final RolloutState UNKNOWN = new RolloutState(Phase.NONE, 0, Slot.KEPT);

    public static final RolloutState IDLE = new RolloutState(Phase.NONE, 0, Slot.NOT_NEEDED);

    /** The names are values of the metrics' {@code state} label. */
    public enum Phase {
        NONE,
        /** The operator restarts the pods as soon as that is safe, so their number should fall. */
        DUE,
        PAUSED,
        /** A field that affects the pods is held. */
        HELD,
        AWAITING_TURN,
        /** The override's update strategy decides. */
        DELEGATED
    }

    /** Whether the cluster needs one of the slots that {@code MAX_CONCURRENT_ROLLS} allows. */
    public enum Slot {
        /** The cluster is not restarting, or is stuck and must not hold others up. */
        NOT_NEEDED,
        /** If the cluster has a slot, it still needs it. */
        KEPT,
        AWAITED
    }

    /** For pods that no held field keeps from restarting. */
    public static RolloutState of(ClusterModel model, int outdated, Slot slot) {
        if (!model.operatorRestartsPods()) {
            return new RolloutState(Phase.DELEGATED, outdated, slot);
        }
        Phase unlessPaused = slot == Slot.AWAITED ? Phase.AWAITING_TURN : Phase.DUE;
        return new RolloutState(model.spec().rollout().paused() ? Phase.PAUSED : unlessPaused, outdated, slot);
    }

    public RolloutState with(Slot other) {
        return new RolloutState(phase, outdated, other);
    }

    public boolean isUnderWay() {
        return phase == Phase.DUE || phase == Phase.AWAITING_TURN || phase == Phase.DELEGATED;
    }
}
