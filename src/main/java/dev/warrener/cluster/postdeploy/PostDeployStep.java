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
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.ManagementAccess;
import dev.warrener.cluster.validate.StartedVersion;
import dev.warrener.cluster.validate.ValidatedSpec;
import java.util.List;
import java.util.Optional;

/** Once the pods are up to date: rebalances the queues, records the brokers' version and enables feature flags. */
public record PostDeployStep(RunningCluster cluster, ManagementAccess access) {
    public StepResult plan(ValidatedSpec spec, Operation operation) {
        Pods pods = cluster.pods();
        if (pods.settled() && pods.wanted() > 0) {
            StepResult version = StepResult.from(cluster.report(via()), PostDeployStep::recordVersion);
            return rebalance().onlyIf(operation == Operation.NONE).and(version, enableFlags());
        }
        // The restart waits for the image, and the image for the flags, so the flags cannot wait for the restart.
        long images = pods.owned().stream().map(BrokerPod::image).distinct().count();
        boolean flagsHoldUpgrade = spec.holdsFor(RefusalReasons.UPGRADE) && images == 1 && pods.allReady();
        return recordUpgradeBegun().and(flagsHoldUpgrade ? enableFlags() : StepResult.NONE);
    }

    private static StepResult recordVersion(NodeReport report) {
        String reason = "the brokers run RabbitMQ " + report.version();
        return StepResult.annotate(Annotations.VERSION, report.version(), reason)
                .and(StepResult.annotate(Annotations.ERLANG_VERSION, report.erlang(), reason))
                .and(StepResult.annotate(Annotations.NEWEST_STARTED, null, reason));
    }

    /** From the first node on the new series there is no way back, even if that node is down again later. */
    private StepResult recordUpgradeBegun() {
        Snapshot snapshot = cluster.snapshot();
        Optional<String> settledOn = snapshot.annotation(Annotations.VERSION)
                .or(() -> Optional.ofNullable(snapshot.status().version()));
        Optional<String> begun = StartedVersion.newerThan(settledOn, snapshot).map(Version::seriesName);
        return StepResult.from(
                begun, series -> StepResult.annotate(Annotations.NEWEST_STARTED, series, "a node has been upgraded"));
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
        List<String> disabled = cluster.report(via())
                .map(report -> report.flags().disabledStable())
                .orElse(List.of());
        if (!cluster.model().spec().autoEnableAllFeatureFlags() || disabled.isEmpty()) {
            return StepResult.NONE;
        }
        BrokerTask task = new PostDeployTask.EnableFlags(via(), disabled, access);
        StepResult waiting = StepResult.waitFor("EnablingFeatureFlags", "Enabling " + String.join(", ", disabled));
        return run(task, "FeatureFlagsNotEnabled").and(waiting.onlyIf(!task.isDone(cluster.snapshot())));
    }

    private StepResult run(BrokerTask task, String warningIfFailed) {
        Optional<String> cause = task.failure(cluster.snapshot()).map(failure -> failure.cause());
        return StepResult.run(task).and(StepResult.from(cause, text -> StepResult.warn(warningIfFailed, text)));
    }

    private BrokerPod via() {
        return cluster.pods().owned().get(0);
    }
}
