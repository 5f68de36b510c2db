package dev.warrener.scenario;

import java.time.Duration;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Takes a node's volume away as docs/operations.md says: its claim is deleted, and then its pod. */
final class Volumes {
    private final Context context;
    private final Duration bound;
    private Optional<Integer> lost = Optional.empty();

    Volumes(Context context, Duration bound) {
        this.context = context;
        this.bound = bound;
    }

    void lose(int ordinal) {
        String claim = "persistence-" + Pod.PREFIX + ordinal;
        var claims = context.namespace().mirror("PersistentVolumeClaim");
        JsonNode uid = context.namespace().get("PersistentVolumeClaim", claim).at("/metadata/uid");
        context.namespace().delete("PersistentVolumeClaim", claim);
        context.pods().delete(ordinal);

        boolean gone = context.tasks()
                .await(
                        bound,
                        () -> claims.find(claim)
                                .filter(found -> found.at("/metadata/uid").equals(uid))
                                .isEmpty());
        if (!gone) {
            throw new AssertionError("The pod of a Ready cluster does not stop, so its claim " + claim + " stays");
        }
        context.load().volumeIsLost(ordinal);
        lost = Optional.of(ordinal);
    }

    /** The node that is still recovering from a loss. */
    Optional<Integer> lost() {
        return lost;
    }

    void forgetLoss() {
        lost = Optional.empty();
    }
}
