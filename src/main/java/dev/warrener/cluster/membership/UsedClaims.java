package dev.warrener.cluster.membership;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.NodesInUse;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.KubeObject;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Tells from the claims how many members a stopped cluster has. The claim of a node that has left is marked, and every
 * other counts. So a lost mark starts a node too many, which is then removed, and never too few for a majority.
 */
public final class UsedClaims {
    private UsedClaims() {}

    /** How many pods it takes to bring every member back. */
    static int members(Snapshot snapshot) {
        return ordinalsInUse(snapshot).max().orElse(-1) + 1;
    }

    /** Whether a pod that is wanted has a volume which it has not shown to be empty. */
    static boolean mayHoldData(Snapshot snapshot, Pods pods) {
        return ordinalsInUse(snapshot)
                .filter(ordinal -> ordinal < pods.wanted())
                .anyMatch(ordinal -> pods.owned(snapshot.names().pod(ordinal))
                        .filter(BrokerPod::startedEmpty)
                        .isEmpty());
    }

    /** Comes before the StatefulSet is given that many replicas. */
    public static StepResult markUsed(Snapshot snapshot, int replicas) {
        return StepResult.write(claims(snapshot, ordinal -> ordinal < replicas).stream()
                .filter(UsedClaims::isMarked)
                .map(claim ->
                        Action.PatchMetadata.annotation(claim, Annotations.UNUSED, null, "its node is about to start"))
                .toList());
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
        IntPredicate hasLeft = ordinal -> ordinal >= pods.wanted()
                && reports.stream()
                        .noneMatch(report ->
                                report.members().contains(cluster.names().node(ordinal)));
        return StepResult.write(claims(cluster.snapshot(), hasLeft).stream()
                .filter(claim -> !isMarked(claim) && !claim.meta().deleting())
                .map(claim -> Action.PatchMetadata.annotation(
                        claim, Annotations.UNUSED, "true", "its node has left the cluster"))
                .toList());
    }

    /** Anyone can give a claim a name, and none of the cluster's nodes has an ordinal past the limit. */
    private static IntStream ordinalsInUse(Snapshot snapshot) {
        return NodesInUse.withClaims(snapshot).filter(ordinal -> ordinal < ClusterSpec.MAX_REPLICAS);
    }

    private static List<KubeObject> claims(Snapshot snapshot, IntPredicate ordinals) {
        return snapshot.claims().stream()
                .filter(claim -> ordinals.test(ordinal(snapshot, claim)))
                .toList();
    }

    private static boolean isMarked(KubeObject claim) {
        return claim.meta().annotation(Annotations.UNUSED).isPresent();
    }

    private static int ordinal(Snapshot snapshot, KubeObject claim) {
        return snapshot.names().ordinalOfClaim(claim.name()).orElseThrow();
    }
}
