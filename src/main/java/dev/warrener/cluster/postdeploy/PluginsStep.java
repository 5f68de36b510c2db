package dev.warrener.cluster.postdeploy;

import dev.warrener.broker.BrokerException;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.validate.PluginGate;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.kube.KubeObject;
import java.util.List;
import java.util.Optional;

/** Has a new list of plugins checked by a running broker, and then sets it on every node without a restart. */
public final class PluginsStep {

    /** An inherited restart is one that the previous operator began. Its outdated pods are not about to restart. */
    public static StepResult plan(RunningCluster cluster, ValidatedSpec spec, boolean restartIsInherited) {
        Snapshot snapshot = cluster.snapshot();
        boolean isHeld = spec.holdsFor(RefusalReasons.CHECKING_PLUGINS, RefusalReasons.PLUGINS);
        StepResult check = isHeld ? StepResult.from(PluginGate.task(snapshot), StepResult::run) : StepResult.NONE;
        Optional<KubeObject> configMap = snapshot.child(cluster.names().pluginsConf());
        Optional<String> marker = configMap.flatMap(found -> found.meta().annotation(Annotations.PLUGINS_UPDATED));
        return marker.isEmpty()
                ? check
                : check.and(apply(cluster, configMap.orElseThrow(), marker.get(), restartIsInherited));
    }

    /** The marker stays until every pod has had the change, since a pod that is starting may have read the old list. */
    private static StepResult apply(
            RunningCluster cluster, KubeObject configMap, String change, boolean restartIsInherited) {
        Snapshot snapshot = cluster.snapshot();
        ClusterModel model = cluster.model();
        Pods pods = cluster.pods();
        boolean restartsFirst =
                model.operatorRestartsPods() && !model.spec().rollout().paused() && !restartIsInherited;
        StepResult set = StepResult.all(pods.owned().stream()
                .filter(pod -> pod.ready() && pods.revision().isPresent())
                // A pod that we are about to replace would be asked for a plugin whose settings it lacks.
                .filter(pod -> !(restartsFirst && pods.isOutdated(pod)))
                .map(pod -> StepResult.run(new PostDeployTask.SetPlugins(pod, model.plugins(), change))));

        List<BrokerTask> tasks = set.tasks();
        if (tasks.size() == pods.wanted()
                && pods.allReady()
                && tasks.stream().allMatch(task -> task.isDone(snapshot))) {
            return set.and(StepResult.writeAnnotation(
                    configMap, Annotations.PLUGINS_UPDATED, null, "every node has the new plugins"));
        }
        Optional<BrokerState.TaskFailure> failure =
                tasks.stream().flatMap(task -> task.failure(snapshot).stream()).findFirst();
        String cause = failure.map(why -> ": " + why.cause()).orElse("");
        // Only the tool's own refusal is about the list. A pod that cannot be reached says nothing about it.
        boolean isRefused = failure.filter(why -> why.fault() == BrokerException.Fault.COMMAND_FAILED)
                .isPresent();
        String refusal =
                "The brokers do not take spec.rabbitmq.additionalPlugins, and a pod that starts would be given it"
                        + cause + ". Correct the list, or set it back";
        return set.and(StepResult.waitFor("ApplyingPlugins", "Changing the plugins on the running nodes" + cause))
                .and(StepResult.stall(RefusalReasons.PLUGINS, refusal).onlyIf(isRefused));
    }
}
