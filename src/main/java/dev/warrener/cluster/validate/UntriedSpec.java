package dev.warrener.cluster.validate;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Snapshot;

/**
 * A new cluster's spec is accepted with no dry run of its StatefulSet, since the create that follows at once tells as
 * much and disturbs nothing. If the server rejects that create, the acceptance is withdrawn. The spec is then validated
 * again, this time with dry runs, which find the field that is the cause.
 */
public final class UntriedSpec {

    private UntriedSpec() {}

    /** The finalizer comes with the first acceptance and stays, so a spec goes untried only once. */
    static boolean isAllowed(Snapshot snapshot) {
        return !snapshot.cluster().meta().finalizers().contains(Annotations.FINALIZER)
                && !snapshot.cluster().at("/spec/restore").isObject()
                && snapshot.claims().isEmpty()
                && hasNeverRun(snapshot);
    }

    /** Whether the stored spec must be forgotten, now that the StatefulSet has been refused. */
    public static boolean mustBeWithdrawn(Snapshot snapshot) {
        return hasNeverRun(snapshot)
                && LastGoodSpec.storedOn(snapshot.cluster())
                        .filter(LastGoodSpec::untried)
                        .isPresent();
    }

    private static boolean hasNeverRun(Snapshot snapshot) {
        return snapshot.claims().stream().noneMatch(snapshot::owns)
                && snapshot.pods().isEmpty()
                && !snapshot.hasFormed();
    }
}
