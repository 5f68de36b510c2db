package dev.warrener.cluster.observe;

import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A cluster that has a StatefulSet, as the steps that deal with its brokers see it.
 *
 * @param polled the pods whose brokers are asked for their status
 * @param scope what an answer of theirs must have been taken for, to count now
 */
public record RunningCluster(
        Snapshot snapshot, ClusterModel model, Pods pods, List<BrokerPod> polled, NodeStatuses.Scope scope) {
    /** A pod that is not ready is not polled until its broker has had this long to boot. */
    public static final Duration BOOT_TIME = Duration.ofSeconds(30);

    /** How old an answer may be for a node to be stopped on it. */
    public static final Duration FRESH = Duration.ofSeconds(5);

    /** Is told whether the node above the highest pod has left, and is being forgotten. */
    public static RunningCluster of(Snapshot snapshot, ClusterModel model, Pods pods, boolean nodeHasLeft) {
        List<BrokerPod> polled = pods.owned().stream()
                .filter(pod ->
                        pod.ready() || bootEnds(pod).filter(snapshot::isPast).isPresent())
                .toList();
        NodeStatuses.Scope scope = new NodeStatuses.Scope(
                pods.readySet(),
                polled.stream().filter(pod -> !pod.ready()).map(BrokerPod::uid).toList(),
                snapshot.annotation(Annotations.CREDENTIALS).orElse(""),
                pods.revision().filter(unused -> !pods.outdated().isEmpty()).orElse(""),
                nodeHasLeft);
        return new RunningCluster(snapshot, model, pods, polled, scope);
    }

    /** When a running pod that is not ready is first polled. */
    public static Optional<Instant> bootEnds(BrokerPod pod) {
        return pod.runningSince()
                .filter(unused -> !pod.ready() && !pod.stopping())
                .map(since -> since.plus(BOOT_TIME));
    }

    public KubeObject object() {
        return snapshot.cluster();
    }

    public Names names() {
        return model.names();
    }

    /** The brokers' latest answers, if they are about the pods as they are now. */
    public Optional<NodeStatuses> statuses() {
        return snapshot.brokers()
                .polls()
                .statusesOf(scope.ready())
                .filter(statuses -> statuses.scope().equals(scope));
    }

    /** Empty unless that pod's broker runs, and has answered about the pods as they are now. */
    public Optional<NodeReport> report(BrokerPod pod) {
        return statuses().flatMap(statuses -> statuses.runningReport(pod));
    }

    /** Whether {@link #statuses} are recent enough to stop a node on. */
    public boolean hasFreshStatuses() {
        return statuses()
                .filter(statuses -> !snapshot.isPast(statuses.at().plus(FRESH)))
                .isPresent();
    }

    /** Whether every pod is there, ours and ready, and its broker has answered. */
    public boolean isWhole() {
        return pods.wanted() > 0 && pods.allOursAndReady() && hasHeardAllReady();
    }

    /** Whether the broker of every ready pod has answered. */
    public boolean hasHeardAllReady() {
        Stream<Optional<NodeReport>> reports = pods.ownedAndReady().stream().map(this::report);
        return statuses().isPresent() && reports.allMatch(Optional::isPresent);
    }
}
