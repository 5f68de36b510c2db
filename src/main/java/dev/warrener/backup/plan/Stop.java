package dev.warrener.backup.plan;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.backup.BackupStatus;
import dev.warrener.api.backup.BackupStatus.Phase;
import dev.warrener.cluster.hold.BackupHold;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.job.JobFailure;
import dev.warrener.job.JobState;
import dev.warrener.job.JobState.Stage;
import dev.warrener.job.Manifest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Keeps the brokers stopped while the rest is copied, and starts them again. */
record Stop(BackupView view, Plans plans) {
    /** After this, brokers that have not started again are left to the cluster's own controller. */
    private static final Duration LONGEST_RESUME = Duration.ofMinutes(3);

    BackupPlan whileStopped() {
        Backup backup = view.backup();
        int nodes = requireNonNullElse(backup.status().nodes(), 0);
        List<JobState> copies = IntStream.range(0, nodes)
                .mapToObj(ordinal -> view.jobs().state(backup.jobName(Manifest.part(ordinal))))
                .toList();
        if (copies.stream().allMatch(state -> state.is(Stage.SUCCEEDED))) {
            StatusUpdate starting = plans.update().progress(Phase.Starting, "Starting the brokers");
            return starting.then(new BackupPlan.ResumeBrokers(running()));
        }
        Optional<JobFailure> failure = copies.stream()
                .flatMap(state -> plans.failureOf(state).stream())
                .findFirst();
        if (failure.isPresent()) {
            return plans.fail(failure.get());
        }
        Duration left = Duration.between(
                view.now(), stoppedAt().plusSeconds(backup.spec().stopTimeoutSeconds()));
        if (left.toSeconds() <= 0) {
            return plans.fail(new JobFailure(
                    "StopTimeoutExceeded",
                    "The data was not copied within spec.stopTimeoutSeconds. Raise that, or choose a quieter time"));
        }
        boolean lacksJob = copies.stream().anyMatch(state -> state.is(Stage.ABSENT) || state.is(Stage.ENDING));
        boolean lacksPod = running().size() != nodes
                || running().stream()
                        .anyMatch(pod -> pod.runningSince().orElseThrow().isAfter(stoppedAt()));
        if (lacksJob || lacksPod || view.ownHold().isEmpty()) {
            String what = lacksJob
                    ? "A Job was deleted"
                    : lacksPod
                            ? "A broker's pod was stopped"
                            : "The cluster lost the annotation " + BackupHold.ANNOTATION;
            return plans.fail(new JobFailure("Interrupted", what + " while the cluster was stopped"));
        }
        return plans.update().then(new BackupPlan.StopBrokers(running().get(0), nodes, left));
    }

    /** Empty once the brokers need no more starting. */
    Optional<BackupPlan> resume() {
        BackupStatus status = view.backup().status();
        boolean areStopped = status.stoppedAt() != null
                && status.stoppedSeconds() == null
                && view.resumedAfter().isEmpty();
        if (!areStopped
                || view.isPast(stoppedAt()
                        .plusSeconds(view.backup().spec().stopTimeoutSeconds())
                        .plus(LONGEST_RESUME))) {
            return Optional.empty();
        }
        return Optional.of(plans.update().then(new BackupPlan.ResumeBrokers(running())));
    }

    StatusUpdate withStoppedTime() {
        StatusUpdate status = plans.update();
        view.resumedAfter()
                .filter(unused -> status.stoppedSeconds == null)
                .ifPresent(time -> status.stoppedSeconds =
                        Math.toIntExact(time.plusMillis(999).toSeconds()));
        return status;
    }

    private List<BrokerPod> running() {
        return view.source().map(Source::running).orElse(List.of());
    }

    private Instant stoppedAt() {
        return Resources.time(view.backup().status().stoppedAt()).orElse(Instant.EPOCH);
    }
}
