package dev.warrener.cluster.postdeploy;

import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Version;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.Operation;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.ManagementAccess;
import dev.warrener.cluster.validate.UpgradeGate;
import dev.warrener.cluster.validate.ValidatedSpec;
import java.util.List;
import java.util.Optional;

/** Once the pods are up to date: rebalances the queues, records the brokers' version and enables feature flags. */
public record PostDeployStep(RunningCluster cluster, ManagementAccess access) {
    public StepResult plan(ValidatedSpec spec, Operation operation) {
        Pods pods = cluster.pods();
        if (pods.settled() && pods.wanted() > 0) {
            return rebalance().onlyIf(operation == Operation.NONE).and(recordVersion(), enableFlags());
        }
        // The restart waits for the image, and the image for the flags, so the flags cannot wait for the restart.
        boolean oneImage = pods.owned().stream()
                        .map(pod -> pod.origin().image())
                        .distinct()
                        .count()
                == 1;
        boolean flagsHoldUpgrade = spec.holdsFor(RefusalReasons.UPGRADE) && oneImage && pods.allReady();
        return recordUpgradeBegun().and(flagsHoldUpgrade ? enableFlags() : StepResult.NONE);
    }

    private StepResult recordVersion() {
        return report().map(report -> {
                    String reason = "the brokers run RabbitMQ " + report.version();
                    return StepResult.annotate(Annotations.VERSION, report.version(), reason)
                            .and(
                                    StepResult.annotate(Annotations.ERLANG_VERSION, report.erlang(), reason),
                                    StepResult.annotate(Annotations.NEWEST_STARTED, null, reason));
                })
                .orElse(StepResult.NONE);
    }

    /** From the first node on the new series there is no way back, even if that node is down again later. */
    private StepResult recordUpgradeBegun() {
        Snapshot snapshot = cluster.snapshot();
        Optional<Version> settledOn = snapshot.annotation(Annotations.VERSION)
                .or(() -> Optional.ofNullable(snapshot.status().version()))
                .flatMap(Version::parse);
        return UpgradeGate.newestStarted(snapshot)
                .filter(started ->
                        settledOn.filter(before -> !before.isAtLeast(started)).isPresent())
                .map(started -> StepResult.annotate(
                        Annotations.NEWEST_STARTED, UpgradeGate.name(started), "a node has been upgraded"))
                .orElse(StepResult.NONE);
    }

    private StepResult rebalance() {
        Optional<String> neededAt = cluster.snapshot().annotation(Annotations.REBALANCE_NEEDED);
        StepResult done = StepResult.annotate(Annotations.REBALANCE_NEEDED, null, "no rebalance is pending any more");
        if (neededAt.isEmpty() || cluster.model().spec().skipPostDeploySteps()) {
            return done;
        }
        BrokerTask task = new PostDeployTask.Rebalance(via(), neededAt.get(), access);
        return run(task, "RebalanceFailed").and(done.onlyIf(task.isDone(cluster.snapshot())));
    }

    /** Only when asked, since it cannot be undone. A new cluster has its stable flags on from RabbitMQ itself. */
    private StepResult enableFlags() {
        List<String> disabled =
                report().map(report -> report.flags().disabledStable()).orElse(List.of());
        if (!cluster.model().spec().autoEnableAllFeatureFlags() || disabled.isEmpty()) {
            return StepResult.NONE;
        }
        BrokerTask task = new PostDeployTask.EnableFlags(via(), disabled, access);
        StepResult waiting = StepResult.waitFor("EnablingFeatureFlags", "Enabling " + String.join(", ", disabled));
        return run(task, "FeatureFlagsNotEnabled").and(waiting.onlyIf(!task.isDone(cluster.snapshot())));
    }

    private StepResult run(BrokerTask task, String warningIfFailed) {
        return StepResult.run(task)
                .and(task.failure(cluster.snapshot())
                        .map(failure -> StepResult.warn(new StatusReason(warningIfFailed, failure.cause())))
                        .orElse(StepResult.NONE));
    }

    private Optional<NodeReport> report() {
        return cluster.statuses().flatMap(statuses -> statuses.runningReport(via()));
    }

    private BrokerPod via() {
        return cluster.pods().owned().get(0);
    }
}
