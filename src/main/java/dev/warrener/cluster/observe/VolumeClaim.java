package dev.warrener.cluster.observe;

import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Quantities;
import dev.warrener.limit.Excerpt;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that a plan may know of a claim's size.
 *
 * @param capacity as Kubernetes writes it; "" until the claim is bound
 * @param failure why the volume has not grown to the request, if the storage driver has said so
 */
public record VolumeClaim(String name, String request, String capacity, Optional<Failure> failure) {
    /** A failure that is final is not tried again until the request changes. */
    public record Failure(String message, Instant since, boolean isFinal) {}

    private static final Set<String> ERRORS = Set.of("ControllerResizeError", "NodeResizeError");

    /** The last two are the names that the first two had before Kubernetes 1.31. */
    private static final Set<String> GIVEN_UP =
            Set.of("ControllerResizeInfeasible", "NodeResizeInfeasible", "ControllerResizeFailed", "NodeResizeFailed");

    private static final int LONGEST_MESSAGE = 300;

    /** Cuts a claim down to what plans read. */
    public static void trim(ObjectNode claim) {
        claim.withObjectProperty("spec").retain("volumeName", "resources", "storageClassName");
        claim.withObjectProperty("status").retain("capacity", "conditions", "allocatedResourceStatuses");
    }

    public static VolumeClaim of(KubeObject claim) {
        JsonNode tree = claim.tree();
        String request = Json.text(tree, ClaimTemplates.SIZE);
        String capacity = Json.text(tree, "/status/capacity/storage");
        return new VolumeClaim(claim.name(), request, capacity, failureIn(tree.path("status")));
    }

    /** Whether a restore has begun to fill the claim, and no StatefulSet has had it since. */
    public static boolean isOnlyRestored(KubeObject claim) {
        return claim.meta().annotation(Annotations.RESTORED_FOR).isPresent()
                && claim.meta().annotation(Annotations.LAST_IMAGE).isEmpty();
    }

    public BigDecimal requestedBytes() {
        return Quantities.parse(request).orElse(BigDecimal.ZERO);
    }

    public BigDecimal capacityBytes() {
        return Quantities.parse(capacity).orElse(BigDecimal.ZERO);
    }

    public boolean isBound() {
        return !capacity.isEmpty();
    }

    public boolean isGrowing() {
        return isBound() && capacityBytes().compareTo(requestedBytes()) < 0;
    }

    private static Optional<Failure> failureIn(JsonNode status) {
        String stage = Json.text(status, "/allocatedResourceStatuses/storage");
        boolean isFinal = GIVEN_UP.contains(stage);
        for (ObjectNode condition : Json.objects(status.path("conditions"))) {
            if (ERRORS.contains(Json.text(condition, "/type"))
                    && Json.text(condition, "/status").equals("True")) {
                String message = condition.path("message").asString(Json.text(condition, "/type"));
                String excerpt = Excerpt.of(message, LONGEST_MESSAGE);
                return Optional.of(new Failure(excerpt, BrokerPod.since(condition), isFinal));
            }
        }
        return isFinal ? Optional.of(new Failure(stage, Instant.EPOCH, true)) : Optional.empty();
    }
}
