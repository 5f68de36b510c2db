package dev.warrener.broker;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds in a broker's log why it did not boot. The log quotes values, which may be secret, so no text is passed on:
 * only the names of settings, and the names of RabbitMQ's own errors.
 */
public final class BootLog {
    /** The sentence takes what the pattern captures. */
    private record Rule(Pattern pattern, String sentence) {
        Rule(String pattern, String sentence) {
            this(Pattern.compile(pattern), sentence);
        }

        Optional<String> apply(String log) {
            return pattern.matcher(log).results().findFirst().map(found -> sentence.formatted(found.group(1)));
        }
    }

    private static final String KEY = "([\\w.$-]{1,200})";

    private static final List<Rule> RULES = List.of(
            new Rule("You've tried to set " + KEY + ", but there is no setting", "there is no setting named %s"),
            new Rule("Error transforming datatype for: " + KEY, "the value of %s is not one that it takes"),
            new Rule("> " + KEY + " invalid, ", "the value of %s is invalid"),
            new Rule("Translation for '" + KEY + "' found invalid", "the settings for %s are invalid"),
            new Rule("Failed to load advanced configuration file \\S*(advanced\\.config)", "%s has a syntax error"));

    private static final String BANNER = "BOOT FAILED";
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"?|'[^'\\n]*+'|<<[^>]*+>>");

    /** An atom that leads a tuple or stands alone in one. */
    private static final Pattern ERROR_NAME = Pattern.compile("(?<=[{,\\s])[a-z]++(?:_[a-z0-9]++){1,8}(?=[,}])");

    private static final int MOST_NAMES = 3;
    private static final int LONGEST_ERROR = 1000;

    private BootLog() {}

    public static Optional<String> cause(String log) {
        Stream<String> known = RULES.stream().flatMap(rule -> rule.apply(log).stream());
        return known.findFirst().or(() -> errorNames(log));
    }

    private static Optional<String> errorNames(String log) {
        int start = log.lastIndexOf(BANNER);
        if (start < 0) {
            return Optional.empty();
        }
        String error = log.substring(start, Math.min(log.length(), start + LONGEST_ERROR));
        String unquoted = QUOTED.matcher(error).replaceAll("");
        Stream<String> atoms = ERROR_NAME.matcher(unquoted).results().map(MatchResult::group);
        String names = atoms.distinct().limit(MOST_NAMES).collect(joining(", "));
        return names.isEmpty() ? Optional.empty() : Optional.of("its boot fails with " + names);
    }
}
