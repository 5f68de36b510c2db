package dev.warrener.cluster.restore;

import dev.warrener.api.Refusal;
import dev.warrener.api.backup.Repository;
import dev.warrener.api.cluster.Restore;
import dev.warrener.api.cluster.RestoreStatus;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.JobSync;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.job.BrokerTemplate;
import dev.warrener.job.JobBuilder;
import dev.warrener.job.JobFailure;
import dev.warrener.job.Manifest;
import dev.warrener.job.ResticAccess;
import dev.warrener.kube.KubeObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** The Jobs of a restore, and what the status says of them. They only read the repository. */
record RestoreJobs(JobSync sync, ClusterModel model, Restore restore, ResticAccess access) {

    /** Runs the step, unless something keeps any Job from running. */
    static StepResult.With<RestoreGate> with(
            Snapshot snapshot,
            ClusterSettings settings,
            ValidatedSpec spec,
            Function<RestoreJobs, StepResult.With<RestoreGate>> step,
            RestoreGate otherwise) {
        Optional<Restore> asked = spec.model().map(model -> model.spec().restore());
        if (asked.isEmpty()) {
            return StepResult.waitFor(StatusReasons.RESTORING, "spec.restore is not accepted")
                    .with(otherwise);
        }
        Repository repository = asked.get().repository();
        Optional<KubeObject> secret = Optional.ofNullable(repository.secretName())
                .map(snapshot.names()::secret)
                .flatMap(snapshot.lookups()::wholeSecret);
        ResticAccess access = new ResticAccess(settings.backupImage(), repository, secret, true);
        Optional<JobFailure> problem = access.problem();
        if (problem.isPresent()) {
            return refuse(problem.get().reason(), problem.get().message()).with(otherwise);
        }
        String forbidden = "the operator may not list Jobs. Give it the rights of this release, or remove the field";
        return snapshot.jobs()
                .map(jobs -> step.apply(new RestoreJobs(
                        new JobSync(snapshot, jobs), spec.model().orElseThrow(), asked.get(), access)))
                .orElseGet(() -> refuse(RefusalReasons.RIGHTS, forbidden)
                        .and(StepResult.recheckIn(snapshot, Duration.ofSeconds(60)))
                        .with(otherwise));
    }

    static String prefix(Snapshot snapshot) {
        return snapshot.cluster().name() + "-restore";
    }

    static StepResult refuse(String reason, String message) {
        return StepResult.refuse(new Refusal("spec.restore", reason, message));
    }

    /** Has the next phase stored, and goes on once it is. */
    static StepResult enter(Snapshot snapshot, RestoreStatus next) {
        return StepResult.of(new Effect.Restoring(next))
                .and(
                        StepResult.waitFor(StatusReasons.RESTORING, "Restoring from a backup"),
                        StepResult.recheckSoon(snapshot));
    }

    Snapshot snapshot() {
        return sync.snapshot();
    }

    JobSync.Run run(ObjectNode job) {
        return sync.run(job, "the cluster is being restored");
    }

    StepResult run(BrokerTask task) {
        StepResult failed = StepResult.from(
                task.failure(snapshot()), failure -> StepResult.waitFor(StatusReasons.RESTORING, failure.cause()));
        return StepResult.run(task).and(failed);
    }

    /** What the run asks for, and unless it has succeeded, what the cluster waits for or why it cannot go on. */
    StepResult explain(JobSync.Run run, String doing) {
        String retry = run.hasFailed()
                ? ". It is tried again every %d minutes, and when the field or its Secret changes"
                        .formatted(JobSync.RETRY.toMinutes())
                : "";
        StepResult status = run.failure()
                .map(access::explain)
                .map(failure -> refuse(failure.reason(), failure.message() + wayOut(failure) + retry))
                .orElseGet(() -> StepResult.waitFor(StatusReasons.RESTORING, doing));
        return run.result().and(status.onlyIf(!run.hasSucceeded()));
    }

    private static String wayOut(JobFailure failure) {
        return switch (failure.reason()) {
            case "VolumeHasData" -> ". " + RestoreClaims.WAY_OUT;
            case "ImportFailed" -> ". The cluster needs the plugins of the one that was backed up";
            case "BackupNotFound", "NoRepository" -> ". To start empty, remove the field";
            default -> "";
        };
    }

    /** Chooses the backup, and reports its manifest. */
    ObjectNode fetch() {
        return choosing("", restore.backup())
                .inputs(restore, access.image(), access.address(), PodTemplates.hash(model))
                .shell(ResumeJob.CONTAINER)
                .build();
    }

    ObjectNode trial(String id) {
        return choosing("-trial", id)
                .inputs(id, restore, access.image(), PodTemplates.hash(model), model.plugins())
                .variable("PLUGINS", String.join(" ", model.plugins()))
                .brokerTools("trial", model.names().cookie())
                .build();
    }

    ObjectNode importing(String id) {
        return choosing("-import", id)
                .inputs(id, restore.repository(), access.image(), PodTemplates.hash(model), model.plugins())
                .variable("NODE", model.names().node(0))
                .brokerTools("import", model.names().cookie())
                .build();
    }

    /** Makes sure that one node's claims, which are given by their templates' names, are empty. */
    ObjectNode probe(int ordinal, Map<String, KubeObject> claims) {
        return probing(ordinal, claims, "").build();
    }

    /** Probes one node's claims, pauses, and then restores them. */
    ObjectNode fill(int ordinal, Map<String, KubeObject> claims, String id) {
        return probing(ordinal, claims, id)
                .shell(ResumeJob.CONTAINER)
                .variable("ID", id)
                .variable("PART", Manifest.part(ordinal))
                .restic("fill", access)
                .build();
    }

    private JobBuilder probing(int ordinal, Map<String, KubeObject> claims, String id) {
        List<String> uids =
                claims.values().stream().map(claim -> claim.meta().uid()).toList();
        JobBuilder job =
                job("-" + ordinal).inputs(id, restore.repository(), access.image(), uids, PodTemplates.hash(model));
        claims.forEach((template, claim) -> job.claim(claim.name(), "/volumes/" + template, false));

        return job.variable("OWNER", snapshot().cluster().meta().uid())
                .variable("POD", model.names().pod(ordinal))
                .spreadLike(PodTemplates.labels(model))
                .shell("probe");
    }

    private JobBuilder choosing(String suffix, String backup) {
        return job(suffix)
                .variable("BACKUP", backup)
                .variable("CONTENTS", Objects.toString(restore.contents(), ""))
                .variable(
                        "CLUSTER",
                        model.names().namespace() + "/" + model.names().cluster())
                .restic("choose", access);
    }

    private JobBuilder job(String suffix) {
        return new JobBuilder(
                snapshot().cluster(), prefix(snapshot()) + suffix, BrokerTemplate.of(PodTemplates.of(model)));
    }
}
