package dev.warrener.api.topology;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import org.jspecify.annotations.Nullable;

/** The defaults that several kinds share. */
final class Defaults {
    private Defaults() {}

    static String vhost(@Nullable String vhost) {
        return requireNonNullElse(Absent.ifEmpty(vhost), "/");
    }

    static DeletionPolicy deletionPolicy(@Nullable DeletionPolicy policy) {
        return requireNonNullElse(policy, DeletionPolicy.DELETE);
    }
}
