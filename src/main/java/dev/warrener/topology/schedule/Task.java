package dev.warrener.topology.schedule;

import dev.warrener.pipeline.Urgency;
import dev.warrener.topology.model.Resource;

/** A resource that a pass has taken on. */
public record Task(Resource resource, Urgency urgency) {
    public String namespace() {
        return resource.ref().namespace();
    }
}
