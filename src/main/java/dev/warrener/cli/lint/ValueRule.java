package dev.warrener.cli.lint;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * The values that an argument or a policy's key takes.
 *
 * @param fault what is wrong with a value, if anything is
 * @param enforced whether every supported release of RabbitMQ refuses such a value
 */
record ValueRule(Function<JsonNode, Optional<String>> fault, boolean enforced) {
    static final ValueRule ANY = of(value -> Optional.empty());
    static final ValueRule TEXT =
            of(value -> unless(value.isString(), "must be text" + (value.isContainer() ? "" : ". Put it in quotes")));
    static final ValueRule BOOLEAN = of(value -> unless(value.isBoolean(), "must be true or false" + quotesOf(value)));
    static final ValueRule WHOLE = between(Long.MIN_VALUE, Long.MAX_VALUE);
    static final ValueRule COUNT = between(0, Long.MAX_VALUE);
    static final ValueRule POSITIVE = between(1, Long.MAX_VALUE);

    private static final Pattern SPAN = Pattern.compile("0*+[1-9]\\d*+[YMDhms]\\n?");
    static final ValueRule AGE = of(value -> unless(
            SPAN.matcher(value.asString("")).matches(),
            "must be a number above 0 and one of the units Y, M, D, h, m and s, such as 7D"));

    static final ValueRule OVERFLOW = oneOf("drop-head", "reject-publish", "reject-publish-dlx");
    static final ValueRule DEAD_LETTER_STRATEGY = oneOf("at-most-once", "at-least-once");
    static final ValueRule QUEUE_MODE = oneOf("default", "lazy");
    static final ValueRule RETRY_TYPE = oneOf("all", "failed", "returned", "disabled");
    static final ValueRule FILTER_SIZE = between(16, 255);

    static ValueRule between(long least, long most) {
        return of(value -> {
            if (!value.isIntegralNumber() || !value.canConvertToLong()) {
                return Optional.of("must be a whole number" + quotesOf(value));
            }
            return unless(value.longValue() >= least, "must be at least " + least)
                    .or(() -> unless(value.longValue() <= most, "must be at most " + most));
        });
    }

    static ValueRule oneOf(String... words) {
        List<String> choices = List.of(words);
        return of(value -> unless(
                choices.contains(value.asString("")),
                "must be one of " + String.join(", ", choices) + Spelling.hint(value.asString(""), choices)));
    }

    /** For a value that some release lets through, or that only a plugin looks at. */
    ValueRule advised() {
        return new ValueRule(fault, false);
    }

    Optional<Violation> check(String field, JsonNode value) {
        return fault.apply(value).map(message -> new Violation(enforced, field, message));
    }

    private static ValueRule of(Function<JsonNode, Optional<String>> fault) {
        return new ValueRule(fault, true);
    }

    private static Optional<String> unless(boolean holds, String fault) {
        return holds ? Optional.empty() : Optional.of(fault);
    }

    private static String quotesOf(JsonNode value) {
        return value.isString() ? ", not text. Write it without quotes or a unit" : "";
    }
}
