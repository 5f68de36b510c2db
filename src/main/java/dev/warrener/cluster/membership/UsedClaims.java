package dev.warrener.cluster.membership;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.KubeObject;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells from the claims how many members a stopped cluster has. The claim of a node that has left is marked, and every
 * other counts. So a lost mark starts a node too many, which is then removed, and never too few for a majority.
 */
public final class UsedClaims {

    /** How many pods it takes to bring every member back. */
    static int members(Snapshot snapshot) {
        return ordinalsInUse(snapshot).max().orElse(-1) + 1;
    }

    /** Whether a pod that is wanted has a volume which it has not shown to be empty. */
    static boolean mayHoldData(Snapshot snapshot, Pods pods) {
        IntStream wanted = ordinalsInUse(snapshot).filter(ordinal -> ordinal < pods.wanted());
        Stream<Optional<BrokerPod>> users =
                wanted.mapToObj(snapshot.names()::pod).map(pods::owned);
        return users.anyMatch(pod -> pod.filter(BrokerPod::startedEmpty).isEmpty());
    }

    /** Comes before the StatefulSet is given that many replicas. */
    public static StepResult markUsed(Snapshot snapshot, int replicas) {
        return mark(
                snapshot.claims().stream().filter(claim -> snapshot.ordinalOf(claim) < replicas),
                null,
                "its node is about to start");
    }

    /** Marks the claims that have no pod, and whose node no broker lists. */
    static StepResult markUnused(RunningCluster cluster) {
        Pods pods = cluster.pods();
        List<NodeReport> reports = cluster.statuses().stream()
                .flatMap(NodeStatuses::runningReports)
                .toList();
        if (!pods.allReady() || pods.wanted() == 0 || reports.size() < pods.wanted()) {
            return StepResult.NONE;
        }
        Set<String> members = new HashSet<>();
        reports.forEach(report -> members.addAll(report.members()));
        IntPredicate hasLeft = ordinal ->
                ordinal >= pods.wanted() && !members.contains(cluster.names().node(ordinal));
        Snapshot snapshot = cluster.snapshot();
        Stream<KubeObject> unused = snapshot.liveClaims().filter(claim -> hasLeft.test(snapshot.ordinalOf(claim)));
        return mark(unused, "true", "its node has left the cluster");
    }

    /** Anyone can give a claim a name, and none of the cluster's nodes has an ordinal past the limit. */
    private static IntStream ordinalsInUse(Snapshot snapshot) {
        return snapshot.ordinalsWithClaims().filter(ordinal -> ordinal < ClusterSpec.MAX_REPLICAS);
    }

    /** Sets the mark on those claims that lack it, or with a null value removes it from those that have it. */
    private static StepResult mark(Stream<KubeObject> claims, @Nullable String value, String reason) {
        return StepResult.write(claims.filter(
                        claim -> claim.meta().annotation(Annotations.UNUSED).isPresent() == (value == null))
                .map(claim -> Action.PatchMetadata.annotation(claim, Annotations.UNUSED, value, reason))
                .toList());
    }
}
