package dev.warrener.runtime;

/** Where a running Warrener is found, by its other shards and by the commands. */
public final class Installation {
    /** The name of the leader's Lease, and the start of each shard's. */
    public static final String LEASE = "warrener-leader";

    public static final String USUAL_NAMESPACE = "rabbitmq-system";

    private Installation() {}
}
