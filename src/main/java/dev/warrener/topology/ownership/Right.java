package dev.warrener.topology.ownership;

/** What a resource's claim on an object counts for. */
public enum Right {
    NONE,
    /** The object is not deleted while the resource exists. The resource had access, or may have had, but has no proof now. */
    KEEPS,
    /** The resource also decides what the object is, if its claim is the oldest. */
    DECIDES
}
