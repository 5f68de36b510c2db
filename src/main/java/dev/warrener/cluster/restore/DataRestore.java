package dev.warrener.cluster.restore;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warrener.api.backup.BackupContents;
import dev.warrener.api.cluster.RestoreStatus;
import dev.warrener.cluster.credentials.RotationStep;
import dev.warrener.cluster.credentials.SecretsStep;
import dev.warrener.cluster.membership.DataId;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.BrokerSecrets;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.ChildSync;
import dev.warrener.cluster.step.JobSync;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.job.JobFailure;
import dev.warrener.job.JobState;
import dev.warrener.job.Manifest;
import dev.warrener.kube.Json;
import dev.warrener.kube.apply.Desired;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Restores a backup's credentials and volumes. The StatefulSet is made only when every node's volumes are whole.
 *
 * @param fetched the Job that has read the manifest and the credentials
 */
record DataRestore(RestoreJobs jobs, Manifest manifest, JobState fetched) {
    /** An exported manifest brings these along, and they say nothing about the restored nodes. */
    private static final List<String> OF_OTHER_NODES = List.of(
            Annotations.BEFORE_ZERO,
            Annotations.LEAVING,
            Annotations.NEWCOMERS,
            Annotations.NEWEST_STARTED,
            Annotations.VERSION);

    StepResult plan() {
        Optional<JobFailure> mismatch = RestoreChecks.mismatch(manifest, jobs.model());
        if (mismatch.isPresent()) {
            return RestoreJobs.refuse(mismatch.get().reason(), mismatch.get().message());
        }
        Snapshot snapshot = jobs.snapshot();
        RestoreClaims claims = new RestoreClaims(jobs);
        Optional<StepResult> obstacle = claims.obstacle();
        if (obstacle.isPresent()) {
            return obstacle.get();
        }
        StepResult prepared = annotate().and(restoreSecrets());
        if (prepared.hasWrites()) {
            return prepared;
        }
        StepResult.With<Boolean> secrets = new SecretsStep(snapshot, jobs.model()).plan(true);
        StepResult made = secrets.value() ? claims.removeOutdated().and(claims.createMissing()) : StepResult.NONE;
        if (!secrets.value() || !made.effects().isEmpty()) {
            return secrets.result()
                    .and(made, StepResult.waitFor(StatusReasons.RESTORING, "Making the Secrets and the claims"));
        }
        return fill(claims);
    }

    private StepResult fill(RestoreClaims claims) {
        Snapshot snapshot = jobs.snapshot();
        List<JobSync.Run> fills = claims.ordinals()
                .mapToObj(ordinal -> jobs.run(jobs.fill(ordinal, claims.existing(ordinal), manifest.id())))
                .toList();
        long filled = fills.stream().filter(JobSync.Run::hasSucceeded).count();
        if (filled == manifest.nodes()) {
            List<String> claimUids = DataId.claimUidsOf(snapshot, manifest.nodes());
            String data = DataId.ofRestored(snapshot.cluster().meta().uid(), claimUids)
                    .text();
            return snapshot.annotation(Annotations.DATA_ID).equals(Optional.of(data))
                    ? RestoreJobs.enter(
                            snapshot,
                            new RestoreStatus(RestoreStatus.Phase.Done, manifest.id(), BackupContents.Everything))
                    : StepResult.writeAnnotation(
                            snapshot.cluster(), Annotations.DATA_ID, data, "the claims hold the restored data");
        }
        // The backup that was the latest may have been pruned since.
        if (fills.stream()
                .anyMatch(run -> run.failure()
                        .filter(failure -> failure.reason().equals("BackupNotFound"))
                        .isPresent())) {
            return jobs.sync()
                    .delete(
                            jobs.sync().jobs().startingWith(RestoreJobs.prefix(snapshot)).stream(),
                            "its backup has gone");
        }
        String doing = "Filling the volumes from backup %s: %d of %d nodes are done"
                .formatted(manifest.id(), filled, manifest.nodes());
        return StepResult.all(fills.stream().map(run -> jobs.explain(run, doing)))
                .inOneBatch()
                .and(resume(claims, fills));
    }

    /**
     * No Job goes on until all have found their claims empty. By then all have been scheduled side by side, so the volumes
     * were made where the brokers can run side by side too.
     */
    private StepResult resume(RestoreClaims claims, List<JobSync.Run> fills) {
        boolean areProbed = claims.ordinals()
                .allMatch(ordinal -> claims.areMarked(ordinal)
                        || ResumeJob.pausedPod(fills.get(ordinal)).isPresent());
        if (!areProbed) {
            return StepResult.NONE;
        }
        StepResult marked = claims.mark();
        return marked.hasWrites()
                ? marked
                : StepResult.all(fills.stream()
                        .flatMap(run -> ResumeJob.pausedPod(run).stream())
                        .map(pod -> jobs.run(new ResumeJob(pod))));
    }

    /** The data has the default user of its day, so the brokers are given the one in the Secret once they run. */
    private StepResult annotate() {
        Snapshot snapshot = jobs.snapshot();
        ObjectNode annotations = Json.object();
        OF_OTHER_NODES.stream()
                .filter(key -> snapshot.annotation(key).isPresent())
                .forEach(annotations::putNull);
        if (!snapshot.annotation(Annotations.CREDENTIALS).equals(Optional.of(RotationStep.CHANGING))) {
            annotations.put(Annotations.CREDENTIALS, RotationStep.CHANGING);
        }
        Action patch = new Action.PatchMetadata(
                snapshot.cluster(), Json.object().set("annotations", annotations), "the nodes come from a backup");
        return StepResult.write(patch).onlyIf(!annotations.isEmpty());
    }

    /** A Secret that exists, and a password in the configuration, win over the backup. */
    private StepResult restoreSecrets() {
        Snapshot snapshot = jobs.snapshot();
        ClusterModel model = jobs.model();
        boolean lacksCookie = snapshot.find(model.names().cookie()).isEmpty();
        boolean lacksUser = model.generatesUser()
                && model.userConfig().value("default_pass").isEmpty()
                && snapshot.find(model.names().defaultUser()).isEmpty();
        if (!lacksCookie && !lacksUser) {
            return StepResult.NONE;
        }
        Optional<BrokerState.BackedUpCredentials> known =
                fetched.pod().flatMap(snapshot.brokers()::backedUpCredentials);
        if (known.isEmpty()) {
            return StepResult.delete(fetched.job().orElseThrow(), "another process has read its credentials");
        }
        Optional<Desired> cookie = known.get()
                .cookie()
                .filter(unused -> lacksCookie)
                .map(text -> BrokerSecrets.cookie(model, Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
        Optional<Desired> user = known.get()
                .user()
                .filter(unused -> lacksUser)
                .map(credentials -> BrokerSecrets.defaultUser(model, credentials, Json.object()));
        return StepResult.all(
                Stream.of(cookie, user).flatMap(Optional::stream).map(secret -> ChildSync.of(snapshot, secret)));
    }
}
