package dev.warrener.cli.input;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the word that was probably meant. */
final class Spelling {
    private static final int LONGEST_WORD = 80;

    private Spelling() {}

    static Optional<String> closest(String typed, Collection<String> known) {
        if (typed.length() > LONGEST_WORD) {
            return Optional.empty();
        }
        String word = folded(typed);
        return known.stream()
                .filter(candidate -> distance(word, folded(candidate)) <= Math.max(1, (word.length() + 1) / 3))
                .min(Comparator.comparing(candidate -> distance(word, folded(candidate))));
    }

    /** A sentence to append, or "". */
    static String hint(String typed, Collection<String> known) {
        return closest(typed, known).map(word -> ". Did you mean " + word + "?").orElse("");
    }

    private static String folded(String word) {
        return word.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
    }

    /** Levenshtein's. */
    private static int distance(String one, String other) {
        int[] row = IntStream.rangeClosed(0, other.length()).toArray();
        for (int i = 0; i < one.length(); i++) {
            int[] next = new int[row.length];
            next[0] = i + 1;
            for (int j = 0; j < other.length(); j++) {
                int replacing = row[j] + (one.charAt(i) == other.charAt(j) ? 0 : 1);
                next[j + 1] = Math.min(replacing, Math.min(row[j + 1], next[j]) + 1);
            }
            row = next;
        }
        return row[other.length()];
    }
}
