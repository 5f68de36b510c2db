package dev.warrener.backup.plan;

import dev.warrener.api.Absent;
import dev.warrener.api.backup.BackupStatus.Phase;
import dev.warrener.backup.plan.BackupPlan.Command;
import dev.warrener.backup.plan.Resources.Standing;
import dev.warrener.job.JobFailure;
import dev.warrener.job.JobState;
import dev.warrener.job.JobState.Stage;
import dev.warrener.job.Manifest;
import dev.warrener.kube.Json;
import java.util.List;
import java.util.Optional;

/** Has the stored data checked, and then reports the backup as proved. */
record Verification(BackupView view, Plans plans) {
    BackupPlan verify() {
        String name = view.backup().jobName(BackupJobs.VERIFY);
        JobState state = view.jobs().state(name);
        List<Command> commands = plans.releaseAndDelete(job -> !job.name().equals(name));
        Optional<Manifest> manifest = Manifest.reportedBy(state);
        Optional<JobFailure> failure = plans.failureOf(state);
        StatusUpdate status = plans.update();
        manifest.ifPresent(stored -> {
            status.sizeBytes = stored.sizeBytes();
            status.rabbitmqVersion = stored.broker().version();
        });
        // From here a restore sees the backup and older ones may have gone, so nothing that follows can fail it.
        if (status.sizeBytes != null) {
            Optional<JobFailure> notPruned = failure.or(() -> interruption(state));
            return state.is(Stage.SUCCEEDED) || notPruned.isPresent()
                    ? proved(status, state, notPruned).then(commands)
                    : status.progress(Phase.Verifying, "Pruning the repository").then(commands);
        }
        if (failure.isPresent() || state.is(Stage.SUCCEEDED)) {
            return plans.fail(failure.orElse(new JobFailure("JobFailed", "Job " + name + " has reported no manifest")));
        }
        if (state.is(Stage.ABSENT)) {
            if (view.source().isEmpty()) {
                return plans.update()
                        .progress(
                                Phase.Verifying, "Waiting for the cluster's StatefulSet, whose settings the Job needs")
                        .then(commands);
            }
            commands.add(
                    new BackupPlan.CreateJob(new BackupJobs(view, view.source().get()).verify()));
        }
        return status.progress(Phase.Verifying, "Checking what is stored").then(commands);
    }

    private Optional<JobFailure> interruption(JobState state) {
        if (state.is(Stage.ABSENT) || state.is(Stage.ENDING)) {
            return Optional.of(new JobFailure("Interrupted", "The Job was deleted while it pruned the repository"));
        }
        return Optional.of(
                        new JobFailure("DeadlineExceeded", "The repository was not pruned within spec.timeoutSeconds"))
                .filter(unused -> view.isLate() && !state.is(Stage.SUCCEEDED));
    }

    private StatusUpdate proved(StatusUpdate status, JobState job, Optional<JobFailure> pruning) {
        status.set(
                Phase.Ready,
                Standing.READY,
                "Proved",
                "The definitions were imported into a throwaway broker and read back, and the stored data passed restic's check");

        status.oldestKept = Absent.ifEmpty(Json.text(job.report(), "/oldestKept"));
        if (pruning.isPresent()) {
            return status.pruned(false, pruning.get().reason(), pruning.get().message());
        }
        return status.oldestKept == null ? status : status.pruned(true, "Pruned", "");
    }
}
