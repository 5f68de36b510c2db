package dev.warrener.cluster.membership;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.BrokerTask;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides how many replicas the StatefulSet has now, on its way to what the spec asks for. A scale up waits for no
 * broker, so that a node never waits at its startup probe for members that have no pod. A scale down is a
 * {@link Decommission} of one node after another.
 */
public record ScalingStep(RunningCluster cluster) {
    /** For a StatefulSet that has to be created, or has no pods: pods or claims of earlier times may still be members. */
    public static int initial(Snapshot snapshot, ClusterModel model) {
        Stream<BrokerPod> orphans =
                snapshot.pods().stream().filter(pod -> pod.owner().isEmpty() && !pod.stopping());
        IntStream ordinals = orphans.mapToInt(BrokerPod::ordinal).filter(each -> each < ClusterSpec.MAX_REPLICAS);
        int surviving = ordinals.max().orElse(-1) + 1;
        return model.replicas() == 0
                ? 0
                : Math.max(model.replicas(), Math.max(surviving, UsedClaims.members(snapshot)));
    }

    /**
     * A node passes its startup probe when its cluster has this many members. That is what the spec asks for, but not one
     * while other nodes still belong to the cluster: an empty node would pass on its own, and get clients. Two is enough
     * to prevent that, and a higher count could outlast the members that it stands for.
     */
    public static int sizeHint(Snapshot snapshot, ClusterModel model, Optional<Pods> pods) {
        if (model.replicas() != 1 || !snapshot.hasFormed()) {
            return model.replicas();
        }
        int size = pods.map(Pods::wanted).filter(replicas -> replicas > 0).orElseGet(() -> initial(snapshot, model));
        boolean othersBelong = IntStream.range(1, size)
                .anyMatch(ordinal -> !LeavingNode.isOf(snapshot.cluster(), ordinal)
                        && !PendingBackfill.isAdded(snapshot.cluster(), ordinal));
        return othersBelong ? 2 : 1;
    }

    public Scaling plan() {
        int now = cluster.pods().wanted();
        Scaling scaling = decide(now, cluster.model().replicas());
        return scaling.and(UsedClaims.markUsed(cluster.snapshot(), scaling.replicas()))
                .and(scaling.replicas() == now ? UsedClaims.markUnused(cluster) : StepResult.NONE);
    }

    private Scaling decide(int now, int wanted) {
        if (wanted == 0) {
            return scaleToZero(now);
        }
        if (FullStop.isNeeded(cluster)) {
            return new Scaling(0, true, scaleToZero(now).result().and(FullStop.explain(cluster)));
        }
        if (now == 0) {
            return startFromZero(wanted);
        }
        StepResult runsAgain = StepResult.annotate(Annotations.BEFORE_ZERO, null, "the cluster runs again");
        return scale(now, wanted)
                .and(runsAgain.onlyIf(cluster.pods().all().stream().anyMatch(BrokerPod::running)));
    }

    private Scaling scale(int now, int wanted) {
        Optional<StepResult> cancelled = LeavingNode.storedOn(cluster.object())
                .filter(ordinal -> ordinal < wanted || ordinal < now - 1 || ordinal > now)
                .map(this::cancelRemoval);
        if (wanted > now) {
            return new Scaling(wanted, cancelled.isPresent(), cancelled.orElse(StepResult.NONE))
                    .and(BackfillStep.expectAdded(cluster, now, wanted));
        }
        if (cancelled.isPresent()) {
            return new Scaling(now, true, cancelled.get());
        }
        if (LeavingNode.isOf(cluster.object(), now)) {
            return new Scaling(now, true, new Decommission(cluster, now).confirmGone());
        }
        return wanted < now ? new Decommission(cluster, now - 1).plan() : Scaling.of(now, false);
    }

    /** The annotation is for the upstream operator, should the cluster go back to it. */
    private Scaling scaleToZero(int now) {
        boolean isStored = Annotations.number(cluster.object().meta(), Annotations.BEFORE_ZERO)
                .equals(Optional.of(now));
        StepResult store = StepResult.writeAnnotation(
                cluster.object(), Annotations.BEFORE_ZERO, Integer.toString(now), "the cluster is about to stop");
        return new Scaling(0, false, store.onlyIf(now > 0 && !isStored));
    }

    /** Every member comes back, since it may take all of them to have a majority. */
    private Scaling startFromZero(int wanted) {
        // Pods that stop together are told not to wait for each other, but only while none is wanted.
        if (cluster.pods().anyStopping()) {
            return Scaling.of(0, true);
        }
        int members = UsedClaims.members(cluster.snapshot());
        StepResult added =
                members > 0 && wanted > members ? BackfillStep.expectAdded(cluster, members, wanted) : StepResult.NONE;
        return new Scaling(initial(cluster.snapshot(), cluster.model()), true, added);
    }

    /** The spec no longer asks for this removal, or never did. The node may be drained, stopped or reset by now. */
    private StepResult cancelRemoval(int ordinal) {
        String name = cluster.names().pod(ordinal);
        StepResult done = LeavingNode.end(cluster.object(), name + " is not to leave");
        Optional<BrokerPod> pod = cluster.pods().running(name);
        if (pod.isEmpty()) {
            return done;
        }
        BrokerTask revive = new NodeTask.ReviveNode(pod.get());
        String message = "Putting " + name + " back in service" + revive.failureSuffix(cluster.snapshot());
        StepResult next = revive.isDone(cluster.snapshot()) ? done : StepResult.waitFor("RevivingNode", message);
        return StepResult.run(revive).and(next);
    }
}
