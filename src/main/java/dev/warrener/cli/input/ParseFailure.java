package dev.warrener.cli.input;

import dev.warrener.limit.JsonLimits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A document cannot be parsed. A parser's own message is never passed on, since it quotes the line. */
final class ParseFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int line;
    private final boolean namesItsField;
    private final transient Deque<String> keys = new ArrayDeque<>();

    ParseFailure(int line, String message) {
        this(line, message, false);
    }

    private ParseFailure(int line, String message, boolean namesItsField) {
        super(message, null, false, false);
        this.line = line;
        this.namesItsField = namesItsField;
    }

    static ParseFailure tooDeep(int line) {
        return new ParseFailure(line, "this is nested more than " + JsonLimits.DEPTH + " levels deep", true);
    }

    /** Notes the key of a map around the fault, from the innermost outwards. */
    ParseFailure under(String key) {
        if (namesItsField) {
            keys.addFirst(key);
        }
        return this;
    }

    Mistake in(String file) {
        Stream<String> shown = keys.stream().dropWhile("items"::equals).takeWhile(key -> key.matches("\\w{1,80}"));
        String field = shown.limit(2).collect(Collectors.joining("."));
        return new Mistake(file, line, field, String.valueOf(getMessage()));
    }
}
