package dev.warrener.cluster.health;

import static java.util.stream.Collectors.joining;

import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.ManagementAccess;
import dev.warrener.cluster.task.PodBrokers;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Asks the pods' brokers about themselves.
 *
 * @param replaces the time of the last answers, or the epoch
 * @param deprecationsInterval how long a list of deprecated features lasts; empty if none is wanted
 * @param askBooting whether to go through exec to a pod that is not ready and does not listen yet
 * @param keptQuorumStatus stands in for the one that the answers would give
 */
public record ReadNodeStatuses(
        NodeStatuses.Scope scope,
        Instant replaces,
        List<BrokerPod> pods,
        ManagementAccess access,
        Optional<Duration> deprecationsInterval,
        boolean askBooting,
        Optional<String> keptQuorumStatus)
        implements BrokerTask {
    @Override
    public String id() {
        return "statuses " + scope + " after " + replaces;
    }

    @Override
    public String label() {
        return "TakeSurvey";
    }

    @Override
    public Completable run(PodBrokers brokers, BrokerState state) {
        Single<NodeStatuses> statuses =
                new NodeStatusReader(brokers).read(this, state.polls().statuses());
        return statuses.doOnSuccess(state::setStatuses).ignoreElement();
    }

    /** Makes the result from the nodes' own reports, which it corrects by the check of their logs. */
    public NodeStatuses result(
            Instant at,
            Map<String, NodeReport> answers,
            boolean lockedOut,
            Optional<String> execFallback,
            Optional<NodeStatuses.Deprecations> deprecations,
            LogCheck logs) {
        Map<String, NodeReport> reports = new HashMap<>();
        for (BrokerPod pod : pods) {
            Optional.ofNullable(answers.get(pod.name()))
                    .ifPresent(report -> reports.put(pod.name(), logs.correct(report, pod)));
        }
        String quorum = keptQuorumStatus.orElseGet(() -> quorumStatus(reports));
        return new NodeStatuses(scope, at, reports, quorum, lockedOut, execFallback, deprecations, logs);
    }

    /** In the upstream operator's words. */
    private String quorumStatus(Map<String, NodeReport> reports) {
        Map<String, Boolean> critical = new LinkedHashMap<>();
        for (BrokerPod pod : pods.stream().filter(BrokerPod::ready).toList()) {
            Optional.ofNullable(reports.get(pod.name()))
                    .flatMap(NodeReport::critical)
                    .ifPresent(endangered -> critical.put(pod.name(), !endangered.isEmpty()));
        }
        if (critical.isEmpty()) {
            return NodeStatuses.QUORUM_UNKNOWN;
        }
        String named = critical.keySet().stream().filter(critical::get).collect(joining(", "));
        int unavailable = scope.ready().wanted() - critical.size();
        return (named.isEmpty() ? "ok" : "quorum-critical: " + named)
                + (unavailable > 0 ? " (" + unavailable + " unavailable)" : "");
    }
}
