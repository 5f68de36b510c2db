package dev.warrener.cluster.validate;

import dev.warrener.broker.NodeShell;
import dev.warrener.kube.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a spec that is still JSON, where the override takes the place of a field. */
public final class SpecJson {
    public static final String OVERRIDE = "/override/statefulSet/spec";

    private SpecJson() {}

    /** The override's claim templates, which are parts of the spec and not copies. */
    public static List<ObjectNode> claimTemplates(JsonNode spec) {
        return Json.objects(spec.at(OVERRIDE + "/volumeClaimTemplates"));
    }

    static int replicasIn(ObjectNode spec) {
        return holderOfReplicas(spec).path("replicas").asInt(1);
    }

    static ObjectNode holderOfReplicas(ObjectNode spec) {
        return spec.at(OVERRIDE) instanceof ObjectNode override && override.hasNonNull("replicas") ? override : spec;
    }

    static String imageIn(ObjectNode spec) {
        return Json.text(overriddenBroker(spec).orElse(spec), "/image");
    }

    static Optional<ObjectNode> overriddenBroker(ObjectNode spec) {
        return Json.named(spec.at(OVERRIDE + "/template/spec/containers"), NodeShell.CONTAINER)
                .filter(broker -> !Json.text(broker, "/image").isEmpty());
    }
}
