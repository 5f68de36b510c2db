package dev.warrener.runtime;

import dev.warrener.api.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Makes the conditions of every kind's status. */
public final class Conditions {
    private Conditions() {}

    /** The {@code lastTransitionTime} of a condition that gets this status now: the earlier one if the status stays. */
    public static String transitionTime(Optional<Condition> before, Condition.Status status, Instant now) {
        return before.filter(earlier -> earlier.status() == status)
                .map(Condition::lastTransitionTime)
                .orElseGet(() -> now.truncatedTo(ChronoUnit.SECONDS).toString());
    }

    public static Optional<Condition> find(List<Condition> conditions, String type) {
        return conditions.stream()
                .filter(condition -> condition.type().equals(type))
                .findFirst();
    }
}
