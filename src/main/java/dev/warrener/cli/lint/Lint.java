package dev.warrener.cli.lint;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Checks one resource against what RabbitMQ takes, where its schema allows any word or any map. */
public final class Lint {
    private static final ValueRule MATCH =
            ValueRule.oneOf("all", "any", "all-with-x", "any-with-x").advised();
    private static final Pattern DELETE_AFTER = Pattern.compile("|never|queue-length|\\s*+\\d++\\s*+");
    private static final List<String> TAGS =
            List.of("administrator", "impersonator", "management", "monitoring", "policymaker");
    private static final int MOST_TAGS_CHECKED = 50;

    private Lint() {}

    /** The spec must fit its schema. */
    public static List<Violation> check(Kind kind, JsonNode spec) {
        Stream<Violation> violations = switch (kind.name()) {
            case "Queue" -> QueueRules.check(spec);
            case "Exchange" -> ExchangeRules.check(spec);
            case "Policy" -> Stream.concat(patterns(spec, "pattern"), PolicyRules.check(spec, false));
            case "OperatorPolicy" -> Stream.concat(patterns(spec, "pattern"), PolicyRules.check(spec, true));
            case "Permission", "TopicPermission" ->
                patterns(spec, "permissions.configure", "permissions.write", "permissions.read");
            case "Binding" -> binding(spec);
            case "Shovel" -> shovel(spec);
            case "User" -> tags(spec.path("tags"));
            default -> Stream.empty();
        };
        return violations.toList();
    }

    /** The broker's regular expressions are not Java's, so only the usual slip is looked for. */
    private static Stream<Violation> patterns(JsonNode spec, String... fields) {
        return Stream.of(fields)
                .filter(field -> Json.text(spec, "/" + field.replace('.', '/')).startsWith("*"))
                .map(field -> Violation.mistake(
                        "spec." + field, "is a regular expression, which cannot start with *. For any text, write .*"));
    }

    /** Only a headers exchange looks at it. */
    private static Stream<Violation> binding(JsonNode spec) {
        return Setting.in(spec, "arguments")
                .filter(setting -> setting.key().equals("x-match"))
                .flatMap(setting -> setting.against(MATCH).stream());
    }

    /** A shovel's queue may be on a broker of any release. */
    private static Stream<Violation> shovel(JsonNode spec) {
        Stream<Violation> ends = Stream.of("deleteAfter", "srcDeleteAfter")
                .filter(field ->
                        !DELETE_AFTER.matcher(Json.text(spec, "/" + field)).matches())
                .map(field ->
                        Violation.mistake("spec." + field, "must be never, queue-length or a number of messages"));
        Stream<Violation> queues = Stream.of("srcQueueArgs", "destQueueArgs")
                .flatMap(map -> QueueRules.arguments(
                        spec, map, spec.path(map).path(QueueRules.TYPE_ARGUMENT).asString("")))
                .map(Violation::asWarning);
        return Stream.concat(ends, queues);
    }

    /** The broker stores any tag, and only its own grant anything. */
    private static Stream<Violation> tags(JsonNode tags) {
        return IntStream.range(0, Math.min(tags.size(), MOST_TAGS_CHECKED))
                .boxed()
                .flatMap(index -> {
                    String tag = tags.path(index).asString("").strip();
                    return Spelling.closest(tag.equals("admin") ? "administrator" : tag, TAGS)
                            .filter(meant -> !meant.equals(tag))
                            .map(meant -> Violation.warning(
                                    "spec.tags[" + index + "]", "this tag grants nothing. Did you mean " + meant + "?"))
                            .stream();
                });
    }
}
