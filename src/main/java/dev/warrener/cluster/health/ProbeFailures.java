package dev.warrener.cluster.health;

import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.membership.LeavingNode;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.Json;
import dev.warrener.limit.Excerpt;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Names the probe that keeps a pod from being ready although its broker runs and has found its peers. */
final class ProbeFailures {
    private static final String REASON = "ProbeFailing";

    /** Several periods of the generated probes. */
    private static final Duration PATIENCE = Duration.ofSeconds(40);

    /** An override may give a probe a long delay, and a sidecar may be slow to start. */
    private static final Duration UNTIL_STALL = Duration.ofMinutes(3);

    private static final int LONGEST_PATH = 200;

    static StepResult first(RunningCluster cluster) {
        Snapshot snapshot = cluster.snapshot();
        Instant since = snapshot.brokers().polls().unchangedSince();
        boolean isKnown = snapshot.stored().isStalledOn(REASON);
        Optional<Instant> answeredAt = cluster.statuses().map(NodeStatuses::at);
        if (answeredAt.isEmpty() || (!isKnown && answeredAt.get().isBefore(since.plus(PATIENCE)))) {
            return StepResult.NONE;
        }
        Optional<BrokerPod> failing = cluster.pods().owned().stream()
                .filter(pod -> pod.failingProbe().isPresent() && !pod.stopping() && isFitToServe(cluster, pod))
                .findFirst();
        Instant stallsAt = isKnown ? snapshot.now() : since.plus(UNTIL_STALL);
        return StepResult.from(
                failing, pod -> StepResult.causeThatStallsAt(stallsAt, snapshot, REASON, message(cluster, pod)));
    }

    /** A node that lacks its peers or is leaving fails its probes as it should. */
    private static boolean isFitToServe(RunningCluster cluster, BrokerPod pod) {
        int running = cluster.report(pod)
                .map(report -> report.runningMembers().size())
                .orElse(-1);
        return running >= cluster.pods().wanted()
                && LeavingNode.storedOn(cluster.object()).isEmpty();
    }

    private static String message(RunningCluster cluster, BrokerPod pod) {
        BrokerPod.FailingProbe probe = pod.failingProbe().orElseThrow();
        String kind = probe.isStartup() ? "startup" : "readiness";
        JsonNode written =
                cluster.pods().statefulSet().container(probe.container()).path(kind + "Probe");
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
        String useExec = ", or set the annotation " + PodLifecycle.LEGACY_PROBE + " to have the generated one use exec";
        return "The pod's events say how it fails. Correct the probe in the override" + (mayBeOurs ? useExec : "");
    }
}
