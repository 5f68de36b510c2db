package dev.warrener.cluster;

import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Ref;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.limit.Reservation;
import dev.warrener.limit.TooLargeException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what is kept of brokers' answers against their namespace's memory, once that is more than a little. */
final class BrokerStateBudget {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterController.class);

    /** A cluster of three nodes with nothing amiss has a third of this, and never has to give way. */
    private static final int FREE_ENTRIES = 64;

    private static final long BYTES_OF_AN_ENTRY = 600;

    private final MemoryBudget budget;
    private final Consumer<Ref> wake;
    private final Map<Ref, Reservation> reservations = new HashMap<>();

    BrokerStateBudget(MemoryBudget budget, Consumer<Ref> wake) {
        this.budget = budget;
        this.wake = wake;
    }

    /**
     * Call it before a reconcile, so that the status never shows answers that are about to be dropped. Call it again
     * afterwards, to count the answers that have come meanwhile.
     */
    void keep(Ref cluster, BrokerState known) {
        release(cluster);
        int entries = known.entries();
        if (entries > FREE_ENTRIES) {
            Reservation memory = budget.forWork(cluster.namespace(), () -> giveWay(cluster, known));
            reservations.put(cluster, memory);
            memory.resize(entries * BYTES_OF_AN_ENTRY);
        }
    }

    void release(Ref cluster) {
        Optional.ofNullable(reservations.remove(cluster)).ifPresent(Reservation::release);
    }

    private void giveWay(Ref cluster, BrokerState known) {
        String why = Failures.cause(TooLargeException.overShareOf(cluster.namespace()));
        LOG.warn("{}: its brokers' answers are dropped: {}", cluster, why);
        reservations.remove(cluster);
        known.dropAnswers(why);
        wake.accept(cluster);
    }
}
