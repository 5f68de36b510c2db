package dev.warrener.cluster.render;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.apply.Desired;
import tools.jackson.databind.node.ObjectNode;

/** Keeps a drain from evicting two brokers at once, each of which would see the other still running. */
public final class DisruptionBudget {

    public static Desired of(ClusterModel model, int maxUnavailable) {
        ObjectNode budget = Json.object()
                .set("metadata", Json.tree(ChildMetadata.of(model, model.names().disruptionBudget())));
        ObjectNode labels = ChildMetadata.brokerLabels(model.names());
        budget.putObject("spec")
                .put("maxUnavailable", maxUnavailable)
                .putObject("selector")
                .set("matchLabels", labels);
        return Desired.of(Kind.DISRUPTION_BUDGET, budget);
    }
}
