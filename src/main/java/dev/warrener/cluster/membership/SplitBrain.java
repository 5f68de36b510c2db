package dev.warrener.cluster.membership;

import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.RunningCluster;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells the real cluster from those that nodes have formed by themselves. A node that starts empty does so when it
 * finds no peer, or only peers that are as new as it is.
 */
public record SplitBrain(RunningCluster cluster, NodeStatuses statuses) {
    /** The pods whose brokers run and have answered. */
    public List<BrokerPod> answering() {
        return cluster.pods().owned().stream()
                .filter(pod -> statuses.runningReport(pod).isPresent())
                .toList();
    }

    /** A node of the real cluster; some node must have answered. */
    public BrokerPod realNode() {
        return answering().stream().max(bySignsOfTheRealCluster()).orElseThrow();
    }

    /** The pods that answered from outside the real cluster. */
    List<BrokerPod> outside() {
        if (answering().isEmpty()) {
            return List.of();
        }
        BrokerPod realNode = realNode();
        return answering().stream()
                .filter(pod -> report(pod).members().stream().noneMatch(realNode::isNode))
                .toList();
    }

    /** The pods of that pod's cluster, if each started empty, has answered, and lists the same members. */
    public Optional<List<BrokerPod>> newCluster(BrokerPod pod) {
        List<BrokerPod> members = answering().stream()
                .filter(other -> report(other).members().equals(report(pod).members()))
                .filter(other -> PendingBackfill.isStillEmpty(cluster.snapshot(), other))
                .toList();
        return Optional.of(members)
                .filter(unused -> members.size() == report(pod).members().size());
    }

    /**
     * The nodes of one cluster leave it in turn, the highest first. One that the real cluster still lists goes before
     * them, since every node that joins would be sent to it and find other data there.
     */
    public boolean goesBefore(BrokerPod one, BrokerPod other) {
        Set<String> listed = report(realNode()).members();
        Comparator<BrokerPod> urgency = Comparator.comparing(
                        (BrokerPod pod) -> listed.stream().anyMatch(pod::isNode))
                .thenComparing(BrokerPod::ordinal);
        return urgency.compare(one, other) > 0;
    }

    /** Size comes late, since new nodes can outnumber the old. */
    private Comparator<BrokerPod> bySignsOfTheRealCluster() {
        return Comparator.comparing((BrokerPod pod) ->
                        DataId.isStored(cluster.object(), report(pod).data().id()))
                .thenComparing(pod -> !hasNeverServed(pod))
                .thenComparing(pod -> report(pod).members().size())
                .thenComparing(pod -> !PendingBackfill.isStillEmpty(cluster.snapshot(), pod));
    }

    private boolean hasNeverServed(BrokerPod pod) {
        return newCluster(pod)
                .filter(members -> members.stream().noneMatch(BrokerPod::ready))
                .isPresent();
    }

    public NodeReport report(BrokerPod pod) {
        return statuses.runningReport(pod).orElseThrow();
    }
}
