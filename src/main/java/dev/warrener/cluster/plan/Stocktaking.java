package dev.warrener.cluster.plan;

import dev.warrener.broker.Inventory;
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
        last.flatMap(Stock::trouble)
                .ifPresent(trouble ->
                        draft.waits.add(new Finding("MembershipChangeFailed", "Will try again: " + trouble)));
        boolean wentWell = last.filter(
                        stock -> stock.inventory().isEmpty() && stock.trouble().isEmpty())
                .isPresent();
        if (last.isEmpty() || wentWell || draft.reached(last.get().at().plus(LASTS))) {
            Instant replaces = last.map(Stock::at).orElse(Instant.EPOCH);
            draft.errands.add(new Errand.TakeInventory(subject, replaces, via, nodes, purpose));
        }
        return last.filter(stock -> stock.inventory().isPresent());
    }

    static boolean isFresh(Draft draft, Stock stock) {
        return stock.at().plus(LASTS).isAfter(draft.snapshot().now());
    }

    /** Has the change made, if what it rests on is recent. */
    static void act(Draft draft, Errand.Reshape change) {
        if (isFresh(draft, change.stock())) {
            draft.errands.add(change);
        }
    }
}
