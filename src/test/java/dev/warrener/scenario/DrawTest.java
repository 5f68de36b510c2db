package dev.warrener.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.scenario.Step.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DrawTest {
    private static List<Scenario> seeds(int last) {
        return LongStream.rangeClosed(1, last)
                .mapToObj(seed -> Draw.scenario(seed, Draw.versionOf(seed), Trial.STEPS))
                .toList();
    }

    /** If this changes, so do the seeds that docs/faults.md names. */
    @Test
    void aSeedAlwaysDrawsTheSameSteps() {
        assertThat(seeds(20)).isEqualTo(seeds(20)).doesNotHaveDuplicates();
        assertThat(Trial.from(Map.of(), ScenarioIT.SHORT_SEED, ScenarioIT.SHORT_STEPS))
                .singleElement()
                .extracting(trial -> trial + " " + Notation.write(trial.scenario()))
                .isEqualTo("seed-193 on 4.2.5 create:3:1,grow:2/nothing,lose-volume:0/reacted+8,rotate/ready");
    }

    @Test
    void twentySeedsHaveEveryActionWaitVersionAndCount() {
        List<Step> steps = seeds(20).stream()
                .flatMap(scenario -> scenario.steps().stream())
                .toList();

        assertThat(steps).hasSize(20 * Trial.STEPS);
        assertThat(steps)
                .<Class<?>>extracting(step -> step.action().getClass())
                .containsAll(List.of(Action.class.getPermittedSubclasses()));
        assertThat(steps).extracting(Step::await).contains(Await.values());
        assertThat(seeds(20)).extracting(Scenario::version).containsAll(Scenario.VERSIONS);
        assertThat(seeds(20))
                .flatExtracting(scenario -> countsAfterEachStep(scenario))
                .containsOnly(0, 1, 2, 3, 4, 5);
    }

    @Test
    void aVolumeIsLostOnlyFromThreeOrMoreNodesAndAnotherOnlyAfterReady() {
        int secondLosses = 0;
        for (Scenario scenario : seeds(2_000)) {
            List<Integer> counts = countsAfterEachStep(scenario);
            boolean lostBefore = false;
            boolean readySince = true;
            for (int i = 0; i < scenario.steps().size(); i++) {
                Step step = scenario.steps().get(i);
                if (step.action() instanceof Action.LoseVolume) {
                    assertThat(counts.get(i)).as(Notation.write(scenario)).isGreaterThanOrEqualTo(3);
                    assertThat(readySince).as(Notation.write(scenario)).isTrue();
                    secondLosses += lostBefore ? 1 : 0;
                    lostBefore = true;
                    readySince = false;
                }
                readySince |= step.await() == Await.READY;
            }
        }
        assertThat(secondLosses).isPositive();
    }

    @Test
    void whatIsDrawnCanBeReplayedFromItsText() {
        for (Scenario scenario : seeds(2_000)) {
            Map<String, String> environment =
                    Map.of("SCENARIO_VERSION", scenario.version(), "SCENARIO_REPLAY", Notation.write(scenario));

            assertThat(Trial.from(environment, "1", 1))
                    .extracting(Trial::scenario)
                    .containsExactly(scenario);
        }
    }

    /** Worked out without {@link Rules}, so that it can disagree with them. */
    private static List<Integer> countsAfterEachStep(Scenario scenario) {
        List<Integer> counts = new ArrayList<>(List.of(scenario.replicas()));
        for (Step step : scenario.steps()) {
            int count = counts.get(counts.size() - 1);
            if (step.action() instanceof Action.Scale scale) {
                count = scale.replicas();
            } else if (step.action() instanceof Action.Replace replace) {
                count = replace.replicas();
            } else if (step.action() instanceof Action.Flip flip) {
                count = flip.counts().get(flip.counts().size() - 1);
            } else if (step.action() instanceof Action.OldExport export) {
                count = counts.get(export.afterStep());
            }
            counts.add(count);
        }
        return counts;
    }
}
