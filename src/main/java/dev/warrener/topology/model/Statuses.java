package dev.warrener.topology.model;

import dev.warrener.api.Condition;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.limit.Excerpt;
import dev.warrener.runtime.Conditions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and builds the status of a topology resource. */
public final class Statuses {
    private static final String READY = "Ready";
    private static final int LONGEST_MESSAGE = 1000;

    private Statuses() {}

    static boolean isFor(JsonNode status, long generation) {
        return status.path("observedGeneration").asLong(-1) == generation;
    }

    public static boolean isReady(JsonNode status, long generation) {
        return isFor(status, generation) && wasReady(status);
    }

    /** Whether the status says Ready, for whichever generation. */
    public static boolean wasReady(JsonNode status) {
        return Conditions.has(status, READY, Condition.Status.True);
    }

    /** Whether the status says that the object was in sync, though its link may not have been running. */
    static boolean wasDeclared(JsonNode status) {
        return wasReady(status)
                || Link.in(status).map(link -> link.state().reason).equals(Optional.of(cause(status)));
    }

    /** Why the resource is not Ready, or "". */
    static String cause(JsonNode status) {
        Optional<Condition> condition = Conditions.in(status, "Stalled").or(() -> Conditions.in(status, "Reconciling"));
        return condition.map(Condition::reason).orElse("");
    }

    public static String message(JsonNode status) {
        return Conditions.in(status, READY).map(Condition::message).orElse("");
    }

    /**
     * Argo CD knows only upstream's two reasons for {@code Ready}, so the cause goes into the conditions that Flux reads.
     *
     * @param more further conditions, which are given their times here
     * @param fields what the kind adds, or removes with a null; other fields keep their values
     */
    public static ObjectNode next(
            KubeObject resource, ReadyState state, List<Condition> more, ObjectNode fields, Instant now) {
        JsonNode before = resource.status();
        ObjectNode status = before instanceof ObjectNode kept ? kept.deepCopy() : Json.object();
        status.setAll(fields)
                .removeNulls()
                .put("observedGeneration", resource.meta().generation());
        String message = Excerpt.of(state.message(), LONGEST_MESSAGE);
        Builder conditions = new Builder(before, now, new ArrayList<>());
        if (resource.ref().kind().name().equals("User")) {
            // Upstream's CRD requires the field.
            status.put("username", Json.text(status, "/username"));
            if (state.isReady()) {
                conditions.add("PasswordSynced", Condition.Status.True, "SuccessfulPasswordSync", "");
            }
        }
        if (state.isReady()) {
            conditions.add(READY, Condition.Status.True, "SuccessfulCreateOrUpdate", message);
        } else {
            conditions.add(READY, Condition.Status.False, "FailedCreateOrUpdate", message);
            conditions.add(
                    state.isRefused() ? "Stalled" : "Reconciling", Condition.Status.True, state.cause(), message);
        }
        more.forEach(it -> conditions.add(
                it.type(), it.status(), Objects.toString(it.reason(), ""), Objects.toString(it.message(), "")));
        // The order of the conditions is no reason for a write, and upstream's depends on whether its first attempt
        // failed.
        if (Json.text(before, "/conditions/0/type").equals(READY)) {
            conditions.all.sort(
                    Comparator.comparing(condition -> !condition.type().equals(READY)));
        }
        return status.set("conditions", Json.trees(conditions.all));
    }

    private record Builder(JsonNode before, Instant now, List<Condition> all) {
        void add(String type, Condition.Status status, String reason, String message) {
            String since = Conditions.transitionTime(Conditions.in(before, type), status, now);
            all.add(new Condition(type, status, reason, message, since, null));
        }
    }
}
