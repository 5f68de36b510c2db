package dev.warrener.topology.model;

/** What must be true of a queue before it may be deleted. */
public record Guard(boolean empty, boolean unused) {
    public static final Guard NONE = new Guard(false, false);
    public static final Guard EMPTY = new Guard(true, false);

    public Guard and(Guard other) {
        return new Guard(empty || other.empty, unused || other.unused);
    }

    public boolean isSet() {
        return empty || unused;
    }
}
