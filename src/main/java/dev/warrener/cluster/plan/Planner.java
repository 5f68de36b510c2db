package dev.warrener.cluster.plan;

import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.admit.Accepted;
import dev.warrener.cluster.admit.Admission;
import dev.warrener.cluster.admit.Admitted;
import dev.warrener.cluster.admit.Marks;
import dev.warrener.cluster.admit.Policy;
import dev.warrener.cluster.admit.Reasons;
import dev.warrener.cluster.observe.Inquiry;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.Blueprint;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Desired;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** Decides what to do about one cluster. The order of the calls in {@link #converge} is the order of the writes. */
public final class Planner {
    private static final Pattern USABLE_NAME = Pattern.compile("[a-z][a-z0-9-]{0," + (Names.LONGEST - 1) + "}");

    private Planner() {}

    public static Plan plan(Snapshot snapshot, Policy policy) {
        Draft draft = new Draft(new Inquiry(snapshot));
        Meta meta = snapshot.cluster().meta();
        if (meta.deleting()) {
            Teardown.plan(draft, policy);
            return draft.finish(Optional.empty());
        }
        Report report = new Report(draft);
        if (!USABLE_NAME.matcher(snapshot.cluster().name()).matches()) {
            draft.refusals.add(new Refusal(
                    "metadata.name",
                    Reasons.INVALID_NAME,
                    ("the children's names are made from this one, so it may have at most %d characters, must start with a"
                                    + " letter and may hold no dots. Create the cluster under another name")
                            .formatted(Names.LONGEST)));
            return draft.finish(report.active(Optional.empty(), Optional.empty()));
        }
        Optional<KubeObject> statefulSet =
                draft.inquiry().child(snapshot.names().statefulSet());
        if (meta.label(Marks.PAUSE).filter("true"::equals).isPresent()) {
            return draft.finish(report.paused(statefulSet));
        }
        if (statefulSet
                .filter(existing -> awaitsTakeover(snapshot.cluster(), existing))
                .isPresent()) {
            draft.refusals.add(new Refusal(
                    "metadata.annotations",
                    Reasons.NOT_ADOPTED,
                    ("another operator made this cluster, and adopting it takes one rolling restart. Stop that operator, then"
                                    + " set the annotation %s to \"true\"")
                            .formatted(Marks.APPROVE_TAKEOVER)));
            return draft.finish(report.active(Optional.empty(), statefulSet));
        }
        return converge(draft, policy, statefulSet, report);
    }

    /** The status to store when a pass could not be finished; empty if it says so already. */
    public static Optional<ClusterStatus> failed(Snapshot snapshot, String cause) {
        return new Report(new Draft(new Inquiry(snapshot))).failed(cause);
    }

    private static Plan converge(Draft draft, Policy policy, Optional<KubeObject> statefulSet, Report report) {
        Optional<Replacement> replacement =
                Replacement.storedOn(draft.snapshot().cluster(), policy);
        replacement.ifPresent(underWay -> Growth.resume(draft, underWay, statefulSet));

        Optional<ObjectNode> existing =
                statefulSet.map(KubeObject::tree).or(() -> replacement.map(Replacement::successor));
        Admitted admitted = Admission.decide(draft.inquiry(), policy, existing);
        draft.refusals.addAll(admitted.refusals());
        admitted.blueprint().ifPresent(blueprint -> new Children(draft, blueprint).claimNodePorts());
        Bookkeeping.beforeAnyChange(draft, admitted);
        if (admitted.blueprint().isEmpty()) {
            return draft.finish(report.active(Optional.empty(), statefulSet));
        }

        Blueprint blueprint = admitted.blueprint().get();
        Children children = new Children(draft, blueprint);
        boolean podsCanStart = children.planSupporting(admitted.sound() || statefulSet.isPresent()) && admitted.sound();
        boolean upToDate = false;
        if (podsCanStart) {
            statefulSet.ifPresent(running -> Growth.begin(draft, blueprint, running, replacement));
            upToDate = (statefulSet.isPresent() || replacement.isEmpty()) && children.planStatefulSet(existing);
        }
        Warnings.about(draft, blueprint);

        boolean surveyImminent = false;
        if (statefulSet.isPresent()) {
            Pods pods = Pods.of(draft.snapshot(), statefulSet.get());
            Rollout.plan(draft, blueprint, pods, upToDate);
            Readiness.explain(draft, pods);
            surveyImminent = new FollowUps(draft, blueprint, pods, policy).plan();
        } else {
            draft.waits.add(new Finding("MissingStatefulSet", "The StatefulSet does not exist yet"));
        }
        Optional<ClusterStatus> status = report.active(admitted.blueprint(), statefulSet);
        return draft.finish(surveyImminent ? Optional.empty() : status);
    }

    private static boolean awaitsTakeover(KubeObject cluster, KubeObject statefulSet) {
        return !Desired.isStamped(statefulSet)
                && cluster.meta().annotation(Accepted.ANNOTATION).isEmpty()
                && cluster.meta()
                        .annotation(Marks.APPROVE_TAKEOVER)
                        .filter("true"::equals)
                        .isEmpty();
    }
}
