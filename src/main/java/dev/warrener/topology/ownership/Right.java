package dev.warrener.topology.ownership;

/** How much a resource has to say about an object that it claims. */
public enum Right {
    NONE,
    /** It had access, or may have had, and has no proof of it now. The object is not deleted under it. */
    KEEPS,
    /** It also decides what the object is, if its claim is the oldest. */
    DECIDES
}
