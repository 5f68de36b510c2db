package dev.warrener.backup.plan;

import dev.warrener.api.backup.BackupStatus.Phase;
import dev.warrener.backup.plan.BackupPlan.Command;
import dev.warrener.cluster.hold.BackupHold;
import dev.warrener.job.JobState;
import dev.warrener.job.JobState.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/** Exports the definitions, copies the volumes ahead, and asks the cluster for the hold that allows the stop. */
record Preparation(BackupView view, Plans plans) {
    /** Before this, a pod that has not started is not worth a word. */
    private static final Duration USUAL_START = Duration.ofSeconds(30);

    /** An older grant rests on what the brokers said before an outage of the operator, and is asked for again. */
    private static final Duration GRANT_HOLDS = Duration.ofSeconds(60);

    BackupPlan prepare(Source source) {
        BackupJobs jobs = new BackupJobs(view, source);
        Optional<BackupPlan> exporting = await(
                List.of(jobs.export()),
                state -> state.is(Stage.SUCCEEDED),
                Phase.Exporting,
                "Exporting the definitions, and trying them on a throwaway broker");
        if (exporting.isPresent()) {
            return exporting.get();
        }
        if (!view.backup().hasMessages()) {
            return plans.update()
                    .progress(Phase.Verifying, "Checking what is stored")
                    .then();
        }
        return await(
                        source.pods().stream().map(jobs::copy).toList(),
                        state -> state.is(Stage.RUNNING) && state.container().equals(BackupJobs.WAITING_CONTAINER),
                        Phase.CopyingAhead,
                        "Copying the volumes while the brokers run")
                .orElseGet(() -> stop(source));
    }

    /** Runs the Jobs. Empty once all have got as far as they should. */
    private Optional<BackupPlan> await(
            List<ObjectNode> wanted, Predicate<JobState> isThere, Phase phase, String doing) {
        List<Command> commands = new ArrayList<>();
        String message = doing;
        for (ObjectNode job : wanted) {
            JobState state = view.jobs().state(job);
            if (state.is(Stage.ABSENT)) {
                commands.add(new BackupPlan.CreateJob(job));
            } else if (state.isOutdated(job)) {
                commands.add(new BackupPlan.DeleteJob(state.job().orElseThrow()));
            } else if (plans.failureOf(state).isPresent()) {
                return plans.failureOf(state).map(plans::fail);
            } else if (state.failure().isPresent() && view.isPast(state.since().plus(USUAL_START))) {
                message = state.failure().get().message();
            }
        }
        if (commands.isEmpty() && wanted.stream().map(view.jobs()::state).allMatch(isThere)) {
            return Optional.empty();
        }
        commands.addAll(plans.release());
        // Copies that were made for other pods hold the brokers' volumes, and the export starts them again.
        commands.addAll(
                phase == Phase.Exporting ? plans.delete(job -> view.backup().isCopyJob(job)) : List.of());
        return Optional.of(plans.update().progress(phase, message).then(commands));
    }

    private BackupPlan stop(Source source) {
        Backup backup = view.backup();
        Optional<Instant> granted = view.ownHold().flatMap(BackupHold::granted);
        if (granted.filter(time -> !view.isPast(time.plus(GRANT_HOLDS))).isPresent()) {
            StatusUpdate status =
                    plans.update().progress(Phase.Stopped, "Copying the rest while the brokers are stopped");
            status.stoppedAt = Resources.text(view.now());
            status.nodes = source.pods().size();
            return status.then();
        }
        StatusUpdate waiting = plans.update()
                .progress(
                        Phase.CopyingAhead,
                        "Waiting until the cluster is healthy and nothing else is under way." + source.doing());
        if (granted.isPresent()) {
            return waiting.then(plans.release());
        }
        BackupHold hold = new BackupHold(
                source.cluster().meta().uid(),
                backup.ref().name(),
                backup.id(),
                backup.spec().stopTimeoutSeconds(),
                null);
        return BackupHold.storedOn(source.cluster()).isPresent()
                ? waiting.then()
                : waiting.then(new BackupPlan.RequestHold(source.cluster(), hold));
    }
}
