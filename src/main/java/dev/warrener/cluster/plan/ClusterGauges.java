package dev.warrener.cluster.plan;

import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.rollout.RolloutSlot;

import java.util.Optional;

/**
 * What metrics need to know of a cluster, and cannot take from its status, where one reason hides the next.
 *
 * @param fights how many of its objects another writer keeps changing
 * @param backlog present while {@code RestartPending} is True
 */
public record ClusterGauges(int fights, Optional<Backlog> backlog) {
    public static final ClusterGauges NONE = new ClusterGauges(0, Optional.empty());

    /** Why pods that must restart have not done so yet. */
    public enum State {
        /** The operator restarts them as soon as that is safe, so their number should fall. */
        DUE,
        PAUSED,
        /** A field that bears on the pods is held. */
        HELD,
        AWAITING_TURN,
        /** The override's update strategy decides. */
        DELEGATED
    }

    public record Backlog(int pods, State state) {
        public static Backlog of(int pods, ClusterModel model) {
            if (!model.operatorRestartsPods()) {
                return new Backlog(pods, State.DELEGATED);
            }
            return new Backlog(pods, model.spec().rollout().paused() ? State.PAUSED : State.DUE);
        }
    }

    public static ClusterGauges of(Draft draft) {
        return new ClusterGauges(
                draft.contested.size(),
                draft.backlog
                        .filter(backlog -> draft.pendingRestart.isPresent())
                        .map(backlog -> draft.turn == RolloutSlot.AWAITED
                                ? new Backlog(backlog.pods(), State.AWAITING_TURN)
                                : backlog));
    }
}
