package dev.warrener.topology.model;

import dev.warrener.limit.Excerpt;

/**
 * Whether a resource is Ready and why not, as its conditions will say.
 *
 * @param cause a fixed word for programs to match
 */
public record ReadyState(Phase phase, String cause, String message) {
    public enum Phase {
        READY,
        /** Something else must happen first, and a watch or a sweep will notice it. */
        WAITING,
        /** A call failed, and may work later. */
        FAILING,
        /** Someone has to change something. */
        REFUSED
    }

    private static final int LONGEST_MESSAGE = 2_000;

    /** The message is cut short, because it may quote a spec or a broker, and is kept in memory and in the log. */
    public ReadyState {
        message = Excerpt.of(message, LONGEST_MESSAGE);
    }

    public static ReadyState ready(String message) {
        return new ReadyState(Phase.READY, "", message);
    }

    public static ReadyState waiting(String cause, String message) {
        return new ReadyState(Phase.WAITING, cause, message);
    }

    public static ReadyState failing(String cause, String message) {
        return new ReadyState(Phase.FAILING, cause, message);
    }

    public static ReadyState refused(String cause, String message) {
        return new ReadyState(Phase.REFUSED, cause, message);
    }

    public boolean isReady() {
        return phase == Phase.READY;
    }

    public boolean isWaiting() {
        return phase == Phase.WAITING;
    }

    public boolean isFailing() {
        return phase == Phase.FAILING;
    }

    public boolean isRefused() {
        return phase == Phase.REFUSED;
    }
}
