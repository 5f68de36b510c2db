package dev.warrener.api;

import static java.lang.annotation.ElementType.RECORD_COMPONENT;
import static java.lang.annotation.ElementType.TYPE;
import static java.lang.annotation.ElementType.TYPE_USE;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/**
 * What a CRD says about a field beyond its Java type. Constraints annotate types, so they also fit the items of a list:
 * {@code List<@MaxLength(100) String>}. Run {@code scripts/generate} after changing one.
 */
public final class Schema {
    private Schema() {}

    /** The text that {@code kubectl explain} and the field reference show. */
    @Retention(RUNTIME)
    @Target({RECORD_COMPONENT, TYPE})
    public @interface Doc {
        String value();
    }

    /** The API server fills in an absent field with the value that the record's constructor gives it. */
    @Retention(RUNTIME)
    @Target(RECORD_COMPONENT)
    public @interface Defaulted {}

    @Retention(RUNTIME)
    @Target(RECORD_COMPONENT)
    public @interface Required {}

    /** The API server refuses a change while the resource is Ready. Leaving the field out is the same as giving its empty value. */
    @Retention(RUNTIME)
    @Target(RECORD_COMPONENT)
    public @interface Immutable {}

    /** Takes the schema from another type: for a value that is easier to use in one form and declared in another. */
    @Retention(RUNTIME)
    @Target(TYPE_USE)
    public @interface ShapedLike {
        Class<?> value();
    }

    @Retention(RUNTIME)
    @Target(TYPE_USE)
    public @interface Minimum {
        int value();
    }

    /** The API server refuses a larger number unless it is stored already, so such a resource can still be edited. */
    @Retention(RUNTIME)
    @Target(TYPE_USE)
    public @interface MaximumIfChanged {
        int value();
    }

    @Retention(RUNTIME)
    @Target(TYPE_USE)
    public @interface MaxLength {
        int value();
    }

    @Retention(RUNTIME)
    @Target(TYPE_USE)
    public @interface MaxItems {
        int value();
    }

    /** A regular expression in RE2 syntax. */
    @Retention(RUNTIME)
    @Target(TYPE_USE)
    public @interface Matches {
        String value();
    }

    /** An OpenAPI string format, such as {@code date-time}. */
    @Retention(RUNTIME)
    @Target(TYPE_USE)
    public @interface Format {
        String value();
    }

    /**
     * A CEL validation, on one field or on a whole record. A rule for new objects also needs an entry in the commands'
     * {@code CrossFieldRules}.
     */
    @Retention(RUNTIME)
    @Target(TYPE_USE)
    @Repeatable(Rules.class)
    public @interface Rule {
        String rule();

        String message();
    }

    @Retention(RUNTIME)
    @Target(TYPE_USE)
    public @interface Rules {
        Rule[] value();
    }
}
