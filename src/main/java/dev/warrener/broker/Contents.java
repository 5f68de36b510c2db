package dev.warrener.broker;

/** How much a node's cluster holds. */
public record Contents(int members, int queues, long messages, int users, int vhosts) {
    /**
     * Whether resetting the node would lose nothing.
     *
     * @param startedEmpty whether it is known to have started on an empty volume, so that any definitions came from its
     *     configuration
     */
    public boolean proveEmpty(boolean startedEmpty) {
        boolean asInstalled = queues == 0 && users <= 1 && vhosts <= 1;
        return members == 1 && messages == 0 && (startedEmpty || asInstalled);
    }
}
