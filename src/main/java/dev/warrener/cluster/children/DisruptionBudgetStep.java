package dev.warrener.cluster.children;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.membership.PendingBackfill;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.DisruptionBudget;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.render.RenderCache;
import dev.warrener.cluster.step.ChildSync;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.LabelSelectors;
import dev.warrener.kube.apply.Desired;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Keeps the PodDisruptionBudget. A stopping broker waits for RabbitMQ's own check, which counts an empty member as a
 * voter. So from when there is such a member until every log is whole again, the budget lets no pod be evicted.
 */
final class DisruptionBudgetStep {
    private static final BiFunction<ClusterModel, Integer, Desired> BUDGET =
            RenderCache.cachedByInput(DisruptionBudget::of);

    static StepResult plan(Snapshot snapshot, ClusterModel model, Optional<Pods> pods) {
        Optional<String> unwanted = whyUnwanted(snapshot, model, pods);
        if (unwanted.isPresent()) {
            return ChildSync.remove(snapshot, model.names().disruptionBudget(), unwanted.get());
        }
        int evictions =
                pods.map(found -> allowedEvictions(snapshot, model, found)).orElse(1);
        return ChildSync.of(snapshot, BUDGET.apply(model, evictions));
    }

    private static Optional<String> whyUnwanted(Snapshot snapshot, ClusterModel model, Optional<Pods> pods) {
        if (!model.spec().disruptionBudget().enabled()) {
            return Optional.of("spec.disruptionBudget turns it off");
        }
        // Nodes that are still to leave vote until they have.
        if (Math.max(model.replicas(), pods.map(Pods::wanted).orElse(0)) < 2) {
            return Optional.of("there are not several nodes");
        }
        // Kubernetes refuses to evict a pod that two budgets cover.
        return snapshot.budgets().stream()
                .filter(budget -> !(budget.ref().equals(model.names().disruptionBudget()) && snapshot.mayWrite(budget)))
                .filter(budget -> LabelSelectors.match(budget.tree().at("/spec/selector"), PodTemplates.labels(model)))
                .map(budget -> budget.ref().label() + " covers the pods")
                .findFirst();
    }

    private static int allowedEvictions(Snapshot snapshot, ClusterModel model, Pods pods) {
        Optional<NodeStatuses> statuses = snapshot.brokers().polls().statuses();
        boolean anyEmpty = statuses.flatMap(found -> found.logs().found()).stream()
                .flatMap(Placement::logs)
                .flatMap(log -> log.replicas().stream())
                .anyMatch(replica -> replica.state() == Placement.State.EMPTY);
        if (anyEmpty || PendingBackfill.anyEmpty(snapshot, pods, model)) {
            return 0;
        }
        boolean allWhole = statuses.filter(
                        found -> found.logs().passed() && found.runningReports().count() >= pods.wanted())
                .isPresent();
        boolean wasClosed = snapshot.cached(model.names().disruptionBudget())
                .filter(budget -> budget.tree().at("/spec/maxUnavailable").asInt(1) == 0)
                .isPresent();
        return !allWhole && wasClosed && snapshot.stored().hasHeardBrokers() ? 0 : 1;
    }
}
