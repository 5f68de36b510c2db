package dev.warrener.cluster.step;

import dev.warrener.cluster.observe.Pods;

/** The change of membership that is under way. It is no lock: only the steps that are given it hold back for it. */
public enum Operation {
    /** Nodes are being added or removed, or the cluster is starting from zero. */
    SCALING,
    /** A node is outside the cluster. */
    REJOIN,
    /** Nodes that started empty are being given members of the queues. */
    BACKFILL,
    /** Only now may members be repaired and queues be rebalanced. */
    NONE;

    /** A backfill waits for every pod to be ready, which an outdated pod may never be. Such pods restart first. */
    public boolean allowsRestarts(Pods pods) {
        return this == NONE || (this == BACKFILL && !pods.allReady());
    }
}
