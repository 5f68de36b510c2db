package dev.warrener.cli.input;

/** A document cannot be parsed. A parser's own message is never passed on, since it quotes the line. */
final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int line;

    Malformed(int line, String message) {
        super(message, null, false, false);
        this.line = line;
    }
}
