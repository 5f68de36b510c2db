package dev.warrener.cluster.health;

import dev.warrener.cluster.task.BrokerTask;

import java.time.Duration;

/**
 * How settled brokers are kept an eye on. It takes no pass unless they say something new.
 *
 * @param statuses is taken again when a glance shows a change, and otherwise every few glances
 * @param interval between glances, each of which is one call to one node
 */
public record HealthPoll(BrokerTask.ReadNodeStatuses statuses, Duration interval) {
    private static final int MOST_GLANCES_PER_SURVEY = 5;

    /** The time after which a survey is taken whatever the glances have shown. */
    public Duration surveyInterval() {
        Duration longest = interval.multipliedBy(MOST_GLANCES_PER_SURVEY);
        return statuses.deprecationsInterval()
                .filter(wanted -> wanted.compareTo(longest) < 0)
                .orElse(longest);
    }
}
