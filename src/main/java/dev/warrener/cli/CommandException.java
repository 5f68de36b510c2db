package dev.warrener.cli;

/** Ends a command that has no result. The exit codes 0 and 1 are for results. */
final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    static final String USAGE_HELP = "2:A bad flag or argument, or input that cannot be read";
    static final String FAILED_HELP = "3:No answer: no cluster, no rights, no CRD or no such resource";

    final int exitCode;

    private CommandException(int exitCode, String message) {
        super(message, null, false, false);
        this.exitCode = exitCode;
    }

    static CommandException usage(String message) {
        return new CommandException(2, message);
    }

    static CommandException failed(String message) {
        return new CommandException(3, message);
    }
}
