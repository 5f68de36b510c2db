package dev.warrener.scenario;

import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.TestNamespace;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The scenarios that the environment asks for, or else one short seed. See docs/faults.md. */
@EndToEnd
class ScenarioIT {
    static final String SHORT_SEED = "193";
    static final int SHORT_STEPS = 3;

    static List<Trial> trials() {
        return Trial.from(System.getenv(), SHORT_SEED, SHORT_STEPS);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("trials")
    void scenario(Trial trial, TestNamespace namespace) {
        new Run(trial, namespace).play();
    }
}
