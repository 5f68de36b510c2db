package dev.warrener.backup.plan;

import dev.warrener.api.backup.BackupStatus.Phase;
import dev.warrener.backup.plan.BackupPlan.Command;
import dev.warrener.backup.plan.Resources.Standing;
import dev.warrener.job.JobFailure;
import dev.warrener.job.JobState;
import dev.warrener.job.JobState.Stage;
import dev.warrener.kube.KubeObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The parts of a plan that all phases of a backup share. */
record Plans(BackupView view) {
    private static final Duration LONGEST_START = Duration.ofMinutes(10);

    StatusUpdate update() {
        StatusUpdate update = new StatusUpdate(view.backup(), view.now());
        if (view.backup().phase().compareTo(Phase.Stopped) < 0) {
            update.clusterUid =
                    view.cluster().map(cluster -> cluster.meta().uid()).orElse(null);
        }
        return update;
    }

    BackupPlan fail(JobFailure failure) {
        return update().set(Phase.Failed, Standing.STALLED, failure.reason(), failure.message())
                .then();
    }

    Optional<JobFailure> failureOf(JobState state) {
        return state.failure()
                .filter(unused ->
                        state.is(Stage.FAILED) || view.isPast(state.since().plus(LONGEST_START)))
                .map(view.access()::explain);
    }

    List<Command> releaseAndDelete(Predicate<KubeObject> isUnwanted) {
        List<Command> commands = new ArrayList<>(release());
        commands.addAll(delete(isUnwanted));
        return commands;
    }

    List<Command> release() {
        return view.ownHold().isPresent()
                ? List.of(new BackupPlan.ReleaseHold(view.cluster().orElseThrow()))
                : List.of();
    }

    List<Command> delete(Predicate<KubeObject> isUnwanted) {
        return view.jobs().startingWith("").stream()
                .filter(isUnwanted)
                .<Command>map(BackupPlan.DeleteJob::new)
                .toList();
    }
}
