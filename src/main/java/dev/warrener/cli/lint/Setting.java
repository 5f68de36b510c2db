package dev.warrener.cli.lint;

import java.util.Collection;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One argument of a declaration, or one key of a policy. */
public record Setting(String field, String key, JsonNode value) {
    /** Far more than RabbitMQ knows of, and few enough that a flood of keys is passed over quickly. */
    private static final int MOST_CHECKED = 50;

    /** Any other key may be a slipped line that holds a secret, and is not shown. */
    private static final Pattern SHOWN = Pattern.compile("[\\w.-]{1,80}");

    /** The members of the map at that field of the spec. The operator sends no nulls. */
    static Stream<Setting> in(JsonNode spec, String map) {
        return spec.path(map)
                .propertyStream()
                .filter(member -> !member.getValue().isNull())
                .limit(MOST_CHECKED)
                .map(member -> new Setting(
                        "spec." + map + (SHOWN.matcher(member.getKey()).matches() ? "." + member.getKey() : ""),
                        member.getKey(),
                        member.getValue()));
    }

    Optional<Violation> against(ValueRule rule) {
        return rule.check(field, value);
    }

    /** For an argument that is not known. The broker stores any, so one that is like no other may well be meant. */
    Optional<Violation> ifMisspelt(Collection<String> known) {
        return Spelling.closest(key, known)
                .map(meant -> Violation.warning(
                        field, "RabbitMQ does not know this argument, and ignores it. Did you mean " + meant + "?"));
    }
}
