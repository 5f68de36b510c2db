package dev.warrener.cluster.children;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.membership.PendingBackfill;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.status.StatusBuilder;

import java.util.Optional;

/**
 * Decides how many pods the budget lets go. A stopping broker waits for RabbitMQ's own check, which counts an empty
 * member as a voter, so no pod may be evicted from when there is one until every log is whole again.
 */
final class Evictions {
    private Evictions() {}

    static int allowed(Snapshot snapshot, ClusterModel model, Pods pods) {
        Optional<NodeStatuses> statuses = snapshot.memory().brokers().statuses();
        boolean anyEmpty = statuses.flatMap(found -> found.logs().found())
                .filter(Evictions::hasEmptyMember)
                .isPresent();
        if (anyEmpty || PendingBackfill.anyEmpty(snapshot, pods, model)) {
            return 0;
        }
        boolean allWhole = statuses.filter(
                        found -> found.logs().passed() && found.runningReports().count() >= pods.wanted())
                .isPresent();
        return allWhole ? 1 : lastDecision(snapshot);
    }

    private static boolean hasEmptyMember(Placement placement) {
        return placement
                .logs()
                .flatMap(log -> log.replicas().stream())
                .anyMatch(replica -> replica.state() == Placement.State.EMPTY);
    }

    private static int lastDecision(Snapshot snapshot) {
        boolean closed = Optional.ofNullable(
                        snapshot.children().get(snapshot.names().disruptionBudget()))
                .filter(budget -> budget.tree().at("/spec/maxUnavailable").asInt(1) == 0)
                .isPresent();
        return closed && StatusBuilder.hasHeardBrokers(snapshot.cluster()) ? 0 : 1;
    }
}
