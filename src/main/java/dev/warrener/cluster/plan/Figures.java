package dev.warrener.cluster.plan;

import dev.warrener.cluster.render.Blueprint;
import java.util.Optional;

/**
 * What metrics need to know of a cluster, and cannot take from its status, where one reason hides the next.
 *
 * @param fights how many of its objects another writer keeps changing
 * @param backlog present while {@code RestartPending} is True
 */
public record Figures(int fights, Optional<Backlog> backlog) {
    public static final Figures NONE = new Figures(0, Optional.empty());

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
        static Backlog of(int pods, Blueprint blueprint) {
            if (!blueprint.operatorRestartsPods()) {
                return new Backlog(pods, State.DELEGATED);
            }
            return new Backlog(pods, blueprint.spec().rollout().paused() ? State.PAUSED : State.DUE);
        }
    }

    static Figures of(Draft draft) {
        return new Figures(
                draft.contested.size(),
                draft.backlog
                        .filter(backlog -> draft.pendingRestart.isPresent())
                        .map(backlog -> draft.turn == Turn.AWAITED
                                ? new Backlog(backlog.pods(), State.AWAITING_TURN)
                                : backlog));
    }
}
