package dev.warrener.cluster.teardown;

import dev.warrener.cluster.move.CopyStep;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.rollout.PreStopBypass;
import dev.warrener.cluster.rollout.PreStopTask;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.storage.StatefulSetReplacement;
import dev.warrener.cluster.storage.VolumeClaimsStep;
import dev.warrener.cluster.storage.VolumeExpansionStep;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.runtime.Finalizers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lets all of a cluster's pods stop together. Each broker would otherwise wait, in its preStop hook, for a majority that
 * is leaving with it. The garbage collector removes the children of a deleted cluster.
 */
public final class TeardownStep {
    /** A pod that cannot be reached must not hold the deletion up. By then the label has got to it, if anything can. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** How long all pods must have been stopping before they are told to skip the hook. */
    private static final Duration ALL_STOPPING_PATIENCE = Duration.ofSeconds(20);

    private static final String REASON = "the cluster is being deleted";
    private static final String PROTECTED =
            "The cluster has been deleted, and spec.deletionProtection holds that up. Its claims are"
                    + " kept. Set the field to false to delete the data too, or see docs/backup.md to keep it";

    public static StepResult ofDeletedCluster(Snapshot snapshot, ClusterSettings settings) {
        KubeObject cluster = snapshot.cluster();
        if (!cluster.meta().finalizers().contains(Annotations.FINALIZER)) {
            return StepResult.NONE;
        }
        StepResult finish = StepResult.write(
                new Action.PatchMetadata(cluster, Finalizers.removing(cluster, Annotations.FINALIZER), REASON));
        boolean orphans = cluster.meta().finalizers().contains("orphan");
        StepResult moves = new CopyStep(snapshot).beforeDeletion(orphans || VolumeClaimsStep.areRetained(snapshot));
        Ref ref = snapshot.names().statefulSet();
        Optional<StatefulSetView> statefulSet = snapshot.readLive(ref).map(StatefulSetView::of);
        boolean isOurs = statefulSet.stream().allMatch(found -> found.meta().isControlledBy(cluster));
        if (orphans || !isOurs) {
            return moves.and(finish);
        }
        StepResult claims = moves.and(new VolumeClaimsStep(snapshot, cluster, statefulSet).beforeDeletion());
        // The admission policy refuses such a deletion. This is for where it is not installed, and for a deleted CRD.
        if (snapshot.isSet("/deletionProtection")) {
            return claims.and(StepResult.stall("DeletionProtected", PROTECTED));
        }

        // Pods caught between two StatefulSets have no owner to take them along until the second one exists.
        Optional<StatefulSetReplacement> replacement = StatefulSetReplacement.storedOn(cluster, settings);
        StepResult resumed = replacement.isPresent() && statefulSet.isEmpty()
                ? new VolumeExpansionStep(snapshot, settings).resume(replacement.get(), statefulSet)
                : StepResult.NONE;
        boolean adopted = replacement.isEmpty()
                || snapshot.pods().stream().allMatch(pod -> pod.owner().isPresent());

        // The StatefulSet may be gone before its pods, as when the whole namespace is deleted.
        List<BrokerPod> pods = snapshot.pods().stream()
                .filter(pod -> statefulSet.map(pod::isRunBy).orElseGet(() -> pod.isRunByOneNamed(ref.name())))
                .toList();
        PreStopBypass bypass = PreStopBypass.forGood(snapshot, pods, REASON);
        Instant since = snapshot.memory().previous().teardownWaitsSince().orElse(snapshot.now());
        Instant finishAt = adopted && bypass.reachedAll() ? snapshot.now() : since.plus(PATIENCE);
        return claims.and(resumed, bypass.result(), finish.notBefore(finishAt, snapshot));
    }

    /**
     * Comes before a scale to zero, and the value is whether that may go ahead. A hook that is not ours can be bypassed
     * only by the label, and only before its pod begins to stop.
     */
    public static StepResult.With<Boolean> beforeAllStop(RunningCluster cluster) {
        boolean hasPeers = cluster.pods().wanted() > 1;
        List<BrokerPod> foreign = cluster.pods().owned().stream()
                .filter(pod -> hasPeers && pod.origin().foreignHook() && pod.isUp())
                .toList();
        PreStopBypass bypass = PreStopBypass.forGood(cluster.snapshot(), foreign, "all nodes are about to stop");
        StepResult waiting = StepResult.waitFor("PodsStopping", "Telling the pods that all of them are to stop");
        return bypass.result().and(waiting.onlyIf(!bypass.triedAll())).with(bypass.triedAll());
    }

    /**
     * Pods also stop all together while their cluster is still there: when it is scaled to zero, and when its namespace
     * is deleted, which takes the pods first and everything else only after them.
     */
    public static StepResult ofStoppingPods(RunningCluster cluster) {
        Snapshot snapshot = cluster.snapshot();
        Pods pods = cluster.pods();
        List<BrokerPod> former = pods.former(snapshot);
        StepResult result = StepResult.run(new NudgeNamespace(cluster.names().namespace()))
                .onlyIf(pods.all().isEmpty()
                        && snapshot.brokers().polls().statuses().isPresent());

        // Someone who merely deletes every pod gets the first one back sooner than this, and the rest then wait for it.
        Duration patience = pods.wanted() == 0 ? Duration.ZERO : ALL_STOPPING_PATIENCE;
        List<BrokerPod> all =
                Stream.concat(pods.all().stream(), former.stream()).toList();
        Optional<Instant> allStoppingSince = all.stream().allMatch(BrokerPod::stopping)
                ? all.stream().flatMap(pod -> pod.stoppingSince().stream()).max(Instant::compareTo)
                : Optional.empty();
        List<StepResult> results = new ArrayList<>(List.of(result));
        for (BrokerPod pod : Stream.concat(former.stream(), pods.owned().stream())
                .filter(BrokerPod::running)
                .toList()) {
            // Two nodes never have a majority without one of them, and a pod that is not wanted gets no peers back.
            boolean waitsInVain = pod.isRunBy(pods.statefulSet()) ? pod.ordinal() >= pods.wanted() : pods.wanted() <= 2;
            Optional<Instant> since = waitsInVain ? pod.stoppingSince() : allStoppingSince;
            StepResult skip = StepResult.run(new PreStopTask.SkipPreStop(pod));
            since.ifPresent(time -> results.add(skip.notBefore(time.plus(patience), snapshot)));
        }
        return StepResult.all(results.stream());
    }
}
