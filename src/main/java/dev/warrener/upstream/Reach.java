package dev.warrener.upstream;

import java.util.Set;

/** Where the holder of an upstream operator's Lease could act. */
public sealed interface Reach {
    /** In every namespace. */
    record Everywhere() implements Reach {}

    /** Perhaps in every namespace: we have no right to read the roles and bindings that would tell. */
    record Unknown() implements Reach {}

    /** In these namespaces, of which the Lease's own is one. */
    record Only(Set<String> namespaces) implements Reach {}
}
