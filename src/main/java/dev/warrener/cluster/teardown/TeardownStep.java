package dev.warrener.cluster.teardown;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.rollout.PreStopBypass;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.storage.StatefulSetReplacement;
import dev.warrener.cluster.storage.VolumeClaimsStep;
import dev.warrener.cluster.storage.VolumeExpansionStep;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Lets a deleted cluster go. The garbage collector removes the children; all that is left for us is to keep the brokers
 * from waiting, each in its preStop hook, for a majority that is leaving with them.
 */
public final class TeardownStep {
    /** A pod that cannot be reached must not hold the deletion up. By then the label has got to it, if anything can. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final String REASON = "the cluster is being deleted";

    private TeardownStep() {}

    public static void plan(Draft draft, ClusterSettings settings) {
        Snapshot snapshot = draft.snapshot();
        KubeObject cluster = snapshot.cluster();
        if (!cluster.meta().finalizers().contains(Annotations.FINALIZER)) {
            return;
        }
        Optional<KubeObject> statefulSet =
                draft.inquiry().fresh(snapshot.names().statefulSet());
        boolean podsLiveOn = cluster.meta().finalizers().contains("orphan")
                || statefulSet
                        .filter(found -> !found.meta().isControlledBy(cluster))
                        .isPresent();
        if (!podsLiveOn) {
            VolumeClaimsStep.beforeDeletion(draft);
        }
        if (podsLiveOn || podsAreReleased(draft, statefulSet, settings)) {
            List<String> others = cluster.meta().finalizers().stream()
                    .filter(name -> !name.equals(Annotations.FINALIZER))
                    .toList();
            draft.step(new Action.PatchMetadata(cluster, Json.object().set("finalizers", Json.trees(others)), REASON));
        }
    }

    /**
     * Pods also go all together with their cluster still there: when it is scaled to zero, and when its namespace is
     * deleted, which takes the pods first and everything else only after them.
     */
    public static void whenAllPodsGo(Draft draft, Pods pods) {
        if (pods.all().isEmpty() && draft.snapshot().memory().brokers().statuses().isPresent()) {
            draft.tasks.add(new BrokerTask.NudgeNamespace(draft.snapshot().names().namespace()));
        }
        // Someone who merely deletes every pod gets the first one back sooner than this, and the rest then wait for it.
        Duration patience = pods.wanted() == 0 ? Duration.ZERO : PATIENCE;
        Predicate<BrokerPod> isOverdue = pod -> pod.stoppingSince()
                .filter(since -> draft.reached(since.plus(patience)))
                .isPresent();
        List<BrokerPod> former = pods.former(draft.snapshot());
        boolean allStopping =
                Stream.concat(pods.all().stream(), former.stream()).allMatch(isOverdue);
        // Two nodes never have a majority without one of them. Nor does a pod that is no longer wanted get its peers
        // back.
        Stream<BrokerPod> skipsPreStop = Stream.concat(
                former.stream().filter(pod -> allStopping || (pods.wanted() <= 2 && isOverdue.test(pod))),
                pods.owned().stream()
                        .filter(pod -> allStopping || (isSurplus(draft, pods, pod) && isOverdue.test(pod))));
        skipsPreStop.filter(BrokerPod::running).forEach(pod -> draft.tasks.add(new BrokerTask.SkipPreStop(pod)));
    }

    private static boolean isSurplus(Draft draft, Pods pods, BrokerPod pod) {
        return draft.snapshot().names().ordinalOf(pod.name()).orElseThrow() >= pods.wanted();
    }

    /** A hook that is not ours can be released only by the label, and only before its pod begins to stop. */
    public static boolean allMayStop(Draft draft, Pods pods) {
        List<BrokerPod> foreign = pods.owned().stream()
                .filter(pod -> pod.origin().foreignHook() && pod.running() && !pod.stopping() && pods.wanted() > 1)
                .toList();
        boolean told = PreStopBypass.release(draft, foreign, "all nodes are about to stop")
                .triedAll();
        if (!told) {
            draft.waits.add(new StatusReason("PodsStopping", "Telling the pods that all of them are to stop"));
        }
        return told;
    }

    private static boolean podsAreReleased(Draft draft, Optional<KubeObject> statefulSet, ClusterSettings settings) {
        Snapshot snapshot = draft.snapshot();
        // Pods caught between two StatefulSets have no owner to take them along until the second one exists.
        Optional<StatefulSetReplacement> replacement = StatefulSetReplacement.storedOn(snapshot.cluster(), settings);
        if (statefulSet.isEmpty()) {
            replacement.ifPresent(stored -> VolumeExpansionStep.resume(draft, stored, statefulSet));
        }
        boolean adopted = replacement.isEmpty()
                || snapshot.pods().stream().allMatch(pod -> pod.owner().isPresent());

        // The StatefulSet may be gone before its pods, as when the whole namespace is deleted.
        List<BrokerPod> pods = snapshot.pods().stream()
                .filter(pod -> statefulSet
                        .map(pod::isRunBy)
                        .orElseGet(() -> pod.isRunByOneNamed(
                                snapshot.names().statefulSet().name())))
                .toList();
        boolean told = PreStopBypass.release(draft, pods, REASON).reachedAll();
        return (adopted && told)
                || draft.reached(snapshot.memory().previous().teardownWaitsSince().plus(PATIENCE));
    }
}
