package dev.warrener.api.topology;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import org.jspecify.annotations.Nullable;

/** Another object in the resource's namespace. */
public record LocalName(@Doc("Its name.") @Defaulted String name) {
    public LocalName {
        name = requireNonNullElse(name, "");
    }

    /** A reference with no name is none. */
    static @Nullable LocalName ifNamed(@Nullable LocalName reference) {
        return reference == null || reference.name().isEmpty() ? null : reference;
    }
}
