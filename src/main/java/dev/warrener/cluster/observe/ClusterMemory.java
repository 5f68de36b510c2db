package dev.warrener.cluster.observe;

import dev.warrener.kube.KubeObject;

/**
 * What this process remembers of one cluster between reconciles. It only saves requests: a new process starts with none
 * and comes to the same decisions. The controller fills it in, and planning changes nothing but the cache of models.
 */
public record ClusterMemory(
        String clusterUid, PreviousReconciles previous, DryRunResults dryRuns, BrokerState brokers, ModelCache models) {
    public ClusterMemory(String clusterUid) {
        this(clusterUid, new PreviousReconciles(), new DryRunResults(), new BrokerState(), new ModelCache());
    }

    public boolean isOf(KubeObject cluster) {
        return clusterUid.equals(cluster.meta().uid());
    }
}
