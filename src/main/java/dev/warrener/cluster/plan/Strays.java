package dev.warrener.cluster.plan;

import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.Survey;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells the real cluster from those that nodes have formed by themselves. A node that starts empty does so when it
 * finds no peer, or only peers that are as new as it is.
 */
final class Strays {
    private final Snapshot snapshot;
    private final Survey survey;
    private final List<BrokerPod> answering;
    private final Optional<BrokerPod> anchor;

    Strays(Snapshot snapshot, Pods pods, Survey survey) {
        this.snapshot = snapshot;
        this.survey = survey;
        answering = pods.owned().stream()
                .filter(pod -> survey.runningReport(pod).isPresent())
                .toList();
        anchor = answering.stream().max(bySignsOfTheRealCluster());
    }

    List<BrokerPod> answering() {
        return answering;
    }

    /** A node of the real cluster; some node must have answered. */
    BrokerPod anchor() {
        return anchor.orElseThrow();
    }

    /** The pods that answered from outside the real cluster. */
    List<BrokerPod> all() {
        return answering.stream()
                .filter(pod -> report(pod).members().stream().noneMatch(anchor()::isNode))
                .toList();
    }

    /** The pods of that pod's cluster, if each started empty, has answered, and lists the same members. */
    Optional<List<BrokerPod>> newCluster(BrokerPod pod) {
        List<BrokerPod> members = answering.stream()
                .filter(other -> report(other).members().equals(report(pod).members()))
                .filter(other -> Newcomers.isStillEmpty(snapshot, other))
                .toList();
        return Optional.of(members)
                .filter(unused -> members.size() == report(pod).members().size());
    }

    /**
     * The nodes of one cluster leave it in turn, the highest first. One that the real cluster still lists goes before
     * them, since every node that joins would be sent to it and find other data there.
     */
    boolean goesBefore(BrokerPod one, BrokerPod other) {
        Set<String> listed = report(anchor()).members();
        Comparator<BrokerPod> urgency = Comparator.comparing(
                        (BrokerPod pod) -> listed.stream().anyMatch(pod::isNode))
                .thenComparing(pod -> snapshot.names().ordinalOf(pod.name()).orElseThrow());
        return urgency.compare(one, other) > 0;
    }

    /** Size comes late, since new nodes can outnumber the old. */
    private Comparator<BrokerPod> bySignsOfTheRealCluster() {
        return Comparator.comparing((BrokerPod pod) ->
                        DataLoss.isNoted(snapshot.cluster(), report(pod).data().id()))
                .thenComparing(pod -> !hasNeverServed(pod))
                .thenComparing(pod -> report(pod).members().size())
                .thenComparing(pod -> !Newcomers.isStillEmpty(snapshot, pod));
    }

    private boolean hasNeverServed(BrokerPod pod) {
        return newCluster(pod)
                .filter(members -> members.stream().noneMatch(BrokerPod::ready))
                .isPresent();
    }

    private NodeReport report(BrokerPod pod) {
        return survey.runningReport(pod).orElseThrow();
    }
}
