package dev.warrener.kube.cache;

import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Selectors;

/**
 * The share of the brokers that this process acts on. It narrows no watch: an object whose label changes would leave
 * such a watch as if it had been deleted, and the guards against data loss must see every shard's resources.
 *
 * @param selector a label selector, or "" for everything
 */
public record Shard(String selector) {
    public static final Shard EVERYTHING = new Shard("");

    public boolean isValid() {
        return isEverything() || Selectors.isLabelSelector(selector);
    }

    public boolean isEverything() {
        return selector.isEmpty();
    }

    public boolean includes(KubeObject object) {
        return Selectors.matches(selector, object.meta()::label);
    }
}
