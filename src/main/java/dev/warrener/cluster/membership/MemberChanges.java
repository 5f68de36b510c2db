package dev.warrener.cluster.membership;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.PlacementReading;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads where the queues have their members, for as long as members have to be moved, and lets a change run only on a
 * recent reading.
 *
 * @param via the pod whose broker is asked, and makes the changes
 */
record MemberChanges(Snapshot snapshot, BrokerPod via, PlacementReading.Scope scope) {
    private static final Duration READING_LASTS = Duration.ofSeconds(10);
    private static final int FAILURES_BEFORE_STALL = 10;
    private static final String GROW_BY_HAND =
            "give it members. Run rabbitmq-queues grow yourself, and remove the annotation " + Annotations.NEWCOMERS;

    static MemberChanges of(Snapshot snapshot, BrokerPod via, Placement.Purpose purpose, List<String> nodes) {
        return new MemberChanges(snapshot, via, PlacementReading.Scope.of(snapshot, purpose, nodes));
    }

    /** Repairs the logs, and gives these nodes their members. The value is whether nothing is left to do. */
    static StepResult.With<Boolean> fill(Snapshot snapshot, BrokerPod via, List<String> nodes) {
        MemberChanges changes = of(snapshot, via, Placement.Purpose.FILLING, nodes);
        StepResult result = changes.poll();
        if (changes.placement().isEmpty()) {
            return result.with(false);
        }
        Placement placement = changes.placement().get();
        if (!placement.members().containsAll(nodes)) {
            Optional<StatusReason> misnamed =
                    Objections.unknownName(snapshot.names(), placement.members(), via.ordinal(), GROW_BY_HAND);
            return result.and(StepResult.from(misnamed, StepResult::waitFor)).with(false);
        }
        MemberMoves.Decision decision = MemberMoves.fill(placement, nodes);
        result = result.and(StepResult.from(decision.obstacle(), StepResult::waitFor));
        if (!decision.moves().isEmpty()) {
            String what = "change members. Have the broker's own tools "
                    + decision.moves().get(0);
            Optional<StepResult> objection =
                    Objections.unknownVersion(snapshot, what).map(StepResult::waitFor);
            result = result.and(objection.orElseGet(() -> changes.move(decision.moves())));
        }
        return result.with(decision.isDone());
    }

    /** The latest placement, unless it has been acted on. */
    Optional<Placement> placement() {
        return latest().flatMap(PlacementReading::placement);
    }

    boolean isFresh() {
        return latest().filter(reading -> !snapshot.isPast(reading.at().plus(READING_LASTS)))
                .isPresent();
    }

    /** Has a new reading taken when one is due, and says why the last attempt failed. */
    StepResult poll() {
        if (latest().isEmpty()) {
            return StepResult.run(new ReadPlacement(scope, Instant.EPOCH, via));
        }
        PlacementReading last = latest().get();
        StepResult read = StepResult.run(new ReadPlacement(scope, last.at(), via));
        boolean wasActedOn = last.placement().isEmpty() && last.failure().isEmpty();
        return StepResult.from(last.failure(), this::explain)
                .and(wasActedOn ? read : read.notBefore(last.at().plus(READING_LASTS), snapshot));
    }

    StepResult move(List<Placement.Move> moves) {
        return run(reading -> new MembershipChange.MoveMembers(reading, via, moves))
                .notBefore(snapshot.brokers().placements().repeatableAt(moves), snapshot);
    }

    /** Runs the change if the reading that it rests on is recent. */
    StepResult run(Function<PlacementReading, MembershipChange> change) {
        return isFresh() ? StepResult.run(change.apply(latest().orElseThrow())) : StepResult.NONE;
    }

    private Optional<PlacementReading> latest() {
        return snapshot.brokers()
                .placements()
                .reading(scope.purpose())
                .filter(reading -> reading.scope().equals(scope));
    }

    private StepResult explain(String failure) {
        String reason = "MembershipChangeFailed";
        return snapshot.brokers().placements().failedChangesInARow() < FAILURES_BEFORE_STALL
                ? StepResult.waitFor(reason, "Will try again: " + failure)
                : StepResult.stall(reason, "It keeps failing: " + failure + ". Fix that, or set the replicas back");
    }
}
