package dev.warrener.broker;

import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites the INI forms in one text as {@code rabbitmq.conf}. Every line keeps its number. */
final class IniReader {
    private static final String REST_OF_LINE = "\\h*+(?:[#;][^\\n]*+)?(?=\\n|\\z)";
    private static final Pattern ASSIGNMENT = Pattern.compile("(\\h*+)(\"?)([\\w.\\\\-]++)\\2\\h*+[=:]\\h*+");
    private static final Pattern SINGLE_QUOTED = Pattern.compile("('''(?>(?s:.*?)''')|'[^']*+')" + REST_OF_LINE);
    private static final Pattern INI_QUOTED = Pattern.compile("(\"\"\"|[\"`])((?>[^\\n]*?(?=\\1)))\\1" + REST_OF_LINE);
    private static final Pattern WITHOUT_MEANING = Pattern.compile("(?:\\h*+\\[DEFAULT])?" + REST_OF_LINE);
    private static final Pattern INDENT = Pattern.compile("\\h*+");
    private static final Pattern OUTER_BLANKS = Pattern.compile("^\\h++|(?<!\\h)\\h++\\z");
    private static final Pattern SEMICOLON_COMMENT = Pattern.compile("\\h;");
    private static final Pattern NUMBER_OR_FLAG = Pattern.compile("\\d[\\d.]*+(?:[KMG]i?B)?|true|false");
    private static final Pattern SECRET_KEY = Pattern.compile("pass|secret");

    /** These hold HTTP headers, whose parts are separated by semicolons. */
    private static final Pattern HEADER_KEY = Pattern.compile("\\.(?:csp|hsts)\\.policy\\z|\\.headers\\.");

    final Set<String> cutAtHash = new LinkedHashSet<>();
    final Set<String> withSemicolon = new LinkedHashSet<>();

    private final String text;
    private final AdditionalConfig.Semicolon doubtful;
    private final StringBuilder conf = new StringBuilder();

    IniReader(String text, AdditionalConfig.Semicolon doubtful) {
        this.text = text;
        this.doubtful = doubtful;
    }

    static boolean needsNoQuotes(String value) {
        boolean isMisread = value.startsWith("'") || value.contains("#") || value.contains("\n");
        return !value.isEmpty() && value.equals(stripped(value)) && !isMisread;
    }

    String asConf() {
        for (int start = 0; start < text.length(); ) {
            start = readEntry(start) + 1;
            conf.append('\n');
        }
        return conf.toString();
    }

    /** Returns where the entry ends. */
    private int readEntry(int start) {
        Matcher assignment = at(start, ASSIGNMENT);
        if (!assignment.lookingAt()) {
            return at(start, WITHOUT_MEANING).lookingAt() ? endOfLine(start) : copyLine(start);
        }
        String key = assignment.group(3);
        cutAtHash.remove(key);
        withSemicolon.remove(key);

        Matcher single = at(assignment.end(), SINGLE_QUOTED);
        if (single.lookingAt()) {
            write(key, single.group(1));
            return single.end();
        }
        Matcher quoted = at(assignment.end(), INI_QUOTED);
        Optional<String> written = quoted.lookingAt() ? written(quoted.group(2)) : Optional.empty();
        if (written.isPresent()) {
            write(key, written.get());
            return quoted.end();
        }
        if (assignment.end() == text.length() || "'#\n".indexOf(text.charAt(assignment.end())) >= 0) {
            return copyLine(start);
        }
        return readBareValue(key, assignment.end(), assignment.group(1).length());
    }

    private int readBareValue(String key, int start, int indent) {
        StringBuilder value = new StringBuilder();
        int from = start;
        int end = endOfLine(from);
        int joined = 0;
        while (goesOn(from, end, indent)) {
            value.append(text, from, end - 1);
            from = end + 1 + indentAt(end + 1);
            end = endOfLine(from);
            joined++;
        }
        value.append(text, from, end);
        write(key, stripped(beforeSemicolon(key, beforeHash(key, value.toString()))));
        conf.append("\n".repeat(joined));
        return end;
    }

    /** A value may also just end in a backslash, so what follows must not be an entry of its own. */
    private boolean goesOn(int from, int end, int indent) {
        if (end == text.length()
                || text.charAt(end - 1) != '\\'
                || text.substring(from, end).contains("#")) {
            return false;
        }
        int next = end + 1;
        boolean isEntry = at(next, ASSIGNMENT).lookingAt() && indentAt(next) <= indent;
        return !isEntry && !at(next, WITHOUT_MEANING).lookingAt();
    }

    private String beforeHash(String key, String value) {
        int hash = value.indexOf('#');
        if (hash < 0) {
            return value;
        }
        String before = value.substring(0, hash);
        if (before.equals(stripped(before))
                && !SEMICOLON_COMMENT.matcher(before).find()) {
            cutAtHash.add(key);
        }
        return before;
    }

    private String beforeSemicolon(String key, String value) {
        Matcher comment = SEMICOLON_COMMENT.matcher(value);
        String kept = comment.find() ? value.substring(0, comment.start()) : value;
        int semicolon = kept.indexOf(';');
        if (semicolon <= 0) {
            return kept;
        }
        String before = kept.substring(0, semicolon);
        if (NUMBER_OR_FLAG.matcher(before).matches() && !SECRET_KEY.matcher(key).find()) {
            return before;
        }
        boolean cuts = doubtful == AdditionalConfig.Semicolon.STARTS_A_COMMENT;
        if (cuts || !HEADER_KEY.matcher(key).find()) {
            withSemicolon.add(key);
        }
        return cuts ? before : kept;
    }

    /** Single quotes inside other quotes are how a manifest gets them past an INI reader. */
    private static Optional<String> written(String value) {
        if (needsNoQuotes(value) || value.matches("'[^']*+'")) {
            return Optional.of(value);
        }
        return value.contains("'") ? Optional.empty() : Optional.of("'" + value + "'");
    }

    private void write(String key, String value) {
        conf.append(key).append(" = ").append(value);
    }

    private int copyLine(int start) {
        int end = endOfLine(start);
        conf.append(text, start, end);
        return end;
    }

    private int endOfLine(int from) {
        int end = text.indexOf('\n', from);
        return end < 0 ? text.length() : end;
    }

    private int indentAt(int start) {
        Matcher indent = at(start, INDENT);
        return indent.lookingAt() ? indent.end() - start : 0;
    }

    private Matcher at(int start, Pattern pattern) {
        return pattern.matcher(text).region(start, text.length());
    }

    private static String stripped(String value) {
        return OUTER_BLANKS.matcher(value).replaceAll("");
    }
}
