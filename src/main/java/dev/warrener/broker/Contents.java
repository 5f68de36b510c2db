package dev.warrener.broker;

/** How much a node's cluster holds. */
public record Contents(int members, int queues, long messages, int users, int vhosts) {
    /**
     * Whether resetting the node would lose nothing.
     *
     * @param counted how many nodes are asked. A further member could hold or be sent what they do not see
     * @param startedEmpty whether it is known to have started on an empty volume, so that any definitions came from its
     *     configuration
     */
    public boolean proveEmpty(int counted, boolean startedEmpty) {
        boolean asInstalled = queues == 0 && users <= 1 && vhosts <= 1;
        return members == counted && messages == 0 && (startedEmpty || asInstalled);
    }
}
