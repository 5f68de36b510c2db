package dev.warrener.topology.schedule;

import dev.warrener.kube.Ref;
import dev.warrener.pipeline.Urgency;
import dev.warrener.topology.model.Resource;

/** A resource that a reconcile has taken from the work queue. */
public record Task(Resource resource, Urgency urgency) {
    public Ref ref() {
        return resource.ref();
    }

    public String namespace() {
        return resource.namespace();
    }
}
