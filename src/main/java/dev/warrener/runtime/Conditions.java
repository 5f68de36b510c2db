package dev.warrener.runtime;

import dev.warrener.api.Absent;
import dev.warrener.api.Condition;
import dev.warrener.kube.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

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

    /** The condition of that type in a status that anybody may have written. A status other than True or False is Unknown. */
    public static Optional<Condition> in(JsonNode status, String type) {
        for (JsonNode found : status.path("conditions")) {
            if (Json.text(found, "/type").equals(type)) {
                Condition.Status value = switch (Json.text(found, "/status")) {
                    case "True" -> Condition.Status.True;
                    case "False" -> Condition.Status.False;
                    default -> Condition.Status.Unknown;
                };
                String since = Absent.ifEmpty(Json.text(found, "/lastTransitionTime"));
                return Optional.of(new Condition(
                        type, value, Json.text(found, "/reason"), Json.text(found, "/message"), since, null));
            }
        }
        return Optional.empty();
    }

    public static boolean has(JsonNode status, String type, Condition.Status value) {
        return in(status, type).filter(condition -> condition.status() == value).isPresent();
    }

    public static boolean has(List<Condition> conditions, String type, Condition.Status value) {
        return find(conditions, type)
                .filter(condition -> condition.status() == value)
                .isPresent();
    }
}
