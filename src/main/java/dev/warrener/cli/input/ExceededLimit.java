package dev.warrener.cli.input;

import dev.warrener.kube.Kind;
import dev.warrener.kube.ObjectLimits;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/**
 * A limit of the operator's that an object is past.
 *
 * @param field where the limit was passed, which need not be the largest field; "" if its name cannot be shown
 */
public record ExceededLimit(String field, String message) {
    public static final String REASON = "TooLarge";

    private static final Pattern LIMIT_AND_PLACE = Pattern.compile("(?s)(.*?), at (?:([\\w./-]{1,99})|.*)");

    public static Optional<ExceededLimit> of(Kind kind, ObjectNode object) {
        return ObjectLimits.excessOf(kind, object).map(text -> {
            Matcher parts = LIMIT_AND_PLACE.matcher(text);
            return parts.matches() ? of(parts.group(2) == null ? "" : parts.group(2), parts.group(1)) : of("", text);
        });
    }

    static ExceededLimit of(String field, String limit) {
        return new ExceededLimit(field, limit + ", so the operator would set it aside. Make it smaller");
    }
}
