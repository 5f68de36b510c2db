package dev.warrener.cluster.observe;

import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;


/** Something that a plan needs to know and that no cache can tell. */
public sealed interface Lookup {
    /** Read the object past the cache, where a miss proves nothing. */
    record Read(Ref ref) implements Lookup {}

    /** Get a user's Secret, and wake this cluster when it changes. */
    record ReadSecret(Ref secret) implements Lookup {}

    /** List the objects of this kind that carry the cluster's name label. */
    record ListLabelled(Kind kind) implements Lookup {}

    /** Try the write as a dry run. */
    record DryRun(Proposal proposal) implements Lookup {}
}
