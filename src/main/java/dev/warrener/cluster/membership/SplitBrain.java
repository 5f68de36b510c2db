package dev.warrener.cluster.membership;

import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells the real cluster from those that nodes have formed by themselves. A node that starts empty does so when it
 * finds no peer, or only peers that are as new as it is.
 */
public final class SplitBrain {
    private final Snapshot snapshot;
    private final NodeStatuses statuses;
    private final List<BrokerPod> answering;
    /** Finding this node compares every pod with every other, so it is done once. */
    private final Optional<BrokerPod> realNode;

    public SplitBrain(RunningCluster cluster, NodeStatuses statuses) {
        this.snapshot = cluster.snapshot();
        this.statuses = statuses;
        answering = cluster.pods().owned().stream()
                .filter(pod -> statuses.runningReport(pod).isPresent())
                .toList();
        realNode = answering.stream().max(bySignsOfTheRealCluster());
    }

    public NodeStatuses statuses() {
        return statuses;
    }

    /** Whether every node that has answered is in the real cluster. */
    public boolean allJoined() {
        return outside().isEmpty();
    }

    /** The pods whose brokers run and have answered. */
    public List<BrokerPod> answering() {
        return answering;
    }

    /** A node of the real cluster. Some node must have answered. */
    public BrokerPod realNode() {
        return realNode.orElseThrow();
    }

    public NodeReport report(BrokerPod pod) {
        return statuses.runningReport(pod).orElseThrow();
    }

    /** The pods that answered from outside the real cluster. */
    List<BrokerPod> outside() {
        return answering.stream()
                .filter(pod -> report(pod).members().stream().noneMatch(realNode()::isNode))
                .toList();
    }

    /** The pods of that pod's cluster, if each started empty, has answered, and lists the same members. */
    Optional<List<BrokerPod>> newCluster(BrokerPod pod) {
        Set<String> nodes = report(pod).members();
        List<BrokerPod> members = answering.stream()
                .filter(other -> isStillEmpty(other) && report(other).members().equals(nodes))
                .toList();
        return Optional.of(members).filter(unused -> members.size() == nodes.size());
    }

    /**
     * The nodes of a separate cluster leave it one by one, the highest first. A node that the real cluster still lists
     * goes before them, since every node that joins would be sent to it and find other data there.
     */
    boolean goesBefore(BrokerPod one, BrokerPod other) {
        Set<String> listed = report(realNode()).members();
        Comparator<BrokerPod> isListed =
                Comparator.comparing(pod -> listed.stream().anyMatch(pod::isNode));
        return isListed.thenComparing(BrokerPod::ordinal).compare(one, other) > 0;
    }

    /** Size comes late, since new nodes can outnumber the old. */
    private Comparator<BrokerPod> bySignsOfTheRealCluster() {
        return Comparator.comparing(this::hasTheStoredData)
                .thenComparing(pod -> !hasNeverServed(pod))
                .thenComparing(pod -> report(pod).members().size())
                .thenComparing(pod -> !isStillEmpty(pod));
    }

    private boolean hasTheStoredData(BrokerPod pod) {
        return DataId.isStored(snapshot.cluster(), report(pod).data().id());
    }

    private boolean hasNeverServed(BrokerPod pod) {
        return newCluster(pod)
                .filter(members -> members.stream().noneMatch(BrokerPod::ready))
                .isPresent();
    }

    private boolean isStillEmpty(BrokerPod pod) {
        return PendingBackfill.isStillEmpty(snapshot, pod);
    }
}
