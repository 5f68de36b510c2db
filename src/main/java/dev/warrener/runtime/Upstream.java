package dev.warrener.runtime;

/** An upstream operator that a controller can replace. */
public enum Upstream {
    CLUSTER("rabbitmq-cluster-operator", "rabbitmqclusters"),
    TOPOLOGY("messaging-topology-operator", "queues");

    private final String deployment;
    private final String plural;

    Upstream(String deployment, String plural) {
        this.deployment = deployment;
        this.plural = plural;
    }

    /** The plural of a kind whose status this operator must write in order to work. */
    public String plural() {
        return plural;
    }

    @Override
    public String toString() {
        return deployment;
    }
}
