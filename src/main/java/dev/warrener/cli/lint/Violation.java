package dev.warrener.cli.lint;

/**
 * Something wrong with a field. It never quotes a value, since that may be secret.
 *
 * @param certain whether every supported release of RabbitMQ refuses it, whatever its plugins
 */
public record Violation(boolean certain, String field, String message) {
    static Violation mistake(String field, String message) {
        return new Violation(true, field, message);
    }

    static Violation warning(String field, String message) {
        return new Violation(false, field, message);
    }

    Violation asWarning() {
        return warning(field, message);
    }

    static Violation unknownType(String field, String choices, String hint) {
        return warning(field, "is none of " + choices + ", so the broker refuses it unless a plugin adds it" + hint);
    }
}
