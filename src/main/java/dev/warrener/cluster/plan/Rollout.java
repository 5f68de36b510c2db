package dev.warrener.cluster.plan;

import dev.warrener.cluster.admit.Marks;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import dev.warrener.cluster.render.Blueprint;
import dev.warrener.kube.KubeObject;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Replaces outdated pods, one at a time and highest ordinal first.
 *
 * <ul>
 *   <li>A pod is outdated only if the StatefulSet is as we want it and the pod is not. So a template that somebody has
 *       broken is repaired and never rolled out.
 *   <li>A ready pod goes only when all the others are ready. So a bad change stops at its first pod.
 *   <li>A pod that is not ready goes first. So reverting a bad change heals that pod.
 * </ul>
 *
 * <p>Each pod's preStop hook then holds it until its queues are safe on other nodes.
 */
final class Rollout {
    private Rollout() {}

    static void plan(Draft draft, Blueprint blueprint, Pods pods, boolean statefulSetUpToDate) {
        releaseHopelessWaits(draft, pods);
        List<BrokerPod> outdated = pods.outdated();
        if (outdated.isEmpty() || pods.wanted() == 0 || !statefulSetUpToDate) {
            return;
        }
        String reason = reason(outdated.get(0).origin(), pods.origin());
        boolean ours = blueprint.operatorRestartsPods();
        draft.waits.add(new Finding(
                "RollingRestart",
                "%s because %s; %d of %d still to go"
                        .formatted(
                                ours
                                        ? "Restarting the pods"
                                        : "The pods must restart, as spec.override's updateStrategy decides,",
                                reason,
                                outdated.size(),
                                pods.wanted())));

        KubeObject cluster = draft.snapshot().cluster();
        boolean rebalance = pods.wanted() > 1 && !blueprint.spec().skipPostDeploySteps();
        if (rebalance && cluster.meta().annotation(Marks.REBALANCE_NEEDED).isEmpty()) {
            String now = draft.snapshot().now().truncatedTo(ChronoUnit.SECONDS).toString();
            draft.step(Action.Mark.annotation(
                    cluster, Marks.REBALANCE_NEEDED, now, "a rolling restart moves queue leaders"));
        }
        if (ours) {
            next(draft, blueprint, pods)
                    .ifPresent(pod -> draft.step(new Action.Restart(pod, reason(pod.origin(), pods.origin()))));
        }
    }

    private static Optional<BrokerPod> next(Draft draft, Blueprint blueprint, Pods pods) {
        if (pods.anyStopping() || pods.owned().size() < pods.all().size()) {
            return Optional.empty();
        }
        List<BrokerPod> candidates = new ArrayList<>(pods.outdated());
        Collections.reverse(candidates);
        candidates.sort(Comparator.comparing(BrokerPod::running).thenComparing(BrokerPod::ready));
        BrokerPod first = candidates.get(0);
        if (!first.ready()) {
            return Optional.of(first);
        }
        int minReadySeconds = blueprint.override().minReadySeconds();
        boolean othersAvailable = pods.allReady()
                && (minReadySeconds == 0
                        || pods.all().stream()
                                .allMatch(pod -> draft.reached(
                                        pod.readySince().orElseThrow().plusSeconds(minReadySeconds))));
        return othersAvailable ? Optional.of(first) : Optional.empty();
    }

    /** No majority is left when all nodes stop, or one of two does, so preStop would wait out the whole grace period. */
    private static void releaseHopelessWaits(Draft draft, Pods pods) {
        List<BrokerPod> hopeless = pods.owned().stream()
                .filter(pod -> pod.stopping() && pod.running())
                .filter(pod -> pods.wanted() == 0 || (pods.wanted() == 2 && pods.isOutdated(pod)))
                .toList();
        hopeless.forEach(pod -> draft.errands.add(new Errand.Release(pod)));
    }

    private static String reason(BrokerPod.Origin has, BrokerPod.Origin wanted) {
        List<String> reasons = new ArrayList<>();
        if (!has.image().equals(wanted.image())) {
            reasons.add("the image changed to " + wanted.image());
        }
        if (!has.configHash().equals(wanted.configHash())) {
            reasons.add("the configuration changed");
        }
        if (!has.restartedAt().equals(wanted.restartedAt())) {
            reasons.add("a restart was asked for");
        }
        return reasons.isEmpty() ? "the pod template changed" : String.join(" and ", reasons);
    }
}
