package dev.warrener.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrialTest {
    @Test
    void seedsAreAListWithRanges() {
        List<Trial> trials = Trial.from(Map.of("SCENARIO_SEEDS", "2-4,9"), "1", 3);

        assertThat(trials)
                .extracting(Trial::toString)
                .containsExactly("seed-2 on 4.1.3", "seed-3 on 4.2.5", "seed-4 on 3.13.7", "seed-9 on 4.2.5");
        assertThat(trials.get(0).scenario().steps()).hasSize(8);
    }

    @Test
    void theVersionAndTheLengthCanBeSet() {
        Scenario scenario = Trial.from(Map.of("SCENARIO_VERSION", "3.13.7", "SCENARIO_STEPS", "12"), "1", 3)
                .get(0)
                .scenario();

        assertThat(scenario.version()).isEqualTo("3.13.7");
        assertThat(scenario.steps()).hasSize(12);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rotate/ready                                         | starts with create
            create:3:3                                           | has no node 3
            create:3:0,rotate                                    | ends in
            create:3:0,reboot/ready                              | No action is called reboot
            create:3:0,freeze:1/ready                            | argument is missing
            create:3:0,rotate:1/ready                            | too many arguments
            create:3:0,scale:6/ready                             | from 0 to 5
            create:3:0,delete-pod:3/ready                        | no such pod
            create:3:0,old-export:1/ready                        | not been taken yet
            create:3:0,upgrade:4.1.3/ready                       | versions after 4.2.5
            create:3:0,flip:3-1:3/ready                          | starts with a scale down
            create:1:0,lose-volume:0/ready                       | three or more
            create:3:0,delete-pod:1/nothing,lose-volume:0/ready  | Ready cluster
            create:3:0,lose-volume:1/reacted,lose-volume:0/ready | Ready cluster
            create:3:0,lose-volume:1/reacted,delete-pod:0/ready  | no other node
            """)
    void aReplayThatMakesNoSenseOrThatTheDocsForbidIsRefused(String steps, String why) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Trial.from(Map.of("SCENARIO_REPLAY", steps), "1", 3))
                .withMessageContaining(why);
    }
}
