package dev.warrener.backup.plan;

import dev.warrener.api.Condition;
import dev.warrener.api.backup.BackupStatus.Phase;
import dev.warrener.backup.plan.BackupPlan.Command;
import dev.warrener.job.JobFailure;
import dev.warrener.job.JobState.Stage;
import dev.warrener.runtime.Conditions;
import java.util.List;

/**
 * Decides what to do about one backup, as a pure function. Until the brokers are stopped, everything is derived from the
 * Jobs, and the backup starts again if the cluster changes. From then on it follows the stored phase, so that no backup
 * stops a cluster twice.
 */
public record BackupPlanner(BackupView view) {
    public BackupPlan plan() {
        Backup backup = view.backup();
        if (backup.isProved() || backup.hasFailed()) {
            return cleanUp();
        }
        if (view.rejection().isPresent()) {
            return plans().fail(new JobFailure("JobRejected", view.rejection().get()));
        }
        BackupPlan next = switch (backup.phase()) {
            case Stopped -> stop().whileStopped();
            case Starting ->
                stop().resume()
                        .orElseGet(() -> stop().withStoppedTime()
                                .progress(Phase.Verifying, "Checking what is stored")
                                .then());
            case Verifying -> new Verification(view, plans()).verify();
            default ->
                new Preconditions(view, plans())
                        .obstacle()
                        .orElseGet(() -> new Preparation(view, plans())
                                .prepare(view.source().orElseThrow()));
        };
        if (!view.isLate()
                || next.status().phase() == Phase.Ready
                || next.status().phase() == Phase.Failed) {
            return next;
        }
        String last = Conditions.find(next.status().conditions(), "Ready")
                .map(Condition::message)
                .orElse("");
        return plans().fail(new JobFailure(
                "DeadlineExceeded", "The backup has not ended within spec.timeoutSeconds. " + last));
    }

    /** Whether only a change to the cache can let the backup go on, so that nothing need be read for it. */
    public boolean waitsWhateverIsRead() {
        return view.backup().phase() == Phase.Pending
                && (view.access().problem().isPresent()
                        || view.cluster().isEmpty()
                        || view.queuedBehind().isPresent());
    }

    /** The brokers start first. A failed Job stays for its log, unless its pod would keep a broker's claim from being deleted. */
    private BackupPlan cleanUp() {
        return stop().resume().orElseGet(() -> {
            List<Command> commands = plans().releaseAndDelete(
                            job -> view.backup().isCopyJob(job)
                                    || !view.jobs().state(job.name()).is(Stage.FAILED));
            StatusUpdate status = stop().withStoppedTime();
            status.completedAt = commands.isEmpty() ? Resources.text(view.now()) : null;
            return status.then(commands);
        });
    }

    private Stop stop() {
        return new Stop(view, plans());
    }

    private Plans plans() {
        return new Plans(view);
    }
}
