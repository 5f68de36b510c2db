package dev.warrener.cluster.template;

import dev.warrener.api.Condition;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.KubeObject;
import java.util.Optional;
import java.util.stream.Stream;

/** Reports on the pod template: what changes when a kept template is left, and what looks like a mistake. */
public final class TemplateStep {
    private TemplateStep() {}

    public static StepResult plan(Snapshot snapshot, TemplateChoice template, Optional<KubeObject> statefulSet) {
        ClusterModel model = template.model();
        StepResult warnings = StepResult.all(Stream.concat(
                        SpecWarnings.of(model).stream(),
                        UpstreamDifferences.closedPorts(model, template.kept()).stream())
                .map(StepResult::warn));
        if (template.kept().isEmpty()) {
            return warnings.and(StepResult.report(
                    ConditionType.TemplateCurrent, Condition.Status.True, new StatusReason("NothingDeferred", "")));
        }
        StatusReason deferred =
                DeferredChanges.of(snapshot, model, template.kept().get());
        // The kept template lacks the labels that another writer owns, so the StatefulSet's own template is read.
        StepResult unseenPods = statefulSet
                .flatMap(live -> UpstreamDifferences.unseenPods(live.tree().at("/spec/template")))
                .map(StepResult::refuse)
                .orElse(StepResult.NONE);
        return warnings.and(
                StepResult.report(ConditionType.TemplateCurrent, Condition.Status.False, deferred), unseenPods);
    }
}
