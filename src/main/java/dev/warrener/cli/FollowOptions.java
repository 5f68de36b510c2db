package dev.warrener.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The flags of a command that can stay until an operation has ended, and the waiting itself. */
final class FollowOptions {

    private static final Duration POLL = Duration.ofSeconds(1);

    /** A label or an annotation that has just ended a hold changes no generation, so the status may be from before it. */
    private static final int POLLS_UNTIL_STUCK = 4;

    @Option(
            names = {"-f", "--follow"},
            description = "Show the progress until it has ended, or needs a person.")
    private boolean follow;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "When to stop following. By default never.")
    private long timeout;

    boolean isAsked() {
        if (timeout < 0 || (timeout > 0 && !follow)) {
            throw CommandException.usage("--timeout takes a number of seconds above 0, and needs --follow");
        }
        return follow;
    }

    /** Prints each new state on standard error, and returns whether the last was a success. */
    boolean await(PrintWriter err, Supplier<Progress> observe) throws InterruptedException {
        Printer printer = new Printer(err);
        Instant start = Instant.now();
        String shown = "";
        int stuck = 0;
        while (true) {
            Progress progress = observe.get();
            if (!progress.text().equals(shown)) {
                shown = progress.text();
                printer.line(0, Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + shown);
                err.flush();
            }
            stuck = progress.outcome() == Progress.Outcome.STUCK ? stuck + 1 : 0;
            if (progress.outcome() == Progress.Outcome.DONE || stuck == POLLS_UNTIL_STUCK) {
                return progress.outcome() == Progress.Outcome.DONE;
            }
            if (timeout > 0 && Duration.between(start, Instant.now()).toSeconds() >= timeout) {
                printer.line(0, "It has not ended after " + timeout + " s, and goes on unwatched.");
                return false;
            }
            Thread.sleep(POLL.toMillis());
        }
    }
}
