package dev.warrener.cluster.plan;

import dev.warrener.cluster.admit.Marks;
import dev.warrener.cluster.admit.Policy;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import dev.warrener.cluster.observe.Snapshot;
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
final class Teardown {
    /** A pod that cannot be reached must not hold the deletion up. By then the label has got to it, if anything can. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final String REASON = "the cluster is being deleted";

    private Teardown() {}

    static void plan(Draft draft, Policy policy) {
        Snapshot snapshot = draft.snapshot();
        KubeObject cluster = snapshot.cluster();
        if (!cluster.meta().finalizers().contains(Marks.FINALIZER)) {
            return;
        }
        Optional<KubeObject> statefulSet =
                draft.inquiry().fresh(snapshot.names().statefulSet());
        boolean podsLiveOn = cluster.meta().finalizers().contains("orphan")
                || statefulSet
                        .filter(found -> !found.meta().isControlledBy(cluster))
                        .isPresent();
        if (!podsLiveOn) {
            Claims.beforeDeletion(draft);
        }
        if (podsLiveOn || podsAreReleased(draft, statefulSet, policy)) {
            List<String> others = cluster.meta().finalizers().stream()
                    .filter(name -> !name.equals(Marks.FINALIZER))
                    .toList();
            draft.step(new Action.Mark(cluster, Json.object().set("finalizers", Json.trees(others)), REASON));
        }
    }

    /**
     * Pods also go all together with their cluster still there: when it is scaled to zero, and when its namespace is
     * deleted, which takes the pods first and everything else only after them.
     */
    static void whenAllPodsGo(Draft draft, Pods pods) {
        if (pods.all().isEmpty() && draft.snapshot().memory().brokers().survey().isPresent()) {
            draft.errands.add(new Errand.NudgeNamespace(draft.snapshot().names().namespace()));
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
        Stream<BrokerPod> released = Stream.concat(
                former.stream().filter(pod -> allStopping || (pods.wanted() <= 2 && isOverdue.test(pod))),
                pods.owned().stream()
                        .filter(pod -> allStopping || (isSurplus(draft, pods, pod) && isOverdue.test(pod))));
        released.filter(BrokerPod::running).forEach(pod -> draft.errands.add(new Errand.Release(pod)));
    }

    private static boolean isSurplus(Draft draft, Pods pods, BrokerPod pod) {
        return draft.snapshot().names().ordinalOf(pod.name()).orElseThrow() >= pods.wanted();
    }

    /** A hook that is not ours can be released only by the label, and only before its pod begins to stop. */
    static boolean allMayStop(Draft draft, Pods pods) {
        List<BrokerPod> foreign = pods.owned().stream()
                .filter(pod -> pod.origin().foreignHook() && pod.running() && !pod.stopping() && pods.wanted() > 1)
                .toList();
        boolean told = StopNotice.release(draft, foreign, "all nodes are about to stop")
                .triedAll();
        if (!told) {
            draft.waits.add(new Finding("PodsStopping", "Telling the pods that all of them are to stop"));
        }
        return told;
    }

    private static boolean podsAreReleased(Draft draft, Optional<KubeObject> statefulSet, Policy policy) {
        Snapshot snapshot = draft.snapshot();
        // Pods caught between two StatefulSets have no owner to take them along until the second one exists.
        Optional<Replacement> replacement = Replacement.storedOn(snapshot.cluster(), policy);
        if (statefulSet.isEmpty()) {
            replacement.ifPresent(stored -> Growth.resume(draft, stored, statefulSet));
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
        boolean told = StopNotice.release(draft, pods, REASON).reachedAll();
        return (adopted && told)
                || draft.reached(snapshot.memory().passes().teardownWaitsSince().plus(PATIENCE));
    }
}
