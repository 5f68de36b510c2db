package dev.warrener.cluster.plan;

import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.children.ChildrenStep;
import dev.warrener.cluster.children.StatefulSetStep;
import dev.warrener.cluster.credentials.RotationStep;
import dev.warrener.cluster.health.HealthStep;
import dev.warrener.cluster.health.PollStep;
import dev.warrener.cluster.health.ReadinessStep;
import dev.warrener.cluster.membership.BackfillStep;
import dev.warrener.cluster.membership.LeavingNode;
import dev.warrener.cluster.membership.RejoinStep;
import dev.warrener.cluster.membership.RepairStep;
import dev.warrener.cluster.membership.TooManyReplicas;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.MissingInput;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.postdeploy.PluginsStep;
import dev.warrener.cluster.postdeploy.PostDeployStep;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.rollout.RolloutState;
import dev.warrener.cluster.rollout.RolloutStep;
import dev.warrener.cluster.status.StatusBuilder;
import dev.warrener.cluster.step.Operation;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.storage.StatefulSetReplacement;
import dev.warrener.cluster.storage.VolumeClaimsStep;
import dev.warrener.cluster.storage.VolumeExpansionStep;
import dev.warrener.cluster.task.ManagementAccess;
import dev.warrener.cluster.teardown.TeardownStep;
import dev.warrener.cluster.template.TemplateChoice;
import dev.warrener.cluster.template.TemplateStep;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.SpecChecks;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.cluster.validate.Validation;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import java.time.Duration;
import java.util.Optional;

/**
 * Decides what to do about one cluster, as a pure function of a snapshot. The steps run in the order in which they stand
 * here, and the first that has something to write is the only one that writes. The cluster is then planned again.
 */
public record Planner(Snapshot snapshot, ClusterSettings settings) {
    private static final Duration RECHECK_INCOMPLETE_CACHE = Duration.ofSeconds(15);

    public static Plan plan(Snapshot snapshot, ClusterSettings settings) {
        try {
            return new Planner(snapshot, settings).planCluster();
        } catch (Lookup.Needed needed) {
            return Plan.needing(needed.lookups());
        }
    }

    /** Changes nothing but the status. No event says that a namespace's caches are complete again, so it rechecks. */
    public static Plan withheld(Snapshot snapshot, MissingInput missing) {
        StepResult recheck = StepResult.recheckAt(snapshot.now().plus(RECHECK_INCOMPLETE_CACHE))
                .onlyIf(!missing.podsAreKnown());
        return Plan.of(snapshot, recheck, new StatusBuilder(snapshot).withheld(missing));
    }

    private Plan planCluster() {
        Meta meta = snapshot.cluster().meta();
        if (meta.deleting()) {
            return withoutStatus(TeardownStep.ofDeletedCluster(snapshot, settings));
        }
        Optional<Refusal> badName = SpecChecks.name(snapshot.cluster().name());
        if (badName.isPresent()) {
            return withStatus(
                    StepResult.refuse(badName.get()), Optional.empty(), Optional.empty(), RolloutState.UNKNOWN);
        }
        Optional<Pods> pods =
                snapshot.child(snapshot.names().statefulSet()).map(statefulSet -> Pods.of(snapshot, statefulSet));
        if (meta.label(Annotations.PAUSE).equals(Optional.of("true"))) {
            return Plan.of(snapshot, StepResult.NONE, new StatusBuilder(snapshot).paused(pods));
        }
        return planChildren(pods);
    }

    /** First the spec is validated and stored, and then every child but the StatefulSet is written. */
    private Plan planChildren(Optional<Pods> pods) {
        Optional<KubeObject> live = pods.map(Pods::statefulSet);
        Optional<StatefulSetReplacement> replacement = StatefulSetReplacement.storedOn(snapshot.cluster(), settings);
        StepResult result = replacement
                .map(stored -> new VolumeExpansionStep(snapshot, settings).resume(stored, live))
                .orElse(StepResult.NONE);
        if (result.hasWrites()) {
            return withoutStatus(result);
        }

        Optional<KubeObject> statefulSet =
                live.or(() -> replacement.map(stored -> KubeObject.of(Kind.STATEFUL_SET, stored.successor())));
        ValidatedSpec spec = Validation.decide(snapshot, settings, statefulSet);
        result = result.and(AcceptSpecStep.plan(snapshot, spec, statefulSet.isPresent()));
        if (result.hasWrites()) {
            return withoutStatus(result);
        }
        if (spec.model().isEmpty()) {
            return withStatus(result, Optional.empty(), pods, RolloutState.UNKNOWN);
        }

        ClusterModel model = spec.model().get();
        TemplateChoice template = TemplateChoice.of(snapshot, spec, settings, statefulSet);
        StepResult.With<Boolean> children =
                new ChildrenStep(snapshot, model).plan(template, spec.canRunPods() || live.isPresent());
        result = result.and(
                children.result(),
                TemplateStep.plan(snapshot, template, statefulSet),
                VolumeClaimsStep.plan(snapshot, model));
        if (result.hasWrites()) {
            return withoutStatus(result);
        }
        StatefulSetStep step = new StatefulSetStep(snapshot, settings, template, spec.canRunPods(), children.value());
        if (pods.isEmpty()) {
            return withStatus(
                    result.and(step.create(replacement.isPresent())), spec.model(), pods, RolloutState.UNKNOWN);
        }
        if (TooManyReplicas.isCaseOf(pods.get())) {
            return withStatus(result.and(step.limitReplicas(pods.get())), spec.model(), pods, RolloutState.IDLE);
        }
        RunningCluster cluster = RunningCluster.of(
                snapshot,
                model,
                pods.get(),
                LeavingNode.isOf(snapshot.cluster(), pods.get().wanted()));
        StepResult.With<StatefulSetStep.Progress> updated = step.update(cluster);
        return planBrokers(result.and(updated.result()), cluster, spec, updated.value());
    }

    /** Then come the brokers. A change of membership goes before a restart, and never runs at the same time as one. */
    private Plan planBrokers(
            StepResult earlier, RunningCluster cluster, ValidatedSpec spec, StatefulSetStep.Progress statefulSet) {
        ManagementAccess access = ManagementAccess.of(snapshot, cluster.model());
        StepResult.With<Boolean> rotation = RotationStep.plan(cluster, access.credentials());
        StepResult.With<Boolean> rejoin = RejoinStep.plan(cluster);
        StepResult health = cluster.statuses()
                .map(statuses -> new HealthStep(cluster, statuses).plan(rejoin, rotation.value()))
                .orElse(StepResult.NONE);

        Operation operation =
                statefulSet.isScaling() ? Operation.SCALING : rejoin.value() ? Operation.NONE : Operation.REJOIN;
        StepResult.With<Boolean> backfill =
                BackfillStep.plan(cluster, operation, rejoin.value() && cluster.hasHeardAllReady());
        if (operation == Operation.NONE && backfill.value()) {
            operation = Operation.BACKFILL;
        }
        StepResult.With<RolloutState> rollout = statefulSet.isInPlace()
                ? new RolloutStep(cluster, spec, operation, statefulSet.restartIsInherited()).plan()
                : StepResult.NONE.with(RolloutState.UNKNOWN);

        StepResult result = earlier.and(
                rotation.result(),
                health,
                rejoin.result(),
                backfill.result(),
                RepairStep.plan(cluster, operation, rejoin.result()),
                rollout.result(),
                HealthStep.warnOfTooFewMembers(cluster),
                TeardownStep.ofStoppingPods(cluster));
        result = result.and(
                ReadinessStep.plan(cluster, !result.waits().isEmpty()),
                PluginsStep.plan(cluster, spec, statefulSet.restartIsInherited()),
                new PostDeployStep(cluster, access).plan(spec, operation));
        StepResult.With<PollStep.Polling> polling = new PollStep(cluster, result, access, settings).plan();

        Optional<ClusterStatus> status = polling.value().delaysStatus()
                ? Optional.empty()
                : new StatusBuilder(snapshot)
                        .active(
                                result,
                                spec.model(),
                                Optional.of(cluster.pods()),
                                rollout.value().isUnderWay());
        return Plan.of(snapshot, result.and(polling.result()), status, rollout.value(), polling.value());
    }

    private Plan withStatus(
            StepResult result, Optional<ClusterModel> model, Optional<Pods> pods, RolloutState rollout) {
        return Plan.of(
                snapshot,
                result,
                new StatusBuilder(snapshot).active(result, model, pods, false),
                rollout,
                PollStep.Polling.NONE);
    }

    private Plan withoutStatus(StepResult result) {
        return Plan.of(snapshot, result, Optional.empty());
    }
}
