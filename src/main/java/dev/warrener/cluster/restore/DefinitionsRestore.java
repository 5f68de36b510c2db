package dev.warrener.cluster.restore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.backup.BackupContents;
import dev.warrener.api.cluster.RestoreStatus;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.step.ClaimDeletion;
import dev.warrener.cluster.step.JobSync;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.job.Manifest;
import java.util.Optional;

/**
 * Restores a backup's definitions. They are first imported into a throwaway broker with this cluster's image and plugins,
 * so that no broker starts for a backup that it would refuse. The client Service is made after the real import.
 */
record DefinitionsRestore(RestoreJobs jobs) {

    StepResult.With<RestoreGate> prove(Manifest manifest) {
        Snapshot snapshot = jobs.snapshot();
        RestoreClaims claims = new RestoreClaims(jobs);
        Optional<StepResult> obstacle =
                claims.obstacle().or(this::discardMessages).or(claims::probe);
        if (obstacle.isPresent()) {
            return obstacle.get().with(RestoreGate.CLOSED);
        }
        // The trial's pod mounts the brokers' files, of which these are made last.
        if (snapshot.cached(jobs.model().names().serverConf()).isEmpty()) {
            return StepResult.waitFor(StatusReasons.RESTORING, "Making the brokers' files")
                    .with(RestoreGate.NO_BROKERS);
        }
        JobSync.Run trial = jobs.run(jobs.trial(manifest.id()));
        StepResult next = trial.hasSucceeded()
                ? RestoreJobs.enter(
                        snapshot,
                        new RestoreStatus(RestoreStatus.Phase.Importing, manifest.id(), BackupContents.Definitions))
                : jobs.explain(trial, "Trying the definitions of backup " + manifest.id() + " on a throwaway broker");
        return next.with(RestoreGate.NO_BROKERS);
    }

    /** Is told whether the brokers are all there and at rest. RabbitMQ imports no queues before that. */
    StepResult importInto(boolean isFormed) {
        String id = requireNonNullElse(
                requireNonNull(jobs.snapshot().status().restore()).backup(), "");
        String doing = "The client Service is made once the definitions of backup " + id
                + " are imported. To restore another, create the cluster again";
        if (!isFormed) {
            return StepResult.waitFor(StatusReasons.RESTORING, doing);
        }
        JobSync.Run run = jobs.run(jobs.importing(id));
        return run.hasSucceeded()
                ? RestoreJobs.enter(
                        jobs.snapshot(), new RestoreStatus(RestoreStatus.Phase.Done, id, BackupContents.Definitions))
                : jobs.explain(run, doing);
    }

    /** An earlier form of the field may have asked for messages. */
    private Optional<StepResult> discardMessages() {
        Snapshot snapshot = jobs.snapshot();
        return snapshot.claims().stream()
                .filter(VolumeClaim::isOnlyRestored)
                .findFirst()
                .map(claim -> snapshot.owns(claim)
                        ? ClaimDeletion.of(snapshot, claim, "the restore no longer has messages")
                        : RestoreJobs.refuse(
                                "RestoreUnfinished",
                                "claim " + claim.name() + " holds a part of another restore. Delete it"));
    }
}
