package dev.warrener.pipeline;

/** Which keys go first when more are due than may run, most urgent first. */
public enum Urgency {
    /** Someone changed what they want. It also cuts a back-off short, since the edit may fix the failure. */
    EDIT,
    /** Something changed in the world. */
    CHANGE,
    /** The initial list, a timer or a retry. */
    SWEEP
}
