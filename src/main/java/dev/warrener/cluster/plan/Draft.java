package dev.warrener.cluster.plan;

import dev.warrener.api.Condition;
import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.health.HealthPoll;
import dev.warrener.cluster.observe.Inquiry;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.rollout.RolloutSlot;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.Rejections;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.Json;
import dev.warrener.kube.Ref;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A plan while it is being made. Each part of the planner adds what it finds. */
public final class Draft {
    /** The state of the brokers, and what makes it so. */
    public record Diagnosis(Condition.Status healthy, List<StatusReason> findings) {}

    public final List<Refusal> refusals = new ArrayList<>();
    /** The fields that admission keeps at their last good values, whether refused or still being checked. */
    public final List<Refusal> heldFields = new ArrayList<>();

    public final List<StatusReason> warnings = new ArrayList<>();

    /** What the cluster is waiting for, the most telling first. */
    public final List<StatusReason> waits = new ArrayList<>();

    public final List<BrokerTask> tasks = new ArrayList<>();
    public final List<Ref> unchanged = new ArrayList<>();
    public final Set<String> ownKeys = new HashSet<>();
    public final Set<Ref> contested = new HashSet<>();

    public Optional<StatusReason> pendingRestart = Optional.empty();
    public Optional<ClusterGauges.Backlog> backlog = Optional.empty();
    /** The change that waits for the next restart, if a template is kept. */
    public Optional<StatusReason> deferred = Optional.empty();

    /** Whether any pods that are outdated were so at the takeover already. */
    public boolean restartIsInherited;

    public RolloutSlot turn = RolloutSlot.KEPT;
    public Optional<HealthPoll> poll = Optional.empty();
    public boolean awaitsOnlyReadiness;

    /** Empty while the last survey is out of date; the status then keeps what it says. */
    public Optional<Diagnosis> health = Optional.empty();

    private final ObjectNode notes = Json.object();
    private final Set<String> reasonsForNotes = new LinkedHashSet<>();
    private final Inquiry inquiry;
    private List<Action> actions = List.of();
    private Optional<Instant> lookAgainAt = Optional.empty();

    public Draft(Inquiry inquiry) {
        this.inquiry = inquiry;
    }

    public Inquiry inquiry() {
        return inquiry;
    }

    public Snapshot snapshot() {
        return inquiry.snapshot();
    }

    /** Only the first step that is offered is taken. Later ones come up again when it has been, and can rely on it. */
    public void step(List<? extends Action> step) {
        if (actions.isEmpty()) {
            actions = List.copyOf(step);
        }
    }

    public void step(Action action) {
        step(List.of(action));
    }

    /** Sets or removes an annotation on the cluster. All notes go in one write, when there is no other step. */
    public void note(String key, @Nullable String value, String reason) {
        if (!snapshot().cluster().meta().annotation(key).equals(Optional.ofNullable(value))) {
            notes.put(key, value);
            reasonsForNotes.add(reason);
        }
    }

    /** A field that is held only until the brokers have answered needs nobody, so it is a wait and no refusal. */
    void hold(Refusal field) {
        heldFields.add(field);
        if (RefusalReasons.WHILE_CHECKING.contains(field.reason())) {
            waits.add(new StatusReason(field.reason(), field.message()));
        } else {
            refusals.add(field);
        }
    }

    public boolean hasStep() {
        return !actions.isEmpty();
    }

    /** The action for a write, unless the server is known to reject it: that becomes a refusal. */
    public Optional<Action> propose(Proposal proposal, String reason, boolean repair) {
        Optional<Refusal> rejection = Rejections.of(proposal, snapshot().memory());
        rejection.ifPresent(refusals::add);
        return rejection.isPresent() ? Optional.empty() : Optional.of(new Action.Propose(proposal, reason, repair));
    }

    /** Whether that time has come. If not, the cluster is looked at again when it does. */
    public boolean reached(Instant time) {
        if (!time.isAfter(snapshot().now())) {
            return true;
        }
        if (lookAgainAt.filter(earlier -> earlier.isBefore(time)).isEmpty()) {
            lookAgainAt = Optional.of(time);
        }
        return false;
    }

    Plan finish(Optional<ClusterStatus> status) {
        snapshot()
                .memory()
                .dryRuns()
                .rejectionsExpireAt()
                .filter(expiry -> !refusals.isEmpty() && reached(expiry))
                // They have expired during this pass, and it takes another to ask again.
                .ifPresent(expiry -> reached(snapshot().now().plusSeconds(1)));
        if (!notes.isEmpty()) {
            step(new Action.PatchMetadata(
                    snapshot().cluster(),
                    Json.object().set("annotations", notes),
                    String.join(" and ", reasonsForNotes)));
        }
        List<Lookup> lookups = inquiry.openQuestions();
        return new Plan(
                lookups,
                lookups.isEmpty() ? actions : List.of(),
                tasks,
                poll,
                status,
                lookAgainAt,
                awaitsOnlyReadiness,
                unchanged,
                ownKeys,
                turn,
                ClusterGauges.of(this));
    }
}
