package dev.warrener.cluster.step;

import static java.util.function.Predicate.not;

import dev.warrener.api.Condition;
import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a step returns: writes, broker tasks, reasons for the status, and times to look again.
 *
 * <p>Results are joined in order with {@link #and}, and only the first writes among them are made. The cluster is then
 * planned again. So a write that is listed later can rely on every earlier one having been stored.
 */
public record StepResult(List<Effect> effects) {
    public static final StepResult NONE = new StepResult(List.of());

    /** A result, and a value that later steps depend on. */
    public record With<T>(StepResult result, T value) {}

    public static StepResult of(Effect effect) {
        return new StepResult(List.of(effect));
    }

    public static StepResult all(Stream<StepResult> results) {
        return new StepResult(results.flatMap(result -> result.effects.stream()).toList());
    }

    /** The result for that value, or {@link #NONE} if there is no value. */
    public static <T> StepResult from(Optional<T> value, Function<T, StepResult> step) {
        return value.map(step).orElse(NONE);
    }

    /** Sets an annotation in a write of its own, which every later write waits for. A null value removes it. */
    public static StepResult writeAnnotation(KubeObject object, String key, @Nullable String value, String reason) {
        return write(Action.PatchMetadata.annotation(object, key, value, reason));
    }

    public static StepResult write(Action action) {
        return write(List.of(action));
    }

    public static StepResult write(List<? extends Action> actions) {
        return actions.isEmpty() ? NONE : of(new Effect.Writes(List.copyOf(actions)));
    }

    /** Makes the write, unless the API server is known to reject it. A rejection becomes a refusal. */
    public static StepResult propose(Snapshot snapshot, Action.Propose write) {
        return Rejections.of(write.proposal(), snapshot.memory())
                .map(StepResult::refuse)
                .orElseGet(() -> write(write));
    }

    /** Proposes a write that is no repair. */
    public static StepResult propose(Snapshot snapshot, Proposal proposal, String reason) {
        return propose(snapshot, new Action.Propose(proposal, reason, false));
    }

    /** For an annotation that nothing has to wait for. All of these go in one write, once no other write is left. */
    public static StepResult annotate(String key, @Nullable String value, String reason) {
        return of(new Effect.Annotate(key, value, reason));
    }

    public static StepResult run(BrokerTask task) {
        return of(new Effect.Run(task));
    }

    public static StepResult refuse(Refusal refusal) {
        return of(new Effect.Refuse(refusal));
    }

    public static StepResult waitFor(String reason, String message) {
        return waitFor(new StatusReason(reason, message));
    }

    public static StepResult waitFor(StatusReason reason) {
        return of(new Effect.Wait(reason, false));
    }

    /** A wait that needs a person. The message must name the way out. */
    public static StepResult stall(String reason, String message) {
        return waitFor(StatusReason.stall(reason, message));
    }

    /** A wait that explains the others. Of several causes, the last is shown first. */
    public static StepResult cause(StatusReason reason) {
        return of(new Effect.Wait(reason, true));
    }

    /** A cause that may end by itself, and needs a person once that time has come. */
    public static StepResult causeThatStallsAt(Instant time, Snapshot snapshot, String reason, String message) {
        return cause(new StatusReason(reason, message, snapshot.isPast(time))).and(recheckAt(time));
    }

    public static StepResult warn(String reason, String message) {
        return warn(new StatusReason(reason, message));
    }

    public static StepResult warn(StatusReason reason) {
        return of(new Effect.Warn(reason, false));
    }

    public static StepResult report(ConditionType type, Condition.Status status, StatusReason reason) {
        return of(new Effect.Report(type, status, List.of(reason)));
    }

    /** Has the cluster reconciled again at that time, unless the time is past. */
    public static StepResult recheckAt(Instant time) {
        return of(new Effect.Recheck(time));
    }

    public static StepResult recheckIn(Snapshot snapshot, Duration pause) {
        return recheckAt(snapshot.now().plus(pause));
    }

    /** For a step that waits for what no event announces, such as its own status having been stored. */
    public static StepResult recheckSoon(Snapshot snapshot) {
        return recheckAt(snapshot.now().plusMillis(200));
    }

    public static StepResult delete(KubeObject object, String reason) {
        return write(new Action.Delete(object, false, reason));
    }

    public StepResult and(StepResult... later) {
        return all(Stream.concat(Stream.of(this), Stream.of(later)));
    }

    public StepResult onlyIf(boolean applies) {
        return applies ? this : NONE;
    }

    /** This result once that time has come. Until then, a recheck at that time. */
    public StepResult notBefore(Instant time, Snapshot snapshot) {
        return snapshot.isPast(time) ? this : recheckAt(time);
    }

    /** The same result with all of its writes made together, for writes that do not depend on each other. */
    public StepResult inOneBatch() {
        List<Action> writes = each(Effect.Writes.class)
                .flatMap(batch -> batch.actions().stream())
                .toList();
        Stream<Effect> others = effects.stream().filter(not(Effect.Writes.class::isInstance));
        return write(writes).and(new StepResult(others.toList()));
    }

    public <T> With<T> with(T value) {
        return new With<>(this, value);
    }

    /** The writes that are to be made now. */
    public List<Action> writes() {
        return each(Effect.Writes.class).findFirst().map(Effect.Writes::actions).orElse(List.of());
    }

    public boolean hasWrites() {
        return !writes().isEmpty();
    }

    public List<BrokerTask> tasks() {
        return each(Effect.Run.class).map(Effect.Run::task).toList();
    }

    public List<Refusal> refusals() {
        return each(Effect.Refuse.class).map(Effect.Refuse::refusal).toList();
    }

    /** The most telling first. */
    public List<StatusReason> waits() {
        List<StatusReason> waits = new ArrayList<>();
        each(Effect.Wait.class).forEach(wait -> waits.add(wait.isCause() ? 0 : waits.size(), wait.reason()));
        return waits;
    }

    /** The most urgent first. */
    public List<StatusReason> warnings() {
        List<StatusReason> warnings = new ArrayList<>();
        each(Effect.Warn.class).forEach(warn -> warnings.add(warn.isUrgent() ? 0 : warnings.size(), warn.reason()));
        return warnings;
    }

    /** Whether no step has anything to do or to wait for. A refused field does not count, since nothing is done for it. */
    public boolean isAtRest() {
        return !hasWrites() && waits().isEmpty() && tasks().isEmpty();
    }

    public boolean needs(Effect.Poll poll) {
        return effects.contains(poll);
    }

    public boolean isInPlace(Ref child) {
        return each(Effect.Compared.class)
                .anyMatch(compared ->
                        compared.isInPlace() && compared.desired().ref().equals(child));
    }

    public <E extends Effect> Stream<E> each(Class<E> type) {
        return effects.stream().filter(type::isInstance).map(type::cast);
    }

    public <E extends Effect> E last(Class<E> type, E otherwise) {
        return each(type).reduce(otherwise, (earlier, later) -> later);
    }
}
