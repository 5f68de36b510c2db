package dev.warrener.topology.model;

import java.util.List;
import java.util.regex.Pattern;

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
}
