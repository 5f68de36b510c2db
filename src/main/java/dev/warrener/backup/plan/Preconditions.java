package dev.warrener.backup.plan;

import dev.warrener.api.Condition;
import dev.warrener.api.backup.BackupSpec;
import dev.warrener.api.backup.BackupStatus.Phase;
import dev.warrener.api.cluster.RestoreStatus;
import dev.warrener.backup.plan.Resources.Standing;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.job.JobFailure;
import dev.warrener.kube.Json;
import dev.warrener.runtime.Conditions;
import java.util.Optional;

/** Says what keeps a backup from starting, or from going on before it has stopped the brokers. */
record Preconditions(BackupView view, Plans plans) {
    Optional<BackupPlan> obstacle() {
        BackupSpec spec = view.backup().spec();
        Optional<JobFailure> problem = view.access().problem();
        if (problem.isPresent()) {
            return pending(
                    Standing.STALLED, problem.get().reason(), problem.get().message());
        }
        if (view.cluster().isEmpty()) {
            return pending(
                    Standing.STALLED,
                    "ClusterNotFound",
                    "There is no RabbitmqCluster " + spec.cluster() + " in this namespace");
        }
        if (view.queuedBehind().isPresent()) {
            return pending(
                    Standing.RECONCILING,
                    "Queued",
                    "Waiting for RabbitmqBackup "
                            + view.queuedBehind().get().ref().name() + " to end");
        }
        if (view.lacksRepositoryClaim()) {
            return pending(
                    Standing.STALLED,
                    "ClaimNotFound",
                    "The repository's claim " + spec.repository().claimName() + " does not exist. Create it");
        }
        Optional<String> impossible =
                view.source().filter(unused -> view.backup().hasMessages()).flatMap(Source::whyNoMessages);
        if (impossible.isPresent()) {
            return Optional.of(plans.fail(new JobFailure("VolumesNotReadable", impossible.get())));
        }
        if (Conditions.in(view.cluster().get().status(), "NoWarnings")
                .filter(warning -> StatusReasons.DATA_LOST.equals(warning.reason()))
                .isPresent()) {
            String message =
                    "The cluster has lost its data, and a backup of it would become the latest. Restore it, or accept the loss";
            return pending(Standing.STALLED, "DataLost", message);
        }
        if (view.source().filter(this::canBeRead).isPresent()) {
            return Optional.empty();
        }
        String needed = view.backup().hasMessages()
                ? "all of its pods to be ready, with no change under way."
                : "one of its pods to be ready.";
        return pending(
                Standing.RECONCILING,
                "ClusterNotReady",
                "Waiting for the cluster, and for " + needed
                        + view.source().map(Source::doing).orElse(""));
    }

    private boolean canBeRead(Source source) {
        // A cluster that is still being restored would give an empty backup, which would count as its latest.
        String restore = Json.text(source.cluster().status(), "/restore/phase");
        if (!restore.isEmpty() && !restore.equals(RestoreStatus.Phase.Done.name())) {
            return false;
        }
        boolean isChanging = view.backup().phase() == Phase.Pending
                && Conditions.has(source.cluster().status(), "Reconciling", Condition.Status.True);
        return view.backup().hasMessages()
                ? source.isAllReady() && !isChanging
                : !source.ready().isEmpty();
    }

    private Optional<BackupPlan> pending(Standing standing, String reason, String message) {
        return Optional.of(
                plans.update().set(Phase.Pending, standing, reason, message).then(plans.releaseAndDelete(job -> true)));
    }
}
