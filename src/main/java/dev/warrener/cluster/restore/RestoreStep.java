package dev.warrener.cluster.restore;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.backup.BackupContents;
import dev.warrener.api.cluster.RestoreStatus;
import dev.warrener.api.cluster.RestoreStatus.Phase;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.PeerDiscovery;
import dev.warrener.cluster.step.ChildSync;
import dev.warrener.cluster.step.ClaimDeletion;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.JobSync;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.job.JobState;
import dev.warrener.job.Manifest;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Carries out {@code spec.restore} for a cluster that does not exist yet. It fetches the backup's manifest and checks it,
 * and then has {@link DataRestore} or {@link DefinitionsRestore} go on.
 *
 * <p>The phase is kept in the status, which outlasts a replaced manifest and is not copied with one. The step therefore
 * waits for the status to be stored before it relies on a phase.
 */
public record RestoreStep(Snapshot snapshot, ClusterSettings settings, ValidatedSpec spec, boolean hasStatefulSet) {

    /** Comes before the spec is stored. */
    public StepResult.With<RestoreGate> plan() {
        Optional<Phase> phase = Optional.ofNullable(snapshot.status().restore()).map(RestoreStatus::phase);
        boolean isAsked = snapshot.cluster().at("/spec/restore").isObject();
        if (phase.equals(Optional.of(Phase.Done))) {
            boolean isOpen = snapshot.cached(snapshot.names().clientService()).isPresent();
            return (isOpen ? StepResult.NONE : deleteJobs("the restore is done")).with(RestoreGate.OPEN);
        }
        if (isAsked && phase.equals(Optional.of(Phase.Importing))) {
            return StepResult.NONE.with(RestoreGate.NO_CLIENTS);
        }
        if (!isAsked || exists()) {
            return withoutRestore(phase.isPresent());
        }
        if (!spec.canRunPods() || !spec.refusals().isEmpty()) {
            return StepResult.all(spec.refusals().stream().map(StepResult::refuse))
                    .with(RestoreGate.CLOSED);
        }
        Ref service = snapshot.names().clientService();
        if (snapshot.find(service).isPresent()) {
            String message = service.label()
                    + " exists, and would send clients to the brokers before they are filled. Delete it";
            return RestoreJobs.refuse("ServiceExists", message)
                    .and(StepResult.recheckIn(snapshot, Duration.ofSeconds(30)))
                    .with(RestoreGate.CLOSED);
        }
        if (phase.isEmpty()) {
            return RestoreJobs.enter(snapshot, new RestoreStatus(Phase.Fetching, null, null))
                    .with(RestoreGate.CLOSED);
        }
        return RestoreJobs.with(snapshot, settings, spec, this::fetch, RestoreGate.CLOSED);
    }

    /** Imports the definitions once the brokers have formed their cluster. */
    public StepResult afterStart(RestoreGate gate, boolean isFormed) {
        if (gate != RestoreGate.NO_CLIENTS) {
            return StepResult.NONE;
        }
        return RestoreJobs.with(
                        snapshot,
                        settings,
                        spec,
                        jobs -> new DefinitionsRestore(jobs)
                                .importInto(isFormed)
                                .with(gate),
                        gate)
                .result();
    }

    private boolean exists() {
        return hasStatefulSet
                || snapshot.status().version() != null
                || snapshot.claims().stream()
                        .anyMatch(claim -> snapshot.owns(claim) && !VolumeClaim.isOnlyRestored(claim));
    }

    private StepResult.With<RestoreGate> fetch(RestoreJobs jobs) {
        StepResult account = ChildSync.of(snapshot, PeerDiscovery.serviceAccount(jobs.model()));
        JobSync.Run fetch = jobs.run(jobs.fetch());
        StepResult waiting = account.and(jobs.explain(fetch, "Reading the repository"));
        if (!fetch.hasSucceeded()) {
            StepResult reading =
                    StepResult.from(ResumeJob.pausedPod(fetch), pod -> jobs.run(new FetchCredentials(pod)));
            return waiting.and(reading).with(RestoreGate.CLOSED);
        }
        JobState fetched = fetch.state().orElseThrow();
        Optional<Manifest> manifest = Manifest.reportedBy(fetched);
        if (manifest.isEmpty()) {
            String message =
                    "the backup has a format that this release cannot read. Upgrade Warrener, or choose another backup";
            return RestoreJobs.refuse("UnknownBackupFormat", message).with(RestoreGate.CLOSED);
        }
        BackupContents contents =
                requireNonNullElse(jobs.restore().contents(), manifest.get().contents());
        StepResult chosen = StepResult.of(new Effect.Restoring(
                new RestoreStatus(Phase.Fetching, manifest.get().id(), contents)));
        StepResult.With<RestoreGate> next = contents == BackupContents.Everything
                ? new DataRestore(jobs, manifest.get(), fetched).plan().with(RestoreGate.CLOSED)
                : new DefinitionsRestore(jobs).prove(manifest.get());
        return account.and(chosen, next.result()).with(next.value());
    }

    /** No broker may start on what a restore has left half done. */
    private StepResult.With<RestoreGate> withoutRestore(boolean wasBegun) {
        StepResult result = StepResult.NONE;
        if (wasBegun) {
            result = deleteJobs("the restore is called off").and(StepResult.of(new Effect.Restoring(null)));
        }
        List<KubeObject> partial = exists()
                ? List.of()
                : snapshot.claims().stream().filter(VolumeClaim::isOnlyRestored).toList();
        for (KubeObject claim : partial) {
            String message =
                    "Claim %s holds a part of a restore that has not ended. Delete the claim, and the cluster starts empty";
            result = result.and(
                    snapshot.owns(claim) || claim.meta().deleting()
                            ? ClaimDeletion.of(snapshot, claim, "its restore is called off")
                                    .and(StepResult.waitFor(
                                            "AwaitingDeletion", "The claims of the restore are being deleted"))
                            : StepResult.stall("RestoreUnfinished", message.formatted(claim.name())));
        }
        return result.with(partial.isEmpty() ? RestoreGate.OPEN : RestoreGate.CLOSED);
    }

    private StepResult deleteJobs(String reason) {
        return StepResult.from(
                snapshot.jobs(),
                jobs -> new JobSync(snapshot, jobs)
                        .delete(jobs.startingWith(RestoreJobs.prefix(snapshot)).stream(), reason));
    }
}
