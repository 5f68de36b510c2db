package dev.warrener.cluster.plan;

import static java.util.stream.Collectors.joining;

import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.health.PollStep.Polling;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.rollout.RolloutState;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * What to do about a cluster now. {@link PlanLoop} makes the lookups, or else the writes, and plans again. The rest
 * counts only when there are neither.
 *
 * @param actions the writes, in order
 * @param status empty if the stored status is right, or is about to be outdated
 * @param lookAgainAt when the plan would change by the passing of time alone
 */
public record Plan(
        List<Lookup> lookups,
        List<Action> actions,
        StepResult result,
        Optional<ClusterStatus> status,
        Optional<Instant> lookAgainAt,
        RolloutState rollout,
        Polling polling) {

    static Plan needing(List<Lookup> lookups) {
        RolloutState unknown = RolloutState.UNKNOWN;
        return new Plan(lookups, List.of(), StepResult.NONE, Optional.empty(), Optional.empty(), unknown, Polling.NONE);
    }

    static Plan of(Snapshot snapshot, StepResult result, Optional<ClusterStatus> status) {
        List<Action> writes = result.hasWrites() ? result.writes() : annotate(snapshot, result);
        Optional<Instant> recheck = nextRecheck(snapshot, result);
        return new Plan(List.of(), writes, result, status, recheck, RolloutState.UNKNOWN, Polling.NONE);
    }

    Plan with(RolloutState state, Polling nextPoll) {
        return new Plan(lookups, actions, result, status, lookAgainAt, state, nextPoll);
    }

    /** All that the cluster has use for, done or not. */
    public List<BrokerTask> tasks() {
        return result.tasks();
    }

    /** For a forecast: what becomes of a pod depends on its broker, so the forecast ends there. */
    public Plan withoutWritesToPods() {
        List<Action> others = actions.stream()
                .filter(action -> !action.target().kind().equals(Kind.POD))
                .toList();
        return new Plan(lookups, others, result, status, lookAgainAt, rollout, polling);
    }

    private static List<Action> annotate(Snapshot snapshot, StepResult result) {
        List<Effect.Annotate> changes = result.each(Effect.Annotate.class)
                .filter(change -> !snapshot.annotation(change.key()).equals(Optional.ofNullable(change.value())))
                .toList();
        ObjectNode metadata = Json.object();
        changes.forEach(change -> metadata.withObjectProperty("annotations").put(change.key(), change.value()));
        String reasons =
                changes.stream().map(Effect.Annotate::reason).distinct().collect(joining(" and "));
        return changes.isEmpty() ? List.of() : List.of(new Action.PatchMetadata(snapshot.cluster(), metadata, reasons));
    }

    private static Optional<Instant> nextRecheck(Snapshot snapshot, StepResult result) {
        // Rejections that have expired during this reconcile are tried again by the next one.
        Optional<Instant> expiry = snapshot.memory().dryRuns().rejectionsExpireAt();
        Optional<Instant> retry = expiry.filter(unused -> !result.refusals().isEmpty())
                .map(time -> snapshot.isPast(time) ? snapshot.now().plusSeconds(1) : time);
        return Stream.concat(result.each(Effect.Recheck.class).map(Effect.Recheck::at), retry.stream())
                .filter(time -> !snapshot.isPast(time))
                .min(Instant::compareTo);
    }
}
