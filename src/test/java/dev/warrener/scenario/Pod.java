package dev.warrener.scenario;

import dev.warrener.testing.TestNamespace;
import tools.jackson.databind.JsonNode;

/** A broker's pod. Two are equal only if nothing that bears on a verdict has happened in between. */
record Pod(int ordinal, String uid, int restarts, String image, String node, boolean ready, boolean stopping) {
    static final String PREFIX = "mq-server-";

    static Pod of(JsonNode pod) {
        String name = pod.at("/metadata/name").asString();
        return new Pod(
                Integer.parseInt(name.substring(PREFIX.length())),
                pod.at("/metadata/uid").asString(),
                pod.at("/status/containerStatuses/0/restartCount").asInt(0),
                pod.at("/spec/containers/0/image").asString(),
                pod.at("/spec/nodeName").asString(""),
                TestNamespace.condition(pod, "Ready")
                        .path("status")
                        .asString("")
                        .equals("True"),
                pod.path("metadata").has("deletionTimestamp"));
    }

    String name() {
        return PREFIX + ordinal;
    }

    boolean serves() {
        return ready && !stopping;
    }
}
