package dev.warrener.kube.cache;

import dev.warrener.kube.KubeObject;
import java.util.Optional;

/** An object appeared in a cache, changed, or left it. At least one side is present. */
public record Change(Optional<KubeObject> before, Optional<KubeObject> after) {
    public KubeObject latest() {
        return after.or(() -> before).orElseThrow();
    }
}
