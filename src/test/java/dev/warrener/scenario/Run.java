package dev.warrener.scenario;

import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One scenario, from an empty namespace to its last line. */
final class Run {
    /** Not every step shows in the status, so the wait for a reaction ends after a poll. */
    private static final Duration REACTION = Judge.POLL_INTERVAL.plusSeconds(2);

    /** Not the trial's bound, so that a short one cannot fail a run before its first step. */
    private static final Duration CREATION = Duration.ofMinutes(10);

    private final Trial trial;
    private final Context context;
    private final Transcript transcript;
    private final OperatorProcess operator;
    private final Judge judge;
    private final Performer performer;
    private final Recovery recovery;

    Run(Trial trial, TestNamespace namespace) {
        this.trial = trial;
        operator = namespace
                .operator()
                .withVolumeRights()
                .env("BROKER_POLL_INTERVAL", Long.toString(Judge.POLL_INTERVAL.toSeconds()));
        transcript = new Transcript(trial.name() + "-" + namespace.name());
        context = Context.of(namespace, trial.scenario(), transcript);
        var freezer = new Freezer(context.pods(), transcript);
        var volumes = new Volumes(context, trial.bound());
        judge = new Judge(context, freezer);
        performer = new Performer(context, operator, judge, freezer, volumes);
        recovery = new Recovery(context, judge, freezer, volumes, trial.bound());
    }

    void play() {
        transcript.note(trial + ": " + Notation.write(trial.scenario()));
        try (Tasks tasks = context.tasks()) {
            create();
            takeSteps();
            List<String> losses = context.load().finish();
            if (!losses.isEmpty()) {
                throw new AssertionError(String.join("; ", losses));
            }
            tasks.throwIfFailed();
        } catch (RuntimeException | AssertionError e) {
            throw report(e);
        }
        conclude("passed");
    }

    private void create() {
        operator.start();
        context.resource().create(trial.scenario());
        boolean green = context.tasks()
                .await(
                        CREATION,
                        () -> context.watch()
                                .latest()
                                .filter(seen -> seen.status().isGreen())
                                .isPresent());
        if (!green) {
            throw new AssertionError(
                    "The new cluster is not green: " + context.resource().read());
        }
        context.load().start();
        context.tasks().start(judge::keepJudging);
        recovery.awaitReady(trial.scenario().replicas());
        performer.export();
    }

    private void takeSteps() {
        Scenario scenario = trial.scenario();
        Rules rules = Rules.atStart(scenario.version(), scenario.replicas());
        for (Step step : scenario.steps()) {
            transcript.note("step %-2d %s".formatted(rules.counts().size(), Notation.write(step)));
            rules = rules.after(step);
            Instant start = Instant.now();
            performer.perform(step.action());
            if (step.await() == Step.Await.REACTED) {
                awaitReaction(start);
            } else if (step.await() == Step.Await.READY) {
                recovery.awaitReady(rules.replicas());
            }
            context.tasks().pause(step.pauseSeconds());
            performer.export();
        }

        recovery.awaitReady(rules.replicas());
        if (rules.replicas() == 0) {
            transcript.note("        starting the cluster again, to read its messages");
            performer.perform(new Action.Scale(scenario.replicas()));
            recovery.awaitReady(scenario.replicas());
        }
    }

    private void awaitReaction(Instant stepStart) {
        performer.awaitOperator();
        context.tasks()
                .await(
                        REACTION,
                        () -> context.watch()
                                .latest()
                                .filter(seen -> seen.status().isCurrent()
                                        && seen.since().isAfter(stepStart))
                                .isPresent());
    }

    private AssertionError report(Throwable failure) {
        String why = failure instanceof AssertionError ? failure.getMessage() : failure.toString();
        conclude("FAILED: " + why);
        transcript.note("Replay: " + trial.replayCommand());
        context.pods().saveLogs(transcript);
        transcript.save("operator.log", operator.log());
        transcript.save("namespace.txt", context.namespace().describe());
        return new AssertionError(
                "%s failed: %s\nSteps: %s\nReplay: %s\nLogs: %s"
                        .formatted(
                                trial,
                                why,
                                Notation.write(trial.scenario()),
                                trial.replayCommand(),
                                transcript.folder()),
                failure);
    }

    private void conclude(String outcome) {
        transcript.conclude("%s | %s | %d s | %d confirmed | %d green checked | stalls %s | skipped %s | %s"
                .formatted(
                        trial,
                        Notation.write(trial.scenario()),
                        transcript.elapsed().toSeconds(),
                        context.load().confirmed(),
                        judge.approvals(),
                        context.watch().stalls(),
                        performer.skipped(),
                        outcome));
    }
}
