package dev.warrener.cli.input;

/**
 * Something wrong in a file. It never quotes a value, since that may be secret.
 *
 * @param field "" if it is not about one
 */
public record Mistake(String file, int line, String field, String message) {
    @Override
    public String toString() {
        return file + ":" + line + ": " + (field.isEmpty() ? "" : field + ": ") + message;
    }
}
