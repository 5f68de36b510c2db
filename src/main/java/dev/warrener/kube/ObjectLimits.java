package dev.warrener.kube;

import static dev.warrener.limit.JsonLimits.DEPTH;
import static dev.warrener.limit.JsonLimits.KIB;
import static dev.warrener.limit.JsonLimits.MIB;

import dev.warrener.limit.JsonLimits;

/** How large an object may be before it is set aside. The limits are in docs/security.md. */
public final class ObjectLimits {
    /** All annotations together may have 256 KiB, and kubectl keeps a copy of the spec in one. */
    private static final JsonLimits OTHER_CUSTOM_RESOURCES = new JsonLimits(512 * KIB, 10_000, DEPTH);

    private static final JsonLimits CLUSTER = new JsonLimits(MIB, 10_000, DEPTH);

    /** This is above the largest Secret, and above any child of the largest cluster. */
    public static final JsonLimits BUILT_IN = new JsonLimits(2 * MIB, 30_000, DEPTH);

    private ObjectLimits() {}

    public static JsonLimits of(Kind kind) {
        if (kind.equals(Kind.RABBITMQ_CLUSTER)) {
            return CLUSTER;
        }
        return kind.apiVersion().matches("(rabbitmq\\.com|warrener\\.dev)/.*") ? OTHER_CUSTOM_RESOURCES : BUILT_IN;
    }
}
