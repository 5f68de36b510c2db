package dev.warrener.cluster.restore;

/** How much of a cluster may be made while it is being restored. */
public enum RestoreGate {
    /** Nothing, and the spec is not stored, so that every field can still be corrected. */
    CLOSED,
    /** The files and Secrets that the trial import needs, but no broker. */
    NO_BROKERS,
    /** All but the client Service. */
    NO_CLIENTS,
    OPEN
}
