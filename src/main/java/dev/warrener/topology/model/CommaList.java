package dev.warrener.topology.model;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A list as people type it: with spaces, line breaks or a comma too many. */
public final class CommaList {
    private static final Pattern SEPARATOR = Pattern.compile("[,\\r\\n\\uFEFF]");

    private CommaList() {}

    public static List<String> of(String typed) {
        return SEPARATOR
                .splitAsStream(typed)
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** The items of several lists, since each entry of an array may be a list itself. */
    public static Stream<String> ofEach(Stream<String> lists) {
        return lists.flatMap(list -> of(list).stream());
    }

    public static Stream<String> ofEach(JsonNode array) {
        return ofEach(array.valueStream().map(item -> item.asString("")));
    }
}
