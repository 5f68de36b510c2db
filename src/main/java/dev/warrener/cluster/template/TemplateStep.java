package dev.warrener.cluster.template;

import dev.warrener.api.Condition;
import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;
import java.util.Optional;

/** Reports on the pod template: what changes when a kept template is left, and what looks like a mistake. */
public final class TemplateStep {

    public static StepResult plan(Snapshot snapshot, TemplateChoice template, Optional<StatefulSetView> statefulSet) {
        ClusterModel model = template.model();
        StepResult result = StepResult.all(SpecWarnings.of(model).stream().map(StepResult::warn))
                .and(StepResult.from(UpstreamDifferences.closedPorts(model, template.kept()), StepResult::warn));
        if (template.kept().isEmpty()) {
            StatusReason current = new StatusReason("NothingDeferred", "");
            return result.and(StepResult.report(ConditionType.TemplateCurrent, Condition.Status.True, current));
        }
        StatusReason deferred =
                DeferredChanges.of(snapshot, model, template.kept().get());
        // The kept template lacks the labels that another writer owns, so the StatefulSet's own template is read.
        Optional<Refusal> unseenPods =
                statefulSet.map(StatefulSetView::template).flatMap(UpstreamDifferences::unseenPods);
        return result.and(StepResult.report(ConditionType.TemplateCurrent, Condition.Status.False, deferred))
                .and(StepResult.from(unseenPods, StepResult::refuse));
    }
}
