package dev.warrener.scenario;

import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** The numbered messages of one queue that the brokers have confirmed, and so owe. */
final class Ledger {
    private final SortedSet<Long> owed = new TreeSet<>();
    private long next;
    private long firstOwed;
    private long confirmed;

    synchronized long nextNumber() {
        return next++;
    }

    synchronized void confirm(long number) {
        confirmed++;
        if (number >= firstOwed) {
            owed.add(number);
        }
    }

    /** Nothing that was sent so far is owed any more, even if its confirm is still on the way. */
    synchronized void writeOff() {
        firstOwed = next;
        owed.clear();
    }

    synchronized long confirmed() {
        return confirmed;
    }

    synchronized SortedSet<Long> missingFrom(Set<Long> received) {
        SortedSet<Long> missing = new TreeSet<>(owed);
        missing.removeAll(received);
        return missing;
    }
}
