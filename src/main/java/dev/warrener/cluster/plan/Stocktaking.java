package dev.warrener.cluster.plan;

import dev.warrener.broker.Inventory;
import dev.warrener.cluster.admit.Marks;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import dev.warrener.cluster.observe.Stock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Keeps an inventory at hand for as long as members have to be moved. */
final class Stocktaking {
    private static final Duration LASTS = Duration.ofSeconds(10);

    private static final int FAILURES_BEFORE_STALL = 10;

    private static final String GROW_BY_HAND =
            "give it members. Run rabbitmq-queues grow yourself, and remove the annotation " + Marks.NEWCOMERS;

    private Stocktaking() {}

    /** The latest inventory of these nodes, unless it has been acted on. Has a new one taken when that is due. */
    static Optional<Stock> of(Draft draft, BrokerPod via, List<String> nodes, Inventory.Purpose purpose) {
        String subject = draft.snapshot().cluster().meta().generation()
                + " " + purpose + " "
                + nodes
                + draft.snapshot().pods().stream().map(BrokerPod::uid).toList();
        Optional<Stock> last = draft.snapshot()
                .memory()
                .brokers()
                .stock(purpose)
                .filter(stock -> stock.subject().equals(subject));
        last.flatMap(Stock::trouble).ifPresent(trouble -> draft.waits.add(failure(draft, trouble)));
        boolean wentWell = last.filter(
                        stock -> stock.inventory().isEmpty() && stock.trouble().isEmpty())
                .isPresent();
        if (last.isEmpty() || wentWell || draft.reached(last.get().at().plus(LASTS))) {
            Instant replaces = last.map(Stock::at).orElse(Instant.EPOCH);
            draft.errands.add(new Errand.TakeInventory(subject, replaces, via, nodes, purpose));
        }
        return last.filter(stock -> stock.inventory().isPresent());
    }

    /** Mends the logs, and gives these nodes their members. Returns whether nothing is left to do. */
    static boolean fill(Draft draft, Census census, BrokerPod via, List<String> nodes) {
        Optional<Stock> stock = of(draft, via, nodes, Inventory.Purpose.FILLING);
        if (stock.isEmpty()) {
            return false;
        }
        Inventory inventory = stock.get().inventory().orElseThrow();
        if (!inventory.members().containsAll(nodes)) {
            NodeNames.objection(draft.snapshot().names(), inventory.members(), via.name(), GROW_BY_HAND)
                    .ifPresent(draft.waits::add);
            return false;
        }
        Placement.Decision placement = Placement.fill(inventory, nodes);
        placement.obstacle().ifPresent(draft.waits::add);
        if (!placement.moves().isEmpty()) {
            census.declined("change members. Have the broker's own tools "
                            + placement.moves().get(0))
                    .ifPresentOrElse(
                            draft.waits::add,
                            () -> act(draft, new Errand.MoveMembers(stock.get(), via, placement.moves())));
        }
        return placement.isDone();
    }

    static boolean isFresh(Draft draft, Stock stock) {
        return stock.at().plus(LASTS).isAfter(draft.snapshot().now());
    }

    /** Has the change made, if what it rests on is recent. */
    static void act(Draft draft, Errand.Reshape change) {
        if (change instanceof Errand.MoveMembers move
                && !draft.reached(draft.snapshot().memory().brokers().repeatableAt(move.moves()))) {
            return;
        }
        if (isFresh(draft, change.stock())) {
            draft.errands.add(change);
        }
    }

    private static Finding failure(Draft draft, String trouble) {
        String reason = "MembershipChangeFailed";
        return draft.snapshot().memory().brokers().failedReshapesInARow() < FAILURES_BEFORE_STALL
                ? new Finding(reason, "Will try again: " + trouble)
                : Finding.stall(reason, "It keeps failing: " + trouble + ". Mend that, or set the replicas back");
    }
}
