package dev.warrener.limit;

import java.util.List;

/** Shortens text that others have written, before it goes into a status, an event or the log. */
public final class Excerpt {
    private Excerpt() {}

    /** Hide secrets first: one that is cut in two would no longer be found. */
    public static String of(String text, int mostCharacters) {
        if (text.length() <= mostCharacters) {
            return text;
        }
        int end = mostCharacters - 3;
        return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + "...";
    }

    /** The same, with each run of white space made one blank. */
    public static String ofOneLine(String text, int mostCharacters) {
        return of(text.strip().replaceAll("\\s+", " "), mostCharacters);
    }

    /** The first few, with commas between them. */
    public static String ofNames(List<String> names, int most) {
        String first = String.join(", ", names.subList(0, Math.min(most, names.size())));
        return names.size() > most ? first + " and more" : first;
    }
}
