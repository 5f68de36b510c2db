package dev.warrener.cluster.health;

import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.membership.LeavingNode;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.Json;
import dev.warrener.limit.Excerpt;
import java.time.Duration;
import java.time.Instant;
import tools.jackson.databind.JsonNode;

/** Names the probe that keeps a pod from being ready although its broker runs and has found its peers. */
final class ProbeFailures {
    private static final String REASON = "ProbeFailing";

    /** Several periods of the generated probes. */
    private static final Duration PATIENCE = Duration.ofSeconds(40);

    /** An override may give a probe a long delay, and a sidecar may be slow to start. */
    private static final Duration UNTIL_STALL = Duration.ofMinutes(3);

    private static final int LONGEST_PATH = 200;

    private ProbeFailures() {}

    static StepResult first(RunningCluster cluster) {
        Snapshot snapshot = cluster.snapshot();
        Instant since = snapshot.brokers().unchangedSince();
        boolean isKnown = snapshot.stored().isStalledOn(REASON);
        return cluster.statuses()
                .filter(statuses -> isKnown || !statuses.at().isBefore(since.plus(PATIENCE)))
                .flatMap(statuses -> cluster.pods().owned().stream()
                        .filter(pod -> pod.failingProbe().isPresent()
                                && !pod.stopping()
                                && isFitToServe(cluster, pod, statuses))
                        .findFirst())
                .map(pod -> StepResult.causeThatStallsAt(
                        isKnown ? snapshot.now() : since.plus(UNTIL_STALL),
                        snapshot,
                        REASON,
                        message(cluster.pods(), pod)))
                .orElse(StepResult.NONE);
    }

    /** A node that lacks its peers or is leaving fails its probes as it should. */
    private static boolean isFitToServe(RunningCluster cluster, BrokerPod pod, NodeStatuses statuses) {
        return statuses.runningReport(pod)
                        .filter(report ->
                                report.runningMembers().size() >= cluster.pods().wanted())
                        .isPresent()
                && LeavingNode.storedOn(cluster.object()).isEmpty();
    }

    private static String message(Pods pods, BrokerPod pod) {
        BrokerPod.FailingProbe probe = pod.failingProbe().orElseThrow();
        String kind = probe.isStartup() ? "startup" : "readiness";
        JsonNode written = Json.named(pods.statefulSet().tree().at("/spec/template/spec/containers"), probe.container())
                .orElseGet(Json::object)
                .path(kind + "Probe");
        return "The broker of pod %s runs, but container %s does not pass its %s probe%s. %s"
                .formatted(pod.name(), probe.container(), kind, describe(written), wayOut(probe, written));
    }

    /** A command or a query may hold a password. */
    private static String describe(JsonNode probe) {
        if (probe.has("httpGet")) {
            String path = Json.text(probe, "/httpGet/path").replaceFirst("(?s)\\?.*", "");
            return ", a GET of %s on port %s"
                    .formatted(Excerpt.of(path, LONGEST_PATH), Json.text(probe, "/httpGet/port"));
        }
        if (probe.has("tcpSocket")) {
            return ", a connection to port " + Json.text(probe, "/tcpSocket/port");
        }
        return probe.has("exec") ? ", a command" : "";
    }

    private static String wayOut(BrokerPod.FailingProbe probe, JsonNode written) {
        boolean mayBeOurs =
                probe.isStartup() && written.has("httpGet") && probe.container().equals(NodeShell.CONTAINER);
        return "The pod's events say how it fails. Correct the probe in the override"
                + (mayBeOurs
                        ? ", or set the annotation %s to have the generated one use exec"
                                .formatted(PodLifecycle.LEGACY_PROBE)
                        : "");
    }
}
