package dev.warrener.scenario;

import dev.warrener.scenario.Step.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;

/** Draws a scenario from a seed. A scenario with fewer steps is the beginning of one with more, but for its last wait. */
final class Draw {
    private static final List<String> START_VERSIONS = List.of("3.13.7", "4.2.5", "4.1.3", "4.2.5");
    // Five brokers are costly, and two cannot lose a pod without a wait of minutes.
    private static final List<Integer> COUNTS = List.of(0, 0, 1, 1, 1, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 5);

    private final Random random;
    /** Backups and moves are drawn apart, so that they change no other step of a seed. */
    private final Random forData;

    private final List<Step> steps = new ArrayList<>();
    private Rules rules;
    private Rules rulesBeforeLastStep;

    private Draw(long seed) {
        // Random's algorithm is fixed by its specification, but its first values are alike for seeds that are close.
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        forData = new Random(seed * 0xC2B2AE3D27D4EB4FL);
    }

    static String versionOf(long seed) {
        return START_VERSIONS.get(Math.floorMod(seed, START_VERSIONS.size()));
    }

    static Scenario scenario(long seed, String version, int length) {
        return new Draw(seed).scenario(version, length);
    }

    private Scenario scenario(String version, int length) {
        int replicas = oneOf(List.of(1, 3, 3, 3));
        int classicHome = random.nextBoolean() ? 0 : random.nextInt(replicas);
        rules = Rules.atStart(version, replicas);
        while (steps.size() < length) {
            if (rules.replicas() > 0 && forData.nextInt(8) == 0) {
                Await await = List.of(Await.NOTHING, Await.REACTED, Await.READY).get(forData.nextInt(3));
                add(new Step(
                        forData.nextBoolean() ? new Action.BackUp() : move(), await, await == Await.REACTED ? 20 : 0));
            } else {
                action().ifPresent(this::addIfAllowed);
            }
        }
        if (!steps.isEmpty()) {
            awaitReadyAfterLastStep();
        }
        return new Scenario(version, replicas, classicHome, steps);
    }

    private void addIfAllowed(Action action) {
        if (action instanceof Action.LoseVolume && rules.replicas() >= 3 && !rules.settled()) {
            awaitReadyAfterLastStep();
        }
        if (rules.objection(action).isPresent()) {
            return;
        }
        Await await = oneOf(List.of(Await.NOTHING, Await.REACTED, Await.REACTED, Await.READY));
        int pause = await == Await.REACTED ? oneOf(List.of(0, 3, 8, 20)) : 0;
        add(new Step(action, await, pause));
    }

    private void awaitReadyAfterLastStep() {
        Step last = steps.remove(steps.size() - 1);
        rules = rulesBeforeLastStep;
        add(last.untilReady());
    }

    private void add(Step step) {
        steps.add(step);
        rulesBeforeLastStep = rules;
        rules = rules.after(step);
    }

    /** Empty if the kind that was drawn has no meaning now. A kind that is listed twice is twice as likely. */
    private Optional<Action> action() {
        // Little can happen to a cluster with no pods, so it does not stay that way for long.
        if (rules.replicas() == 0 && random.nextBoolean()) {
            int count = oneOf(List.of(1, 3, 3));
            return Optional.of(random.nextBoolean() ? new Action.Scale(count) : new Action.Replace(count));
        }
        List<Supplier<Optional<Action>>> kinds = List.of(
                this::scale,
                this::scale,
                this::flip,
                this::upgrade,
                this::upgrade,
                () -> Optional.of(new Action.Configure(20 + steps.size())),
                () -> Optional.of(new Action.Misspell()),
                () -> Optional.of(new Action.Grow(rules.gibibytes() + 1)),
                () -> Optional.of(new Action.Rotate()),
                () -> pod().map(Action.Drain::new),
                () -> pod().map(Action.DeletePod::new),
                () -> Optional.of(new Action.DeleteStatefulSet()),
                () -> pod().map(Action.LoseVolume::new),
                () -> pod().map(Action.LoseVolume::new),
                () -> pod().map(ordinal -> new Action.Freeze(ordinal, oneOf(List.of(10, 45)))),
                () -> pod().map(ordinal -> new Action.Alarm(ordinal, oneOf(List.of(10, 25)))),
                () -> Optional.of(new Action.Replace(random.nextBoolean() ? rules.replicas() : oneOf(COUNTS))),
                this::oldExport,
                () -> Optional.of(new Action.KillOperator(oneOf(List.of(0, 5, 20)))));
        return oneOf(kinds).get();
    }

    private Action move() {
        long earlier = steps.stream()
                .filter(step -> step.action() instanceof Action.Move)
                .count();
        return new Action.Move(earlier % 2 == 0 ? "second" : "standard");
    }

    private Optional<Action> scale() {
        int count = oneOf(COUNTS);
        return count == rules.replicas() ? Optional.empty() : Optional.of(new Action.Scale(count));
    }

    private Optional<Action> flip() {
        int now = rules.replicas();
        if (now < 2) {
            return Optional.empty();
        }
        int fewer = 1 + random.nextInt(now - 1);
        List<Integer> counts = random.nextBoolean() ? List.of(fewer, now) : List.of(fewer, now, 0, now);
        return Optional.of(new Action.Flip(oneOf(List.of(3, 12)), counts));
    }

    private Optional<Action> upgrade() {
        return rules.newerVersions().stream().findFirst().map(Action.Upgrade::new);
    }

    private Optional<Action> oldExport() {
        return steps.isEmpty() ? Optional.empty() : Optional.of(new Action.OldExport(random.nextInt(steps.size())));
    }

    private Optional<Integer> pod() {
        return rules.replicas() == 0 ? Optional.empty() : Optional.of(random.nextInt(rules.replicas()));
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
