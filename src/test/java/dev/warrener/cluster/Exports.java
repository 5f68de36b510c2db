package dev.warrener.cluster;

import tools.jackson.databind.JsonNode;

/** A cluster's manifest as a backup or a repository keeps it: with its annotations, and without what the server owns. */
final class Exports {
    private Exports() {}

    /** Replaces the spec and all annotations with those of an earlier copy. */
    static void restore(Mq mq, JsonNode saved) {
        mq.namespace().edit(Mq.KIND, "mq", cluster -> {
            cluster.set("spec", saved.get("spec"));
            cluster.withObjectProperty("metadata").set("annotations", saved.at("/metadata/annotations"));
        });
    }

    static void awaitVersion(Mq mq, String version) {
        mq.namespace()
                .await(
                        Mq.KIND,
                        "mq",
                        "runs " + version,
                        cluster -> cluster.at("/status/version").asString("").equals(version)
                                && cluster.at("/metadata/annotations")
                                        .path("rabbitmq.com/version")
                                        .asString("")
                                        .equals(version));
    }
}
