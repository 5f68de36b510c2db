package dev.warrener.cluster.admit;

import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.StatefulSets;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** What a refused field falls back to. */
record Baseline(Accepted accepted, Source source) {
    enum Source {
        /** The spec that was last accepted. */
        STORED,
        /** Nothing is stored, but a StatefulSet runs: the present spec, with the image and storage that it runs with. */
        RUNNING,
        /** A new cluster: every field at its default. */
        DEFAULTS
    }

    static Baseline of(KubeObject cluster, ObjectNode wanted, Optional<ObjectNode> statefulSet, Policy policy) {
        Optional<Accepted> stored = Accepted.storedOn(cluster);
        if (stored.filter(accepted -> accepted.isFor(cluster)).isPresent()) {
            return new Baseline(stored.get(), Source.STORED);
        }
        // A cluster restored from a backup has a new UID, and volumes that need the image it had.
        Policy.Defaults defaults = stored.map(Accepted::defaults).orElse(policy.defaults());
        String uid = cluster.meta().uid();
        return statefulSet
                .map(running -> {
                    String image = StatefulSets.brokerIn(running).path("image").asString(defaults.image());
                    return new Baseline(
                            new Accepted(uid, asRunning(wanted, running), defaults.withImage(image)), Source.RUNNING);
                })
                .orElseGet(() -> new Baseline(new Accepted(uid, Json.object(), defaults), Source.DEFAULTS));
    }

    private static ObjectNode asRunning(ObjectNode wanted, ObjectNode statefulSet) {
        ObjectNode spec = wanted.deepCopy().without("image");
        ClaimTemplates.named(ClaimTemplates.in(statefulSet), ClaimTemplates.DATA)
                .ifPresent(template -> {
                    ObjectNode persistence =
                            spec.putObject("persistence").set("storage", template.at(ClaimTemplates.SIZE));
                    template.path("spec")
                            .optional("storageClassName")
                            .ifPresent(name -> persistence.set("storageClassName", name));
                });
        return spec;
    }
}
