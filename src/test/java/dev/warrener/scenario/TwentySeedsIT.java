package dev.warrener.scenario;

import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.TestNamespace;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A class of its own, because naming {@link ScenarioIT} would run its long scenarios too. */
@EndToEnd
@LongScenario
class TwentySeedsIT {
    static List<Trial> trials() {
        return Trial.from(Map.of(), "1-20", Trial.STEPS);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("trials")
    void scenario(Trial trial, TestNamespace namespace) {
        new Run(trial, namespace).play();
    }
}
