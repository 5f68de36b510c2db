package dev.warrener.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Condition;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.api.cluster.OperationStatus;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.status.Operations;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.validate.SpecChanges;
import dev.warrener.kube.Failures;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.Subject;
import dev.warrener.kube.client.ApiException;
import dev.warrener.limit.Excerpt;
import dev.warrener.limit.TooLargeException;
import dev.warrener.pipeline.Triggers;
import dev.warrener.runtime.Events;
import dev.warrener.runtime.Events.Notice;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what one reconcile changed and why, and records a few events. One that changed nothing is silent. */
final class ReconcileLog {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterController.class);

    private static final int LONGEST_TEXT = 1024;

    private final KubeObject cluster;
    private final Subject name;
    private final Triggers triggers;
    private final Events events;
    private final ClusterMetrics metrics;

    private final List<Action> done = new ArrayList<>();
    private final List<String> created = new ArrayList<>();
    private final List<String> updated = new ArrayList<>();
    private final List<Notice> notices = new ArrayList<>();

    ReconcileLog(KubeObject cluster, Triggers triggers, Events events, ClusterMetrics metrics) {
        this.cluster = cluster;
        this.name = new Subject(cluster.ref());
        this.triggers = triggers;
        this.events = events;
        this.metrics = metrics;
        LOG.debug("{}: reconciling for: {}", name, triggers);
    }

    void did(Action action) {
        String target = action.target().label();
        String verb = verb(action);
        if (done.isEmpty()) {
            LOG.info("{}: acting on: {}", name, triggers);
        }
        String reason = Excerpt.of(action.reason(), LONGEST_TEXT);
        LOG.info("{}: {} {} because {}", name, verb, target, reason);

        metrics.did(action);
        done.add(action);
        if (action instanceof Action.PatchMetadata patch && patch.target().equals(cluster.ref())) {
            SpecChanges.storedBy(patch.object(), patch.metadata()).ifPresent(updated::add);
        } else if (action instanceof Action.Propose propose && creates(propose.proposal())) {
            created.add(target);
        } else if (!(action instanceof Action.PatchMetadata || action instanceof Action.LabelPod)) {
            updated.add(verb + " " + target + " because " + reason);
        }
    }

    List<Action> done() {
        return done;
    }

    boolean wrote(Ref object) {
        return done.stream().map(Action::target).anyMatch(object::equals);
    }

    /** Whatever is new in the status is also an event. Comparing with the stored status keeps a restart quiet. */
    void reported(ClusterStatus before, ClusterStatus after) {
        reportOperations(before.operations(), after.operations());
        for (Condition condition : after.conditions()) {
            String reason = requireNonNullElse(condition.reason(), "");
            String message = Excerpt.of(requireNonNullElse(condition.message(), ""), LONGEST_TEXT);
            boolean known = before.conditions().stream()
                    .anyMatch(earlier -> earlier.type().equals(condition.type())
                            && Objects.equals(earlier.reason(), condition.reason())
                            && Objects.equals(earlier.message(), condition.message()));
            if (known) {
                continue;
            }
            if (ConditionType.Ready.is(condition)) {
                LOG.info("{}: Ready={} ({}) {}", name, condition.status(), reason, message);
            } else if (ConditionType.ReconcileSuccess.is(condition) && condition.status() == Condition.Status.False) {
                notices.add(Notice.warning(reason, message));
            } else if (ConditionType.NoWarnings.is(condition) && condition.status() == Condition.Status.False) {
                notices.add(Notice.warning(
                        reason.equals("reconciliation paused") ? "PausedReconciliation" : reason, message));
            } else if (ConditionType.AllReplicasReady.is(condition) && reason.equals(StatusReasons.SCALED_TO_ZERO)) {
                notices.add(Notice.normal("ScaleDownToZero", "All nodes are stopped; their claims are kept"));
            }
        }
    }

    private void reportOperations(List<OperationStatus> before, List<OperationStatus> after) {
        for (OperationStatus operation : after) {
            if (!before.contains(operation)) {
                Notice notice = Operations.isUnderWay(operation)
                        ? Notice.normal(operation.type() + "Started", operation.message())
                        : Notice.normal(
                                operation.type() + "Ended",
                                "It began at " + operation.startedAt() + ": " + operation.message());
                LOG.info("{}: {}: {}", name, notice.reason(), notice.message());
                notices.add(notice);
            }
        }
    }

    void conflicted(ApiException conflict) {
        LOG.debug("{}: will reconcile again after a conflict: {}", name, conflict.getMessage());
    }

    void statusNotWritten(Throwable error) {
        LOG.debug("{}: the failure could not be put into the status: {}", name, Failures.cause(error));
    }

    void failed(Throwable error, boolean isNew) {
        if (!isNew) {
            LOG.debug("{}: failed again", name, error);
        } else if (error instanceof ApiException || error instanceof TooLargeException) {
            LOG.warn("{}: will retry: {}", name, error.getMessage());
        } else {
            LOG.error("{}: will retry after an internal error", name, error);
        }
    }

    Completable close() {
        if (!updated.isEmpty()) {
            notices.add(0, Notice.normal("SuccessfulUpdate", Excerpt.of(String.join("; ", updated), LONGEST_TEXT)));
        }
        Notice creation = Notice.normal("SuccessfulCreate", "created " + String.join(", ", created));
        return (created.isEmpty() ? Completable.complete() : events.recordUnlessFlooding(cluster, creation))
                .andThen(Flowable.fromIterable(notices).concatMapCompletable(notice -> events.record(cluster, notice)));
    }

    private static String verb(Action action) {
        if (action instanceof Action.Propose propose) {
            return creates(propose.proposal()) ? "created" : propose.repair() ? "repaired" : "updated";
        }
        if (action instanceof Action.Restart) {
            return "restarted";
        }
        return action instanceof Action.Delete ? "deleted" : "marked";
    }

    private static boolean creates(Proposal proposal) {
        return proposal instanceof Proposal.Create
                || (proposal instanceof Proposal.Apply apply && apply.live().isEmpty());
    }
}
