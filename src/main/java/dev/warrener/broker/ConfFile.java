package dev.warrener.broker;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A file in the format of {@code rabbitmq.conf}, read as RabbitMQ reads it: {@code #} starts a comment unless the value
 * is in single quotes, everything else in a value is literal, and the last of repeated keys counts. From 4.2.1, a value
 * may also be in triple single quotes, and can then hold single ones.
 */
public record ConfFile(List<Entry> entries) {
    public static final ConfFile EMPTY = new ConfFile(List.of());

    /** A line that means something. */
    public sealed interface Entry {}

    /** A key, and its value as it stands in the file: with its quotes, if it has any. */
    public record Setting(String key, String written) implements Entry {
        public String value() {
            if (written.startsWith("'''")) {
                return OUTER_QUOTES_AND_LINE_ENDS.matcher(written).replaceAll("");
            }
            return written.startsWith("'") ? written.substring(1, written.length() - 1) : written;
        }

        @Override
        public String toString() {
            return key;
        }
    }

    public record Include(String pattern) implements Entry {}

    /** The message names the line and never quotes it, since it may hold a password. */
    public static final class SyntaxException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        SyntaxException(long line, String problem) {
            super("line " + line + " " + problem, null, false, false);
        }
    }

    /** Padding every line to one absurd key would multiply the size of the file. */
    private static final int WIDEST_KEY = 80;

    private static final String END = "[ \\t]*+(?:#[^\\n]*+)?(?:\\n|\\z)";
    private static final String KEY = "[ \\t]*+([\\w.\\\\-]++)[ \\t]*+=[ \\t]*+";
    private static final String VALUE = "('''(?>(?s:.*?)''')|'[^']*+'|[^'#\\n][^#\\n]*+)";

    // RabbitMQ has no `;` comments, but manifests have them, and such a line can mean nothing else.
    private static final Pattern BLANK = Pattern.compile("[ \\t]*+(?:;[^\\n]*+)?" + END);
    private static final Pattern SETTING = Pattern.compile(KEY + VALUE + END);
    private static final Pattern INCLUDE = Pattern.compile("[ \\t]*+include[ \\t]++([\\w.*/-]++)" + END);
    private static final Pattern WITHOUT_VALUE = Pattern.compile(KEY + END);
    private static final Pattern BADLY_QUOTED = Pattern.compile(KEY + "'");
    private static final Pattern MISPLACED_DOT = Pattern.compile("^\\.|(?<!\\\\)\\.(\\.|$)|\\\\(?!\\.)");

    // The look-behinds let a run be tried once, and not again from each of its characters.
    private static final Pattern TRAILING_BLANKS = Pattern.compile("(?<![ \\t])[ \\t]++\\z");

    private static final Pattern OUTER_QUOTES_AND_LINE_ENDS = Pattern.compile("^['\\n]++|(?<!['\\n])['\\n]++\\z");

    /** Throws a {@link SyntaxException} where RabbitMQ would refuse to start. */
    public static ConfFile parse(String typed) {
        String text = plainText(typed);
        List<Entry> entries = new ArrayList<>();
        // One matcher for each pattern, since changing a matcher's pattern allocates, and would for every line.
        Matcher setting = SETTING.matcher(text);
        Matcher include = INCLUDE.matcher(text);
        Matcher blank = BLANK.matcher(text);
        int at = 0;
        while (at < text.length()) {
            if (blank.region(at, text.length()).lookingAt()) {
                at = blank.end();
            } else if (setting.region(at, text.length()).lookingAt()
                    && !MISPLACED_DOT.matcher(setting.group(1)).find()) {
                entries.add(new Setting(
                        setting.group(1),
                        TRAILING_BLANKS.matcher(setting.group(2)).replaceFirst("")));
                at = setting.end();
            } else if (include.region(at, text.length()).lookingAt()) {
                entries.add(new Include(include.group(1)));
                at = include.end();
            } else {
                long number =
                        text.substring(0, at).chars().filter(c -> c == '\n').count() + 1;
                throw new SyntaxException(number, problem(blank));
            }
        }
        return EMPTY.overlaidWith(new ConfFile(entries));
    }

    /** Without the byte-order mark and the line ends that some editors write, and none of RabbitMQ's readers expects. */
    public static String plainText(String typed) {
        return typed.replaceFirst("^\\uFEFF", "").replaceAll("\\r\\n?", "\n");
    }

    /** How to write a value so that RabbitMQ reads exactly that; empty if the format has no way. */
    public static Optional<String> quote(String value) {
        if (value.contains("$(") || value.chars().anyMatch(Character::isISOControl)) {
            return Optional.empty();
        }
        if (!value.isEmpty() && value.equals(value.strip()) && !value.contains("#") && !value.startsWith("'")) {
            return Optional.of(value);
        }
        return value.contains("'") ? Optional.empty() : Optional.of("'" + value + "'");
    }

    private static String problem(Matcher line) {
        if (line.usePattern(WITHOUT_VALUE).lookingAt()) {
            return "has no value; if the value starts with #, put it in single quotes";
        }
        if (line.usePattern(BADLY_QUOTED).lookingAt()) {
            return "has a value that starts with a single quote but does not end at the next one";
        }
        return "is not of the form `key = value`, with only letters, digits, _, - and . in the key";
    }

    /** A repeated key takes the new value in its old place, unless an included file might come between the two. */
    public ConfFile overlaidWith(ConfFile later) {
        Map<Object, Entry> merged = new LinkedHashMap<>();
        boolean pastInclude = false;
        for (Entry entry :
                Stream.concat(entries.stream(), later.entries.stream()).toList()) {
            pastInclude |= entry instanceof Include;
            Object identity = entry instanceof Setting setting ? setting.key() : entry;
            if (pastInclude) {
                merged.remove(identity);
            }
            merged.put(identity, entry);
        }
        return new ConfFile(List.copyOf(merged.values()));
    }

    public Stream<Setting> settings() {
        return entries.stream().filter(Setting.class::isInstance).map(Setting.class::cast);
    }

    public Optional<Setting> setting(String key) {
        return settings().filter(setting -> setting.key().equals(key)).findFirst();
    }

    public Optional<String> value(String key) {
        return setting(key).map(Setting::value);
    }

    /** By key, in the order of the file. */
    public Map<String, String> values() {
        Map<String, String> values = new LinkedHashMap<>();
        settings().forEach(setting -> values.put(setting.key(), setting.value()));
        return values;
    }

    /** One entry a line, with the values in a column. */
    public String text() {
        int width = Math.min(
                settings().mapToInt(setting -> setting.key().length()).max().orElse(1), WIDEST_KEY);
        StringBuilder text = new StringBuilder();
        for (Entry entry : entries) {
            if (entry instanceof Setting setting) {
                text.append(("%-" + width + "s = %s\n").formatted(setting.key(), setting.written()));
            } else if (entry instanceof Include include) {
                text.append("include ").append(include.pattern()).append('\n');
            }
        }
        return text.toString();
    }
}
