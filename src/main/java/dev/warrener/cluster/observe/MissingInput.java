package dev.warrener.cluster.observe;

import dev.warrener.kube.KubeObject;
import dev.warrener.kube.SetAside;
import java.util.Optional;

/**
 * An input of the plan that is missing from the caches, or is cut short there.
 *
 * @param podsAreKnown whether the StatefulSet and the pods can be described all the same
 */
public record MissingInput(String reason, String message, boolean podsAreKnown) {
    /** Empty if the object is whole. */
    public static Optional<MissingInput> of(KubeObject object, boolean podsAreKnown) {
        return object.setAside().map(why -> new MissingInput(why.reason(), why.about(object.ref()), podsAreKnown));
    }

    public static MissingInput ofIncompleteNamespace() {
        String message = "Not every object of this namespace is known: " + SetAside.OVER_SHARE.message();
        return new MissingInput(SetAside.OVER_SHARE.reason(), message, false);
    }

    public static MissingInput ofTooMany(String objects, int limit) {
        String message = "More than %d %s have this cluster's label and are named after its StatefulSet."
                + " Scale the StatefulSet down if it asks for them, and delete those that are not needed";
        return new MissingInput("TooLarge", message.formatted(limit, objects), false);
    }
}
