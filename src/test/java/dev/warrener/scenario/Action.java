package dev.warrener.scenario;

import java.util.List;

/** What a step does to the cluster. Pods are named by their ordinals. */
sealed interface Action {
    record Scale(int replicas) implements Action {}

    /** Sets the first count, and the second as soon as a node is leaving. Any others follow, each after the pause. */
    record Flip(int pauseSeconds, List<Integer> counts) implements Action {}

    /** Writes a good configuration, which also ends a bad one. */
    record Configure(int heartbeat) implements Action {}

    /** Adds a key that keeps a broker from booting. */
    record Misspell() implements Action {}

    record Upgrade(String version) implements Action {}

    record Grow(int gibibytes) implements Action {}

    /** Moves the volumes to another storage class. */
    record Move(String storageClass) implements Action {}

    /** Backs up everything, which stops the brokers. */
    record BackUp() implements Action {}

    record Rotate() implements Action {}

    /** Evicts the brokers from the Kubernetes node on which this pod runs. */
    record Drain(int ordinal) implements Action {}

    record DeletePod(int ordinal) implements Action {}

    record DeleteStatefulSet() implements Action {}

    record LoseVolume(int ordinal) implements Action {}

    record Freeze(int ordinal, int seconds) implements Action {}

    record Alarm(int ordinal, int seconds) implements Action {}

    /** {@code kubectl replace}, with a manifest that has this count and no annotations. */
    record Replace(int replicas) implements Action {}

    /** Applies the resource as it was after that step. Step 0 is the creation. */
    record OldExport(int afterStep) implements Action {}

    record KillOperator(int secondsDown) implements Action {}
}
