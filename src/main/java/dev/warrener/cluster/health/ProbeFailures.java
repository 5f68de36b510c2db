package dev.warrener.cluster.health;

import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.membership.LeavingNode;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.status.StatusBuilder;
import dev.warrener.cluster.step.StatusReason;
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

    private ProbeFailures() {}

    static Optional<StatusReason> first(Draft draft, Pods pods, BrokerView census) {
        return census.current()
                .flatMap(statuses -> pods.owned().stream()
                        .filter(pod -> !pod.stopping() && isFitToServe(pod, statuses, pods, draft.snapshot()))
                        .flatMap(pod ->
                                pod.failingProbe().flatMap(probe -> of(draft, pods, pod, probe, statuses)).stream())
                        .findFirst());
    }

    /** A node that lacks its peers or is leaving fails its probes as it should. */
    private static boolean isFitToServe(BrokerPod pod, NodeStatuses statuses, Pods pods, Snapshot snapshot) {
        return statuses.runningReport(pod)
                        .filter(report -> report.runningMembers().size() >= pods.wanted())
                        .isPresent()
                && LeavingNode.storedOn(snapshot.cluster()).isEmpty();
    }

    private static Optional<StatusReason> of(
            Draft draft, Pods pods, BrokerPod pod, BrokerPod.FailingProbe probe, NodeStatuses statuses) {
        Instant since = draft.snapshot().memory().brokers().unchangedSince();
        boolean isKnown = StatusBuilder.isStalledOn(draft.snapshot(), REASON);
        if (!isKnown && statuses.at().isBefore(since.plus(PATIENCE))) {
            return Optional.empty();
        }
        String kind = probe.isStartup() ? "startup" : "readiness";
        JsonNode written = Json.named(pods.statefulSet().tree().at("/spec/template/spec/containers"), probe.container())
                .orElseGet(Json::object)
                .path(kind + "Probe");
        String message = "The broker of pod %s runs, but container %s does not pass its %s probe%s. %s"
                .formatted(pod.name(), probe.container(), kind, describe(written), wayOut(probe, written));
        return Optional.of(new StatusReason(REASON, message, isKnown || draft.reached(since.plus(UNTIL_STALL))));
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
