package dev.warrener.cluster.step;

/**
 * Something that the status should say: a fixed word for programs, and a sentence for people.
 *
 * @param needsPerson whether waiting will not end it. A wait that needs a person makes the cluster Stalled
 */
public record StatusReason(String reason, String message, boolean needsPerson) {
    public StatusReason(String reason, String message) {
        this(reason, message, false);
    }

    /** The message must name the way out. */
    public static StatusReason stall(String reason, String message) {
        return new StatusReason(reason, message, true);
    }
}
