package dev.warrener.cluster.render;

/** Removes comments and spare white space from source text, and leaves whatever is quoted alone. */
final class Comments {

    /** @param shell whether the text is a shell script, and not Erlang terms */
    static String stripped(String text, boolean shell) {
        StringBuilder kept = new StringBuilder();
        String missing = "";
        int at = 0;
        while (at < text.length()) {
            char next = text.charAt(at);
            // In the shell a comment starts only where a word could.
            boolean comment = shell ? next == '#' && (at == 0 || !missing.isEmpty()) : next == '%';
            if (comment) {
                int lineEnd = text.indexOf('\n', at);
                at = lineEnd < 0 ? text.length() : lineEnd;
            } else if (next == ' ' || next == '\t' || next == '\n') {
                missing = shell && (next == '\n' || missing.equals("\n")) ? "\n" : " ";
                at++;
            } else {
                int end = Math.min(tokenEnd(text, at, shell), text.length());
                boolean spare = kept.isEmpty()
                        || (!shell && (isPunctuation(next) || isPunctuation(kept.charAt(kept.length() - 1))));
                kept.append(spare ? "" : missing).append(text, at, end);
                missing = "";
                at = end;
            }
        }
        return kept.toString();
    }

    /** Erlang needs no space on either side of these. */
    private static boolean isPunctuation(char character) {
        return "[]{},".indexOf(character) >= 0;
    }

    private static int tokenEnd(String text, int start, boolean shell) {
        char first = text.charAt(start);
        if (first == '\\') {
            return start + 2;
        }
        // Here-documents and triple-quoted strings have rules of their own, so from there on every change counts.
        if (text.startsWith(shell ? "<<" : "\"\"\"", start)) {
            return text.length();
        }
        if (shell && text.startsWith("${", start)) {
            int brace = text.indexOf('}', start);
            return brace < 0 ? text.length() : brace + 1;
        }
        if (first == '$' && !shell) {
            return start + (text.startsWith("\\", start + 1) ? 3 : 2);
        }
        if (first != '"' && first != '\'') {
            return start + 1;
        }
        boolean hasEscapes = !(shell && first == '\'');
        int at = start + 1;
        while (at < text.length() && text.charAt(at) != first) {
            at += hasEscapes && text.charAt(at) == '\\' ? 2 : 1;
        }
        return at + 1;
    }
}
