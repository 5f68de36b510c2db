package dev.warrener.cluster.postdeploy;

import dev.warrener.broker.Version;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.validate.PluginGate;
import dev.warrener.cluster.validate.UpgradeGate;
import dev.warrener.kube.KubeObject;

import dev.warrener.broker.BrokerException.Fault;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What is left to do on the running brokers when their objects are in place. */
public final class PostDeployStep {
    private static final Set<String> ABOUT_PLUGINS = Set.of(RefusalReasons.CHECKING_PLUGINS, RefusalReasons.PLUGINS);

    private final Draft draft;
    private final Snapshot snapshot;
    private final ClusterModel model;
    private final Pods pods;

    public PostDeployStep(Draft draft, ClusterModel model, Pods pods) {
        this.draft = draft;
        this.snapshot = draft.snapshot();
        this.model = model;
        this.pods = pods;
    }

    public void plan(BrokerView census, BrokerTask.Access access, boolean membershipChanging) {
        if (draft.heldFields.stream().anyMatch(held -> ABOUT_PLUGINS.contains(held.reason()))) {
            PluginGate.question(snapshot).ifPresent(draft.tasks::add);
        }
        applyPlugins();
        if (!pods.settled() || pods.wanted() == 0) {
            noteUpgradeBegun();
            enableFlagsForHeldUpgrade(census, access);
            return;
        }
        BrokerPod via = pods.owned().get(0);
        if (!membershipChanging) {
            rebalance(via, access);
        }
        census.current().flatMap(statuses -> statuses.runningReport(via)).ifPresent(report -> {
            String reason = "the brokers run RabbitMQ " + report.version();
            draft.note(Annotations.VERSION, report.version(), reason);
            draft.note(Annotations.ERLANG_VERSION, report.erlang(), reason);
            draft.note(Annotations.NEWEST_STARTED, null, reason);
            enableFlags(report.flags().disabledStable(), via, access);
        });
    }

    /** The restart waits for the image, and the image for the flags, so the flags cannot wait for the restart. */
    private void enableFlagsForHeldUpgrade(BrokerView census, BrokerTask.Access access) {
        boolean upgradeIsHeld =
                draft.heldFields.stream().anyMatch(held -> held.reason().equals(RefusalReasons.UPGRADE));
        boolean oneImage = pods.owned().stream()
                        .map(pod -> pod.origin().image())
                        .distinct()
                        .count()
                == 1;
        if (upgradeIsHeld && oneImage && pods.allReady()) {
            BrokerPod via = pods.owned().get(0);
            census.current()
                    .flatMap(statuses -> statuses.runningReport(via))
                    .ifPresent(report -> enableFlags(report.flags().disabledStable(), via, access));
        }
    }

    /** From the first node on the new series there is no way back, even if that node is down again later. */
    private void noteUpgradeBegun() {
        Optional<Version> settledOn = model
                .meta()
                .annotation(Annotations.VERSION)
                .or(() -> Optional.ofNullable(snapshot.status().version()))
                .flatMap(Version::parse);
        UpgradeGate.newestStarted(snapshot)
                .filter(started ->
                        settledOn.filter(before -> !before.isAtLeast(started)).isPresent())
                .ifPresent(started ->
                        draft.note(Annotations.NEWEST_STARTED, UpgradeGate.name(started), "a node has been upgraded"));
    }

    /** Done pod by pod. The marker goes when every pod has had it, since one that is starting may have read the old list. */
    private void applyPlugins() {
        Optional<KubeObject> configMap = draft.inquiry().child(model.names().pluginsConf());
        Optional<String> change = configMap.flatMap(found -> found.meta().annotation(Annotations.PLUGINS_UPDATED));
        if (change.isEmpty()) {
            return;
        }
        boolean restartsFirst =
                model.operatorRestartsPods() && !model.spec().rollout().paused() && !draft.restartIsInherited;
        List<BrokerTask> tasks = pods.owned().stream()
                .filter(pod -> pod.ready() && pods.revision().isPresent())
                // A pod that we are about to replace would be asked for a plugin whose settings it lacks.
                .filter(pod -> !(restartsFirst && pods.isOutdated(pod)))
                .<BrokerTask>map(pod -> new BrokerTask.SetPlugins(pod, model.plugins(), change.get()))
                .toList();
        draft.tasks.addAll(tasks);
        if (tasks.size() == pods.wanted()
                && pods.allReady()
                && tasks.stream().allMatch(snapshot.memory().brokers()::isDone)) {
            draft.step(Action.PatchMetadata.annotation(
                    configMap.get(), Annotations.PLUGINS_UPDATED, null, "every node has the new plugins"));
            return;
        }
        Optional<BrokerTask.Failure> failure = tasks.stream()
                .flatMap(task -> snapshot.memory().brokers().failure(task).stream())
                .findFirst();
        draft.waits.add(new StatusReason(
                "ApplyingPlugins",
                "Changing the plugins on the running nodes"
                        + failure.map(why -> ": " + why.cause()).orElse("")));
        // Only the tool's own no is about the list. A pod that cannot be reached is not.
        failure.filter(why -> why.fault() == Fault.COMMAND_FAILED)
                .ifPresent(why -> draft.waits.add(StatusReason.stall(
                        RefusalReasons.PLUGINS,
                        "The brokers do not take spec.rabbitmq.additionalPlugins, and a pod that starts would be given it: "
                                + why.cause() + ". Correct the list, or set it back")));
    }

    private void rebalance(BrokerPod via, BrokerTask.Access access) {
        model.meta().annotation(Annotations.REBALANCE_NEEDED).ifPresent(neededAt -> {
            if (model.spec().skipPostDeploySteps()
                    || isDone(new BrokerTask.Rebalance(via, neededAt, access), "RebalanceFailed")) {
                draft.note(Annotations.REBALANCE_NEEDED, null, "no rebalance is pending any more");
            }
        });
    }

    /** Only when asked, since it cannot be undone. A new cluster has its stable flags on from RabbitMQ itself. */
    private void enableFlags(List<String> disabled, BrokerPod via, BrokerTask.Access access) {
        if (model.spec().autoEnableAllFeatureFlags()
                && !disabled.isEmpty()
                && !isDone(new BrokerTask.EnableFlags(via, disabled, access), "FeatureFlagsNotEnabled")) {
            draft.waits.add(new StatusReason("EnablingFeatureFlags", "Enabling " + String.join(", ", disabled)));
        }
    }

    private boolean isDone(BrokerTask task, String warningIfFailed) {
        draft.tasks.add(task);
        snapshot.memory()
                .brokers()
                .failure(task)
                .ifPresent(failure -> draft.warnings.add(new StatusReason(warningIfFailed, failure.cause())));
        return snapshot.memory().brokers().isDone(task);
    }
}
