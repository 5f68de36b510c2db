package dev.warrener.cluster.plan;

import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.children.ChildrenStep;
import dev.warrener.cluster.children.ExposureStep;
import dev.warrener.cluster.children.StatefulSetStep;
import dev.warrener.cluster.children.StatefulSetStep.Progress;
import dev.warrener.cluster.credentials.RotationStep;
import dev.warrener.cluster.health.HealthStep;
import dev.warrener.cluster.health.PollStep;
import dev.warrener.cluster.health.PollStep.Polling;
import dev.warrener.cluster.health.ReadinessStep;
import dev.warrener.cluster.hold.BackupHoldStep;
import dev.warrener.cluster.membership.BackfillStep;
import dev.warrener.cluster.membership.LeavingNode;
import dev.warrener.cluster.membership.RejoinStep;
import dev.warrener.cluster.membership.RepairStep;
import dev.warrener.cluster.membership.SplitBrain;
import dev.warrener.cluster.membership.VhostGuardStep;
import dev.warrener.cluster.move.CopyStep;
import dev.warrener.cluster.move.NextNodeStep;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.MissingInput;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.postdeploy.PluginsStep;
import dev.warrener.cluster.postdeploy.PostDeployStep;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.restore.RestoreGate;
import dev.warrener.cluster.restore.RestoreStep;
import dev.warrener.cluster.rollout.RolloutState;
import dev.warrener.cluster.rollout.RolloutStep;
import dev.warrener.cluster.status.StatusBuilder;
import dev.warrener.cluster.step.Operation;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.step.StepResult.With;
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
import dev.warrener.kube.Meta;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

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
        StepResult recheck =
                StepResult.recheckIn(snapshot, RECHECK_INCOMPLETE_CACHE).onlyIf(!missing.podsAreKnown());
        return Plan.of(snapshot, recheck, new StatusBuilder(snapshot).withheld(missing));
    }

    private Plan planCluster() {
        Meta meta = snapshot.cluster().meta();
        if (meta.deleting()) {
            StepResult teardown = TeardownStep.ofDeletedCluster(snapshot, settings);
            Optional<Pods> pods = Pods.cached(snapshot);
            return teardown.waits().isEmpty() ? withoutStatus(teardown) : withStatus(teardown, Optional.empty(), pods);
        }
        Optional<Refusal> badName = SpecChecks.name(snapshot.cluster().name());
        if (badName.isPresent()) {
            return withStatus(StepResult.refuse(badName.get()), Optional.empty(), Optional.empty());
        }
        Optional<StatefulSetView> live = snapshot.findStatefulSet().filter(found -> snapshot.mayWrite(found.object()));
        Optional<Pods> pods = live.map(statefulSet -> Pods.of(snapshot, statefulSet));
        if (meta.label(Annotations.PAUSE).equals(Optional.of("true"))) {
            return Plan.of(snapshot, new CopyStep(snapshot).beforePause(), new StatusBuilder(snapshot).paused(pods));
        }
        return planChildren(live, pods);
    }

    /** First the spec is validated and stored. Then the other children are written, and the StatefulSet last. */
    private Plan planChildren(Optional<StatefulSetView> live, Optional<Pods> pods) {
        Optional<StatefulSetReplacement> replacement = StatefulSetReplacement.storedOn(snapshot.cluster(), settings);
        VolumeExpansionStep expansion = new VolumeExpansionStep(snapshot, settings);
        StepResult result = StepResult.from(replacement, stored -> expansion.resume(stored, live));
        if (result.hasWrites()) {
            return withoutStatus(result);
        }

        Optional<StatefulSetView> statefulSet = live.or(() -> replacement.map(StatefulSetReplacement::view));
        ValidatedSpec spec = Validation.decide(snapshot, settings, statefulSet);
        RestoreStep restore = new RestoreStep(snapshot, settings, spec, statefulSet.isPresent());
        With<RestoreGate> gate = restore.plan();
        if (gate.value() == RestoreGate.CLOSED) {
            return withStatus(result.and(gate.result()), Optional.empty(), pods);
        }
        boolean servesClients = gate.value() == RestoreGate.OPEN;
        result = result.and(gate.result(), AcceptSpecStep.plan(snapshot, spec, statefulSet.isPresent(), servesClients));
        if (result.hasWrites()) {
            return withoutStatus(result);
        }
        if (spec.model().isEmpty()) {
            return withStatus(result, Optional.empty(), pods);
        }

        ClusterModel model = spec.model().get();
        TemplateChoice template = TemplateChoice.of(snapshot, spec, settings, statefulSet);
        With<Boolean> children =
                new ChildrenStep(snapshot, model, servesClients).plan(template, pods, spec.canRunPods());
        result = result.and(ExposureStep.plan(snapshot, model, settings, servesClients), children.result());
        result = result.and(
                ExposureStep.removeInternalService(snapshot, model),
                TemplateStep.plan(snapshot, template, statefulSet));
        result = result.and(VolumeClaimsStep.plan(snapshot, model));
        if (result.hasWrites()) {
            return withoutStatus(result);
        }

        // While brokers are stopped for a backup or a move, or wait for a restore, nothing else happens to them.
        Optional<StepResult> backup = BackupHoldStep.whileHeld(snapshot);
        With<Boolean> copy = new CopyStep(snapshot).plan(model, live);
        if (backup.isPresent() || copy.value() || gate.value() == RestoreGate.NO_BROKERS) {
            return withStatus(result.and(backup.orElse(StepResult.NONE), copy.result()), spec.model(), pods);
        }

        StatefulSetStep step = new StatefulSetStep(snapshot, settings, template, spec.canRunPods(), children.value());
        if (pods.isEmpty()) {
            return withStatus(result.and(step.create(replacement.isPresent())), spec.model(), pods);
        }
        if (pods.get().wanted() > ClusterSpec.MAX_REPLICAS) {
            result = result.and(step.limitReplicas(pods.get()));
            return withStatus(result, spec.model(), pods).with(RolloutState.IDLE, Polling.NONE);
        }
        boolean nodeHasLeft = LeavingNode.isOf(snapshot.cluster(), pods.get().wanted());
        RunningCluster cluster = RunningCluster.of(snapshot, model, pods.get(), nodeHasLeft);
        With<Progress> updated = step.update(cluster); // This also scales, through ScalingStep.
        return planBrokers(
                result.and(updated.result()),
                cluster,
                spec,
                updated.value(),
                isFormed -> restore.afterStart(gate.value(), isFormed));
    }

    /** Then come the brokers. A change of membership goes before the restart of a broker that runs. */
    private Plan planBrokers(
            StepResult earlier,
            RunningCluster cluster,
            ValidatedSpec spec,
            Progress statefulSet,
            Function<Boolean, StepResult> restore) {
        ManagementAccess access = ManagementAccess.of(snapshot, cluster.model());
        With<Boolean> rotation = RotationStep.plan(cluster, access.credentials());

        Optional<SplitBrain> nodes = cluster.statuses().map(statuses -> new SplitBrain(cluster, statuses));
        boolean allJoined = nodes.map(SplitBrain::allJoined).orElse(true);
        StepResult rejoin = StepResult.from(nodes, found -> RejoinStep.plan(cluster, found));
        StepResult health = StepResult.from(
                nodes, found -> new HealthStep(cluster, found.statuses()).plan(found, rejoin, rotation.value()));

        Operation first = statefulSet.isScaling() ? Operation.SCALING : allJoined ? Operation.NONE : Operation.REJOIN;
        With<Boolean> backfill = BackfillStep.plan(cluster, first, allJoined && cluster.hasHeardAllReady());
        Operation operation = first == Operation.NONE && backfill.value() ? Operation.BACKFILL : first;
        With<RolloutState> rollout = statefulSet.isInPlace()
                ? new RolloutStep(cluster, spec, operation, statefulSet.restartIsInherited()).plan()
                : StepResult.NONE.with(RolloutState.UNKNOWN);

        StepResult result = earlier.and(
                        rotation.result(), health, rejoin, VhostGuardStep.plan(cluster), backfill.result())
                .and(RepairStep.plan(cluster, operation, rejoin), rollout.result())
                .and(HealthStep.warnOfTooFewMembers(cluster), TeardownStep.ofStoppingPods(cluster));
        With<Optional<RolloutState.Slot>> move = new NextNodeStep(cluster).plan(result);
        result = result.and(move.result(), restore.apply(cluster.isWhole() && allJoined));
        result = result.and(
                ReadinessStep.plan(cluster, !result.waits().isEmpty()),
                PluginsStep.plan(cluster, spec, statefulSet.restartIsInherited()),
                new PostDeployStep(cluster, access).plan(spec, operation));

        result = result.and(BackupHoldStep.grant(cluster, result));
        With<Polling> polling = new PollStep(cluster, result, access, settings).plan();
        boolean isRestarting = rollout.value().isUnderWay();
        Optional<ClusterStatus> status = polling.value().delaysStatus()
                ? Optional.empty()
                : new StatusBuilder(snapshot).active(result, spec.model(), Optional.of(cluster.pods()), isRestarting);
        return Plan.of(snapshot, result.and(polling.result()), status)
                .with(move.value().map(rollout.value()::with).orElse(rollout.value()), polling.value());
    }

    private Plan withStatus(StepResult result, Optional<ClusterModel> model, Optional<Pods> pods) {
        return Plan.of(snapshot, result, new StatusBuilder(snapshot).active(result, model, pods, false));
    }

    private Plan withoutStatus(StepResult result) {
        return Plan.of(snapshot, result, Optional.empty());
    }
}
