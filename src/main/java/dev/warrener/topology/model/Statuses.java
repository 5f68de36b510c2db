package dev.warrener.topology.model;

import dev.warrener.api.Condition;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns a standing into a status. */
public final class Statuses {
    private static final String READY = "Ready";
    private static final int LONGEST_MESSAGE = 1000;

    private Statuses() {}

    public static boolean isFor(JsonNode status, long generation) {
        return status.path("observedGeneration").asLong(-1) == generation;
    }

    public static boolean isReady(JsonNode status, long generation) {
        return isFor(status, generation) && wasReady(status);
    }

    /** Whether it says Ready, for whichever generation. */
    public static boolean wasReady(JsonNode status) {
        return Json.text(condition(status, READY), "/status").equals("True");
    }

    /** Whether it says that the broker had the object as declared, though its link may not have been running. */
    static boolean wasDeclared(JsonNode status) {
        return wasReady(status)
                || Link.in(status)
                        .filter(link -> link.state().reason().equals(cause(status)))
                        .isPresent();
    }

    /** Why it is not Ready, or "". */
    static String cause(JsonNode status) {
        return Json.text(condition(status, "Stalled"), "/reason")
                + Json.text(condition(status, "Reconciling"), "/reason");
    }

    public static String message(JsonNode status) {
        return Json.text(condition(status, READY), "/message");
    }

    /**
     * Argo CD knows only upstream's two reasons for {@code Ready}, so the cause goes into the conditions that Flux reads.
     *
     * @param fields what the kind adds; other fields keep their values
     */
    public static ObjectNode next(KubeObject resource, ReadyState state, ObjectNode fields, Instant now) {
        return next(resource, state, Optional.empty(), fields, now);
    }

    static ObjectNode next(KubeObject resource, ReadyState state, Optional<Link> link, ObjectNode fields, Instant now) {
        JsonNode before = resource.status();
        ObjectNode status = before instanceof ObjectNode kept ? kept.deepCopy() : Json.object();
        status.setAll(fields);
        status.put("observedGeneration", resource.meta().generation());
        String message = state.message().substring(0, Math.min(state.message().length(), LONGEST_MESSAGE));
        List<Condition> conditions = new ArrayList<>();
        if (resource.ref().kind().name().equals("User")) {
            // Upstream's CRD requires the field.
            status.put("username", Json.text(status, "/username"));
            if (state.isReady()) {
                conditions.add(condition(before, "PasswordSynced", true, "SuccessfulPasswordSync", "", now));
            }
        }
        String reason = state.isReady() ? "SuccessfulCreateOrUpdate" : "FailedCreateOrUpdate";
        conditions.add(condition(before, READY, state.isReady(), reason, message, now));
        if (!state.isReady()) {
            String type = state.phase() == ReadyState.Phase.REFUSED ? "Stalled" : "Reconciling";
            conditions.add(condition(before, type, true, state.cause(), message, now));
        }
        link.ifPresent(known -> conditions.add(condition(
                before, Link.CONDITION, known.state().status(), known.state().reason(), known.message(), now)));
        // Their order is no reason for a write, and upstream's depends on whether its first attempt failed.
        if (Json.text(before, "/conditions/0/type").equals(READY)) {
            conditions.sort(Comparator.comparing(condition -> !condition.type().equals(READY)));
        }
        status.set("conditions", Json.trees(conditions));
        return status;
    }

    private static Condition condition(
            JsonNode before, String type, boolean holds, String reason, String message, Instant now) {
        return condition(before, type, Condition.Status.of(holds), reason, message, now);
    }

    private static Condition condition(
            JsonNode before, String type, Condition.Status status, String reason, String message, Instant now) {
        JsonNode earlier = condition(before, type);
        String since =
                Json.text(earlier, "/status").equals(status.name()) ? Json.text(earlier, "/lastTransitionTime") : "";
        return new Condition(
                type,
                status,
                reason,
                message,
                since.isEmpty() ? now.truncatedTo(ChronoUnit.SECONDS).toString() : since,
                null);
    }

    /** The condition of that type, or a missing node. */
    public static JsonNode condition(JsonNode status, String type) {
        return status.path("conditions")
                .valueStream()
                .filter(condition -> Json.text(condition, "/type").equals(type))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
