package dev.warrener.cluster.plan;

import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.children.ChildrenStep;
import dev.warrener.cluster.credentials.ManagementLogin;
import dev.warrener.cluster.credentials.RotationStep;
import dev.warrener.cluster.health.HealthStep;
import dev.warrener.cluster.health.ReadinessStep;
import dev.warrener.cluster.membership.PendingBackfill;
import dev.warrener.cluster.membership.RepairStep;
import dev.warrener.cluster.membership.ScalingStep;
import dev.warrener.cluster.membership.TooManyReplicas;
import dev.warrener.cluster.membership.UsedClaims;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.Inquiry;
import dev.warrener.cluster.observe.MissingInput;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.postdeploy.PostDeployStep;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.rollout.RolloutStep;
import dev.warrener.cluster.status.StatusBuilder;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.storage.StatefulSetReplacement;
import dev.warrener.cluster.storage.VolumeClaimsStep;
import dev.warrener.cluster.storage.VolumeExpansionStep;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.teardown.TeardownStep;
import dev.warrener.cluster.template.DeferredChanges;
import dev.warrener.cluster.template.SpecWarnings;
import dev.warrener.cluster.template.TemplateChoice;
import dev.warrener.cluster.template.UpstreamDifferences;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.Takeover;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.cluster.validate.Validation;
import dev.warrener.kube.Desired;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** Decides what to do about one cluster. The order of the calls in {@link #converge} is the order of the writes. */
public final class Planner {
    private static final Pattern USABLE_NAME = Pattern.compile("[a-z][a-z0-9-]{0," + (Names.LONGEST - 1) + "}");
    private static final Duration WHILE_INCOMPLETE = Duration.ofSeconds(15);

    /** How far a StatefulSet is from the blueprint. */
    private record Progress(boolean scaling, boolean upToDate) {
        static final Progress NONE = new Progress(false, false);
    }

    private Planner() {}

    public static Plan plan(Snapshot snapshot, ClusterSettings settings) {
        Draft draft = new Draft(new Inquiry(snapshot));
        Meta meta = snapshot.cluster().meta();
        if (meta.deleting()) {
            TeardownStep.plan(draft, settings);
            return draft.finish(Optional.empty());
        }
        StatusBuilder report = new StatusBuilder(draft);
        if (!USABLE_NAME.matcher(snapshot.cluster().name()).matches()) {
            draft.refusals.add(new Refusal(
                    "metadata.name",
                    RefusalReasons.INVALID_NAME,
                    ("the children's names are made from this one, so it may have at most %d characters, must start with a"
                                    + " letter and may hold no dots. Create the cluster under another name")
                            .formatted(Names.LONGEST)));
            return draft.finish(report.active(Optional.empty(), Optional.empty()));
        }
        Optional<KubeObject> statefulSet =
                draft.inquiry().child(snapshot.names().statefulSet());
        if (meta.label(Annotations.PAUSE).filter("true"::equals).isPresent()) {
            return draft.finish(report.paused(statefulSet));
        }
        return converge(draft, settings, statefulSet, report);
    }

    /** Changes nothing but the status. No event says that a namespace is complete again, so it looks again by itself. */
    public static Plan withheld(Snapshot snapshot, MissingInput missing) {
        Draft draft = new Draft(new Inquiry(snapshot));
        if (!missing.podsAreKnown()) {
            draft.reached(snapshot.now().plus(WHILE_INCOMPLETE));
        }
        return draft.finish(new StatusBuilder(draft).withheld(missing));
    }

    /** The status to store when a pass could not be finished; empty if it says so already. */
    public static Optional<ClusterStatus> failed(Snapshot snapshot, String cause) {
        return new StatusBuilder(new Draft(new Inquiry(snapshot))).failed(cause);
    }

    private static Plan converge(Draft draft, ClusterSettings settings, Optional<KubeObject> statefulSet, StatusBuilder report) {
        Optional<StatefulSetReplacement> replacement =
                StatefulSetReplacement.storedOn(draft.snapshot().cluster(), settings);
        replacement.ifPresent(underWay -> VolumeExpansionStep.resume(draft, underWay, statefulSet));

        Optional<KubeObject> existing =
                statefulSet.or(() -> replacement.map(stored -> KubeObject.of(Kind.STATEFUL_SET, stored.successor())));
        ValidatedSpec validated = Validation.decide(draft.inquiry(), settings, existing);
        validated.refusals().forEach(draft::hold);
        validated.model().ifPresent(model -> new ChildrenStep(draft, model).claimNodePorts());
        AcceptSpecStep.beforeAnyChange(draft, validated, existing.isPresent());
        if (validated.model().isEmpty()) {
            return draft.finish(report.active(Optional.empty(), statefulSet));
        }

        ClusterModel model = validated.model().get();
        ChildrenStep children = new ChildrenStep(draft, model);
        TemplateChoice template = TemplateChoice.of(draft, validated, settings, existing);
        draft.deferred = template.kept().map(kept -> DeferredChanges.of(draft, model, kept));
        boolean podsCanStart =
                children.planSupporting(template, validated.canRunPods() || statefulSet.isPresent()) && validated.canRunPods();
        SpecWarnings.about(draft, model);
        UpstreamDifferences.closedPorts(model, template.kept()).ifPresent(draft.warnings::add);
        // The kept template lacks the labels that another writer owns, so the StatefulSet's own is read.
        existing.filter(unused -> template.kept().isPresent())
                .flatMap(live -> UpstreamDifferences.unseenPods(live.tree().at("/spec/template")))
                .ifPresent(draft.refusals::add);
        VolumeClaimsStep.plan(draft, model);
        if (statefulSet.isEmpty()) {
            if (podsCanStart && replacement.isEmpty()) {
                int replicas = ScalingStep.initial(draft.snapshot(), model);
                UsedClaims.use(draft, replicas);
                children.planStatefulSet(template.statefulSet(Optional.empty(), replicas));
            }
            draft.waits.add(new StatusReason("MissingStatefulSet", "The StatefulSet does not exist yet"));
            return draft.finish(report.active(validated.model(), statefulSet));
        }

        Pods pods = Pods.of(draft.snapshot(), statefulSet.get());
        if (TooManyReplicas.isCaseOf(pods)) {
            int replicas = TooManyReplicas.plan(draft, model, pods);
            if (podsCanStart) {
                children.planStatefulSet(template.statefulSet(statefulSet.map(KubeObject::tree), replicas));
            }
            return draft.finish(report.active(validated.model(), statefulSet));
        }
        BrokerView census = new BrokerView(draft, pods);
        Progress progress = Progress.NONE;
        if (statefulSet.get().meta().deleting()) {
            draft.waits.add(new StatusReason("AwaitingDeletion", "The previous StatefulSet is still being deleted"));
        } else if (podsCanStart) {
            progress = update(draft, template, settings, pods, census);
        } else if (!validated.canRunPods() && Takeover.isDue(statefulSet.get())) {
            // It changes no pod, and without it the edit that mends the spec would count as part of the takeover.
            children.planStatefulSet(template.statefulSet(statefulSet.map(KubeObject::tree), pods.wanted()));
        }
        tend(draft, model, settings, pods, census, progress);
        Optional<ClusterStatus> status = report.active(validated.model(), statefulSet);
        return draft.finish(census.isImminent() || census.awaitsOthers() ? Optional.empty() : status);
    }

    private static Progress update(Draft draft, TemplateChoice template, ClusterSettings settings, Pods pods, BrokerView census) {
        ClusterModel model = template.model();
        VolumeExpansionStep.begin(draft, model, pods.statefulSet(), settings);
        ScalingStep.Decision size = new ScalingStep(draft, model, pods, census).plan();
        int replicas = size.replicas() > 0 || TeardownStep.allMayStop(draft, pods) ? size.replicas() : pods.wanted();
        Desired statefulSet =
                template.statefulSet(Optional.of(pods.statefulSet().tree()), replicas);
        boolean upToDate = new ChildrenStep(draft, model).planStatefulSet(statefulSet);
        draft.restartIsInherited = template.inherits(pods.revision());
        return new Progress(size.membershipChanging(), upToDate);
    }

    /** All that concerns the brokers themselves. Changes of membership go before restarts, and never at the same time. */
    private static void tend(
            Draft draft, ClusterModel model, ClusterSettings settings, Pods pods, BrokerView census, Progress progress) {
        boolean scaling = progress.scaling();
        BrokerTask.Access access = ManagementLogin.of(model, draft.inquiry());
        boolean rotating = RotationStep.plan(draft, pods, census, access.credentials());
        boolean allJoined = census.current()
                .map(statuses -> new HealthStep(draft, pods, census, statuses).assess(rotating))
                .orElse(true);
        boolean filling =
                PendingBackfill.plan(draft, model, pods, census, allJoined && census.hasHeardAllReady(), scaling);
        boolean membershipChanging = scaling || filling || !allJoined;
        census.current().ifPresent(statuses -> {
            RepairStep.unreadyNodes(draft, model, pods, census, statuses);
            if (!membershipChanging) {
                RepairStep.members(draft, pods, census, statuses);
            }
        });
        if (progress.upToDate()) {
            // Filling waits for every pod to be ready, which an outdated one may never be. Those are restarted first.
            new RolloutStep(draft, model, pods, census).plan(scaling || !allJoined || (filling && pods.allReady()));
        }
        census.current().ifPresent(statuses -> SpecWarnings.aboutQueues(draft, model, pods, statuses));
        TeardownStep.whenAllPodsGo(draft, pods);
        ReadinessStep.explainMissingSecret(draft, model, pods);
        ReadinessStep.explain(draft, pods, census);
        new PostDeployStep(draft, model, pods).plan(census, access, membershipChanging);
        if (!allJoined) {
            census.hurry();
        }
        if (draft.heldFields.stream().anyMatch(held -> RefusalReasons.OF_THE_UPGRADE_GATE.contains(held.reason()))) {
            census.askForUpgrade();
        }
        census.planSurvey(access, settings);
    }
}
