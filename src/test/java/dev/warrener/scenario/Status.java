package dev.warrener.scenario;

import dev.warrener.testing.TestNamespace;
import tools.jackson.databind.JsonNode;

/** A RabbitmqCluster, read as a user would read it. */
record Status(JsonNode resource) {
    int replicas() {
        return resource.at("/spec/replicas").asInt();
    }

    String image() {
        return resource.at("/spec/image").asString();
    }

    long generation() {
        return resource.at("/metadata/generation").asLong();
    }

    boolean isCurrent() {
        return resource.at("/status/observedGeneration").asLong(0) == generation();
    }

    boolean isReady() {
        return isTrue("Ready");
    }

    boolean isGreen() {
        return isReady() && isTrue("BrokersHealthy") && replicas() > 0;
    }

    boolean isStalled() {
        return isTrue("Stalled");
    }

    boolean marksANodeAsLeaving() {
        return resource.at("/metadata/annotations").has("warrener.dev/leaving-node");
    }

    String reason(String type) {
        return field(type, "reason");
    }

    String message(String type) {
        return field(type, "message");
    }

    /** Changes when a reason does, but not with each message. */
    String reasons() {
        return "generation %d%s: %s, %s, %s"
                .formatted(
                        generation(),
                        isCurrent() ? "" : " (not yet observed)",
                        summary("Ready"),
                        summary("Stalled"),
                        summary("BrokersHealthy"));
    }

    @Override
    public String toString() {
        return reasons() + ". " + message(isStalled() ? "Stalled" : "Ready");
    }

    private String summary(String type) {
        return "%s=%s (%s)".formatted(type, field(type, "status"), reason(type));
    }

    private boolean isTrue(String type) {
        return isCurrent() && field(type, "status").equals("True");
    }

    private String field(String type, String name) {
        return TestNamespace.condition(resource, type).path(name).asString("");
    }
}
