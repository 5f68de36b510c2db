package dev.warrener.cluster.plan;

/**
 * Something that the status should say: a fixed word for programs, and a sentence for people.
 *
 * @param needsPerson whether waiting will not end it. Among the waits, such a finding makes the cluster Stalled
 */
record Finding(String reason, String message, boolean needsPerson) {
    Finding(String reason, String message) {
        this(reason, message, false);
    }

    /** The message must name the way out. */
    static Finding stall(String reason, String message) {
        return new Finding(reason, message, true);
    }
}
