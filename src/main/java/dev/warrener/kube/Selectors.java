package dev.warrener.kube;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Evaluates a label or field selector as the API server does. */
public final class Selectors {
    private static final Pattern TERM =
            Pattern.compile("(!?)([\\w./-]+)(?:\\s*(==?|!=)\\s*([^,\\s]*)|\\s+(in|notin)\\s*\\(([^)]*)\\))?");

    private static final String NAME = "[a-zA-Z0-9]([\\w.-]{0,61}[a-zA-Z0-9])?";
    private static final String KEY = "([a-z0-9]([a-z0-9.-]*[a-z0-9])?/)?" + NAME;
    private static final String LIST = "\\(\\s*" + NAME + "(\\s*,\\s*" + NAME + ")*\\s*\\)";
    private static final String LABEL_TERM =
            "(!" + KEY + "|" + KEY + "(\\s*(==?|!=)\\s*(" + NAME + ")?|\\s+(in|notin)\\s*" + LIST + ")?)";
    private static final Pattern LABEL_SELECTOR = Pattern.compile(LABEL_TERM + "(\\s*,\\s*" + LABEL_TERM + ")*");

    private Selectors() {}

    /** Ask this of a user's text first, since {@link #matches} skips what it does not understand. */
    public static boolean isLabelSelector(String text) {
        return LABEL_SELECTOR.matcher(text).matches();
    }

    public static boolean matches(String selector, Function<String, Optional<String>> valueOf) {
        return TERM.matcher(selector).results().allMatch(term -> holds(term, valueOf.apply(term.group(2))));
    }

    private static boolean holds(MatchResult term, Optional<String> value) {
        if (term.group(3) != null) {
            return value.equals(Optional.of(term.group(4))) != term.group(3).equals("!=");
        }
        if (term.group(5) != null) {
            List<String> listed = List.of(term.group(6).strip().split("\\s*,\\s*", -1));
            return value.filter(listed::contains).isPresent() == term.group(5).equals("in");
        }
        return value.isPresent() == term.group(1).isEmpty();
    }
}
