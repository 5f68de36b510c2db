package dev.warrener.cli;

import dev.warrener.api.Condition;
import dev.warrener.cli.forecast.Redaction;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.Conditions;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The flags of a command that can stay until an operation has ended, and the waiting itself. */
final class FollowOptions {

    /** How a resource stands. */
    enum Outcome {
        UNDER_WAY,
        DONE,
        /** Waiting would not end it. */
        STUCK
    }

    record Progress(Outcome outcome, String text) {}

    private static final Set<String> HELD = Set.of(StatusReasons.ROLLOUT_PAUSED, StatusReasons.RESTART_HELD);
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
            stuck = progress.outcome() == Outcome.STUCK ? stuck + 1 : 0;
            if (progress.outcome() == Outcome.DONE || stuck == POLLS_UNTIL_STUCK) {
                return progress.outcome() == Outcome.DONE;
            }
            if (timeout > 0 && Duration.between(start, Instant.now()).toSeconds() >= timeout) {
                printer.line(0, "It has not ended after " + timeout + " s, and goes on unwatched.");
                return false;
            }
            Thread.sleep(POLL.toMillis());
        }
    }

    /** For any of our kinds, by the conditions that they have in common. */
    static Progress progressOf(KubeObject resource) {
        JsonNode status = resource.status();
        if (status.path("observedGeneration").asLong(-1) < resource.meta().generation()) {
            return new Progress(Outcome.UNDER_WAY, resource + " waits for an operator to take up its spec");
        }
        Optional<Condition> ready = Conditions.in(status, "Ready");
        String reason = ready.map(Condition::reason).orElse("NotReady");
        String text = resource + ": " + reason
                + ready.map(Condition::message)
                        .map(message -> ": " + Redaction.message(message))
                        .orElse("");
        if (Conditions.has(status, "Stalled", Condition.Status.True) || reason.equals(StatusReasons.PAUSED)) {
            return new Progress(Outcome.STUCK, text);
        }
        Optional<Condition> held = Conditions.in(status, "RestartPending")
                .filter(pending -> HELD.contains(String.valueOf(pending.reason())));
        if (held.isPresent() || (status.has("volumeMove") && PauseCommand.holdsRestarts(resource))) {
            return new Progress(
                    Outcome.STUCK,
                    resource + ": " + held.map(Condition::message).orElse("spec.rollout.paused holds its volume move"));
        }
        boolean isDone = Conditions.has(status, "Ready", Condition.Status.True)
                && !resource.meta().deleting()
                && status.path("operations").valueStream().allMatch(operation -> operation.has("endedAt"));
        return new Progress(isDone ? Outcome.DONE : Outcome.UNDER_WAY, text);
    }
}
