package dev.warrener.cluster.observe;

import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Something that a plan needs to know, and that no cache can tell. */
public sealed interface Lookup {
    /** Reads the object from the API server, since a miss in the cache proves nothing. */
    record Read(Ref ref) implements Lookup {}

    /** Reads a user's Secret, and has this cluster reconciled whenever that Secret changes. */
    record ReadSecret(Ref secret) implements Lookup {}

    /** Lists the objects of this kind that carry the cluster's name label. */
    record ListLabelled(Kind kind) implements Lookup {}

    /** Lists objects that the operator may lack the right to list, since only some features need them. */
    record Search(Kind kind, String namespace, String labels, String fields) implements Lookup {}

    /** Asks whether a merge patch would be allowed, for a write that must not fail when its time comes. */
    record TryPatch(Ref target, String uid, ObjectNode patch) implements Lookup {}

    /** Tries the write as a dry run. */
    record DryRun(Proposal proposal) implements Lookup {}

    /**
     * Ends a plan that has asked the {@link Snapshot} for a result which it lacks. The lookups are then made, and the
     * plan starts again. So a step is written as if it knew everything, and never decides on a guess.
     */
    final class Needed extends RuntimeException {
        private final transient List<Lookup> lookups;

        Needed(List<Lookup> lookups) {
            super(null, null, false, false);
            this.lookups = lookups;
        }

        public List<Lookup> lookups() {
            return lookups;
        }
    }
}
