package dev.warrener.cluster.admit;

/** The keys that the operator reads and writes on a cluster and its children. Those under rabbitmq.com are upstream's. */
public final class Marks {
    public static final String FINALIZER = "deletion.finalizers.rabbitmqclusters.rabbitmq.com";
    public static final String PAUSE = "rabbitmq.com/pauseReconciliation";
    public static final String VERSION = "rabbitmq.com/version";
    public static final String ERLANG_VERSION = "rabbitmq.com/erlang-version";
    public static final String BEFORE_ZERO = "rabbitmq.com/before-zero-replicas-configured";
    public static final String REBALANCE_NEEDED = "rabbitmq.com/queueRebalanceNeededAt";
    public static final String PLUGINS_UPDATED = "rabbitmq.com/pluginsUpdatedAt";
    public static final String APPROVE_TAKEOVER = "warrener.dev/approve-takeover";

    private Marks() {}
}
