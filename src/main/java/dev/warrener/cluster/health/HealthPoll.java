package dev.warrener.cluster.health;

import java.time.Duration;

/**
 * How the brokers of a settled cluster are polled. The cluster is reconciled only if their answer changes.
 *
 * @param task is run again when a quick check shows a change, and otherwise after every few quick checks
 * @param interval between quick checks
 */
public record HealthPoll(ReadNodeStatuses task, Duration interval) {
    private static final int MOST_QUICK_CHECKS = 5;

    /** The time after which the task is run whatever the quick checks have shown. */
    Duration taskInterval() {
        Duration longest = interval.multipliedBy(MOST_QUICK_CHECKS);
        return task.deprecationsInterval()
                .filter(wanted -> wanted.compareTo(longest) < 0)
                .orElse(longest);
    }
}
