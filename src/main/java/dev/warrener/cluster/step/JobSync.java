package dev.warrener.cluster.step;

import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.job.JobFailure;
import dev.warrener.job.JobState;
import dev.warrener.job.Jobs;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Runs one of the cluster's Jobs. A Job that was made for other inputs is replaced, and a failed one is tried again. */
public record JobSync(Snapshot snapshot, Jobs jobs) {
    public static final Duration RETRY = Duration.ofMinutes(5);

    /** Enough for a volume to be made and attached. A pod that starts later is still used. */
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** A Job that has no pod gives no event. */
    private static final Duration RECHECK = Duration.ofSeconds(15);

    /**
     * What has become of the wanted Job.
     *
     * @param state empty while the Job is being made or replaced
     * @param failure why it has failed, or has not started for too long
     */
    public record Run(StepResult result, Optional<JobState> state, Optional<JobFailure> failure) {
        public boolean hasSucceeded() {
            return state.filter(found -> found.is(JobState.Stage.SUCCEEDED)).isPresent();
        }

        public boolean hasFailed() {
            return state.filter(found -> found.is(JobState.Stage.FAILED)).isPresent();
        }
    }

    public Run run(ObjectNode wanted, String reason) {
        JobState state = jobs.state(wanted);
        if (state.is(JobState.Stage.ABSENT)) {
            Proposal create = new Proposal.Create(Kind.JOB.refOf(wanted), wanted);
            return pending(StepResult.propose(snapshot, create, reason));
        }
        if (state.is(JobState.Stage.ENDING)) {
            return pending(StepResult.recheckIn(snapshot, Duration.ofSeconds(1)));
        }
        KubeObject job = state.job().orElseThrow();
        if (state.isOutdated(wanted)) {
            return pending(StepResult.delete(job, "it was made for something else"));
        }
        if (state.is(JobState.Stage.FAILED)) {
            Instant retryAt = state.hasOtherSecret(wanted)
                    ? snapshot.now()
                    : state.since().plus(RETRY);
            StepResult retry =
                    StepResult.delete(job, "it has failed, and is tried again").notBefore(retryAt, snapshot);
            return new Run(retry, Optional.of(state), state.failure());
        }
        Optional<JobFailure> stuck =
                state.failure().filter(unused -> snapshot.isPast(state.since().plus(PATIENCE)));
        StepResult recheck = StepResult.recheckIn(snapshot, RECHECK).onlyIf(!state.is(JobState.Stage.SUCCEEDED));
        return new Run(recheck, Optional.of(state), stuck);
    }

    public StepResult delete(Stream<KubeObject> unwanted, String reason) {
        return StepResult.all(unwanted.map(job -> StepResult.delete(job, reason)))
                .inOneBatch();
    }

    private static Run pending(StepResult result) {
        return new Run(result, Optional.empty(), Optional.empty());
    }
}
