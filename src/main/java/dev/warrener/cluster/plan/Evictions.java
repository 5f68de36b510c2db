package dev.warrener.cluster.plan;

import dev.warrener.broker.Inventory;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.Survey;
import dev.warrener.cluster.render.Blueprint;
import java.util.Optional;

/**
 * Decides how many pods the budget lets go. A stopping broker waits for RabbitMQ's own check, which counts an empty
 * member as a voter, so no pod may be evicted from when there is one until every log is whole again.
 */
final class Evictions {
    private Evictions() {}

    static int allowed(Snapshot snapshot, Blueprint blueprint, Pods pods) {
        Optional<Survey> survey = snapshot.memory().brokers().survey();
        boolean anyEmpty = survey.flatMap(found -> found.logs().found())
                .filter(Evictions::hasEmptyMember)
                .isPresent();
        if (anyEmpty || Newcomers.anyEmpty(snapshot, pods, blueprint)) {
            return 0;
        }
        boolean allWhole = survey.filter(
                        found -> found.logs().passed() && found.runningReports().count() >= pods.wanted())
                .isPresent();
        return allWhole ? 1 : lastDecision(snapshot);
    }

    private static boolean hasEmptyMember(Inventory inventory) {
        return inventory
                .logs()
                .flatMap(log -> log.replicas().stream())
                .anyMatch(replica -> replica.state() == Inventory.State.EMPTY);
    }

    private static int lastDecision(Snapshot snapshot) {
        boolean closed = Optional.ofNullable(
                        snapshot.children().get(snapshot.names().disruptionBudget()))
                .filter(budget -> budget.tree().at("/spec/maxUnavailable").asInt(1) == 0)
                .isPresent();
        return closed && Report.hasHeardBrokers(snapshot.cluster()) ? 0 : 1;
    }
}
