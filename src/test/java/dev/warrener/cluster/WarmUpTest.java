package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.warrener.cluster.validate.ClusterSettings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarmUpTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noDefaultImageKeepsTheOperatorFromStarting(boolean controlImages) {
        for (String image : List.of(Fixtures.IMAGE, "white space", "x".repeat(2000))) {
            ClusterSettings.Defaults defaults = new ClusterSettings.Defaults(image, List.of(), "updater:1", true);
            Duration minute = Duration.ofMinutes(1);
            ClusterSettings settings =
                    new ClusterSettings(defaults, controlImages, Set.of(), minute, minute, true, 1, null, null);

            assertThatNoException().isThrownBy(() -> WarmUp.run(settings));
        }
    }
}
