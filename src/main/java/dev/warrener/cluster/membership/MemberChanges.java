package dev.warrener.cluster.membership;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.PlacementReading;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.task.BrokerTask;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Keeps an inventory at hand for as long as members have to be moved. */
final class MemberChanges {
    private static final Duration LASTS = Duration.ofSeconds(10);

    private static final int FAILURES_BEFORE_STALL = 10;

    private static final String GROW_BY_HAND =
            "give it members. Run rabbitmq-queues grow yourself, and remove the annotation " + Annotations.NEWCOMERS;

    private MemberChanges() {}

    /** The latest inventory of these nodes, unless it has been acted on. Has a new one taken when that is due. */
    static Optional<PlacementReading> of(Draft draft, BrokerPod via, List<String> nodes, Placement.Purpose purpose) {
        String subject = draft.snapshot().cluster().meta().generation()
                + " " + purpose + " "
                + nodes
                + draft.snapshot().pods().stream().map(BrokerPod::uid).toList();
        Optional<PlacementReading> last = draft.snapshot()
                .memory()
                .brokers()
                .reading(purpose)
                .filter(reading -> reading.subject().equals(subject));
        last.flatMap(PlacementReading::failure).ifPresent(failure -> draft.waits.add(failure(draft, failure)));
        boolean wentWell = last.filter(
                        reading -> reading.placement().isEmpty() && reading.failure().isEmpty())
                .isPresent();
        if (last.isEmpty() || wentWell || draft.reached(last.get().at().plus(LASTS))) {
            Instant replaces = last.map(PlacementReading::at).orElse(Instant.EPOCH);
            draft.tasks.add(new BrokerTask.ReadPlacement(subject, replaces, via, nodes, purpose));
        }
        return last.filter(reading -> reading.placement().isPresent());
    }

    /** Mends the logs, and gives these nodes their members. Returns whether nothing is left to do. */
    static boolean fill(Draft draft, BrokerView census, BrokerPod via, List<String> nodes) {
        Optional<PlacementReading> reading = of(draft, via, nodes, Placement.Purpose.FILLING);
        if (reading.isEmpty()) {
            return false;
        }
        Placement placement = reading.get().placement().orElseThrow();
        if (!placement.members().containsAll(nodes)) {
            NodeNames.objection(draft.snapshot().names(), placement.members(), via.name(), GROW_BY_HAND)
                    .ifPresent(draft.waits::add);
            return false;
        }
        MemberMoves.Decision moves = MemberMoves.fill(placement, nodes);
        moves.obstacle().ifPresent(draft.waits::add);
        if (!moves.moves().isEmpty()) {
            census.declined("change members. Have the broker's own tools "
                            + moves.moves().get(0))
                    .ifPresentOrElse(
                            draft.waits::add,
                            () -> act(draft, new BrokerTask.MoveMembers(reading.get(), via, moves.moves())));
        }
        return moves.isDone();
    }

    static boolean isFresh(Draft draft, PlacementReading reading) {
        return reading.at().plus(LASTS).isAfter(draft.snapshot().now());
    }

    /** Has the change made, if what it rests on is recent. */
    static void act(Draft draft, BrokerTask.MembershipChange change) {
        if (change instanceof BrokerTask.MoveMembers move
                && !draft.reached(draft.snapshot().memory().brokers().repeatableAt(move.moves()))) {
            return;
        }
        if (isFresh(draft, change.reading())) {
            draft.tasks.add(change);
        }
    }

    private static StatusReason failure(Draft draft, String failure) {
        String reason = "MembershipChangeFailed";
        return draft.snapshot().memory().brokers().failedChangesInARow() < FAILURES_BEFORE_STALL
                ? new StatusReason(reason, "Will try again: " + failure)
                : StatusReason.stall(reason, "It keeps failing: " + failure + ". Mend that, or set the replicas back");
    }
}
