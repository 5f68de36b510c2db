package dev.warrener.kube;

/**
 * Why only the {@link RetainedFields} of an object are kept. Nothing may be created or changed based on such an
 * object, but it can be given a status and be deleted.
 *
 * @param reason a fixed word for programs to match
 * @param message what is wrong, and the way out
 */
public record SetAside(String reason, String message) {
    public static final SetAside OVER_SHARE = new SetAside(
            "OverMemoryShare",
            "the objects of this namespace need more than its share of the operator's memory. Delete or shrink some,"
                    + " or have the operator's memory limit raised");

    public static final SetAside UNREADABLE = new SetAside(
            "Unreadable", "it has a value that the operator cannot read. The operator's log has the details");

    /** A sentence for the status of whatever depends on the object. */
    public String about(Ref object) {
        return object.label() + " is set aside: " + message;
    }

    public static SetAside pastLimit(String excess) {
        return new SetAside("TooLarge", excess + ". Make it smaller, or delete the object");
    }
}
