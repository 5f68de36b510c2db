package dev.warrener.cluster.rollout;

import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Version;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Chooses the next pod to restart.
 *
 * <ul>
 *   <li>A pod whose broker is not running goes first, unasked: it holds up no majority. So reverting a bad change heals.
 *   <li>No other goes until every up-to-date pod is ready. So a bad change stops at its first pod.
 *   <li>A running broker goes only if it says itself that nothing would lose its majority. No answer is a no.
 *   <li>A cluster of one or two has no majority to keep through any restart, and is asked only about mirrors.
 * </ul>
 */
public sealed interface RestartChoice {
    int SMALLEST_WITH_A_SPARE_NODE = 3;

    record Down(BrokerPod pod) implements RestartChoice {}

    /** The pod may go if the answers that say so are fresh, or if there was no need to ask. */
    record Safe(BrokerPod pod, boolean restsOnStatuses) implements RestartChoice {}

    /** Some pod has yet to come, go or become ready. */
    record NotYet() implements RestartChoice {}

    record Unasked() implements RestartChoice {}

    record Blocked(String why) implements RestartChoice {}

    static RestartChoice of(Pods pods, Optional<NodeStatuses> statuses) {
        return among(pods.outdated(), pods, statuses);
    }

    /** Chooses among pods that must stop for another reason than their template. */
    static RestartChoice among(List<BrokerPod> due, Pods pods, Optional<NodeStatuses> statuses) {
        List<BrokerPod> candidates = new ArrayList<>(due);
        Collections.reverse(candidates);
        candidates.sort(Comparator.comparing(BrokerPod::ready));
        if (candidates.isEmpty()
                || pods.anyStopping()
                || pods.owned().size() < pods.all().size()) {
            return new NotYet();
        }
        Optional<BrokerPod> down =
                candidates.stream().filter(pod -> isDown(pod, statuses)).findFirst();
        if (down.isPresent()) {
            return new Down(down.get());
        }
        if (pods.all().size() != pods.wanted()
                || pods.all().stream().anyMatch(pod -> !pod.ready() && !pods.isOutdated(pod))) {
            return new NotYet();
        }
        if (pods.wanted() < SMALLEST_WITH_A_SPARE_NODE) {
            return oneOfTwo(pods, candidates.get(0), statuses);
        }
        return statuses.map(answers -> firstSafe(candidates, answers)).orElse(new Unasked());
    }

    private static RestartChoice firstSafe(List<BrokerPod> candidates, NodeStatuses statuses) {
        // While one is not ready, taking a ready one would leave clients with two nodes fewer.
        List<BrokerPod> eligible = candidates.stream()
                .filter(pod -> pod.ready() == candidates.get(0).ready())
                .toList();
        for (BrokerPod pod : eligible) {
            if (anyObstacle(pod, statuses).isEmpty()) {
                return new Safe(pod, true);
            }
        }
        return new Blocked(anyObstacle(eligible.get(0), statuses).orElseThrow());
    }

    private static RestartChoice oneOfTwo(Pods pods, BrokerPod next, Optional<NodeStatuses> statuses) {
        Optional<String> reported =
                statuses.flatMap(answers -> answers.runningReport(next)).map(NodeReport::version);
        Optional<Version> version = Version.ofImage(next.image()).or(() -> reported.flatMap(Version::parse));
        boolean mayMirror =
                pods.wanted() > 1 && version.isPresent() && version.get().major() < 4;
        if (!mayMirror) {
            return new Safe(next, false);
        }
        if (statuses.isEmpty()) {
            return new Unasked();
        }
        Optional<String> obstacle = mirrorObstacle(next, statuses.get());
        return obstacle.isPresent() ? new Blocked(obstacle.get()) : new Safe(next, true);
    }

    private static Optional<String> anyObstacle(BrokerPod pod, NodeStatuses statuses) {
        return obstacle(pod, statuses.runningReport(pod).flatMap(NodeReport::critical), "would lose its majority")
                .or(() -> mirrorObstacle(pod, statuses));
    }

    private static Optional<String> mirrorObstacle(BrokerPod pod, NodeStatuses statuses) {
        Optional<List<String>> unmirrored =
                statuses.runningReport(pod).flatMap(report -> report.data().unmirrored());
        return obstacle(pod, unmirrored, "would have no mirror in sync");
    }

    private static Optional<String> obstacle(BrokerPod pod, Optional<List<String>> endangered, String harm) {
        if (endangered.isEmpty()) {
            return Optional.of(
                    "Pod " + pod.name() + " waits, because its broker does not say whether it is safe to stop");
        }
        return endangered.get().stream()
                .findFirst()
                .map(queue -> "Pod %s waits, because without it %s %s".formatted(pod.name(), queue, harm));
    }

    /** Unready is not enough, since such a broker may still vote. Someone must say that it does not run. */
    private static boolean isDown(BrokerPod pod, Optional<NodeStatuses> statuses) {
        if (!pod.running()) {
            return true;
        }
        if (pod.ready()
                || statuses.isEmpty()
                || statuses.get().runningReport(pod).isPresent()) {
            return false;
        }
        List<NodeReport> peers = statuses.get().runningReports().toList();
        boolean seenRunning =
                peers.stream().flatMap(peer -> peer.runningMembers().stream()).anyMatch(pod::isNode);
        return !seenRunning && (!peers.isEmpty() || statuses.get().reports().containsKey(pod.name()));
    }
}
