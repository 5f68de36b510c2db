package dev.warrener.api;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Gives the ways of leaving a field out one reading. */
public final class Absent {
    private Absent() {}

    /** Reads an absent primitive as 0 or false, which Jackson otherwise refuses. */
    @Retention(RetentionPolicy.RUNTIME)
    @JacksonAnnotationsInside
    @JsonSetter(nulls = Nulls.AS_EMPTY)
    public @interface AsZero {}

    /** Templating tools write {@code ""} for a value that is not set. */
    public static @Nullable String ifEmpty(@Nullable String text) {
        return text == null || text.isEmpty() ? null : text;
    }

    public static <T> List<T> asEmpty(@Nullable List<T> list) {
        return list == null ? List.of() : List.copyOf(list);
    }

    /** Sorted by key, so that whatever is rendered from the map is the same in every process. */
    public static <V> Map<String, V> asEmpty(@Nullable Map<String, V> map) {
        return map == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(map));
    }

    public static ObjectNode asEmpty(@Nullable ObjectNode tree) {
        return tree == null ? tree() : tree;
    }

    public static ObjectNode tree() {
        return JsonNodeFactory.instance.objectNode();
    }
}
