package dev.warrener.cluster.render;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.apply.Desired;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;

/** Keeps a drain from evicting two brokers at once, each of which would see the other still running. */
public final class DisruptionBudget {
    private DisruptionBudget() {}

    public static Desired of(ClusterModel model, int maxUnavailable) {
        PodDisruptionBudget budget = new PodDisruptionBudgetBuilder()
                .withMetadata(ChildMetadata.of(model, model.names().disruptionBudget()))
                .withNewSpec()
                .withNewMaxUnavailable(maxUnavailable)
                .withNewSelector()
                .withMatchLabels(ChildMetadata.baseLabels(model.names()))
                .removeFromMatchLabels(ChildMetadata.COMPONENT_LABEL)
                .endSelector()
                .endSpec()
                .build();
        return Desired.of(Kind.DISRUPTION_BUDGET, Json.tree(budget));
    }
}
