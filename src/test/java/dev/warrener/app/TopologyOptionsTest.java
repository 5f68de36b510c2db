package dev.warrener.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.topology.TopologySettings;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyOptionsTest {
    @ParameterizedTest
    @CsvSource({"5m, PT5M", "1h30m, PT1H30M", "1.5s, PT1.5S", "2500ms, PT2.5S"})
    void theSyncPeriodIsSpelledAsInGo(String typed, Duration period) {
        assertThat(parse(Map.of("SYNC_PERIOD", typed)).orElseThrow().syncPeriod())
                .isEqualTo(period);
    }

    @ParameterizedTest
    @CsvSource({
        "SYNC_PERIOD, 60",
        "SYNC_PERIOD, 0s",
        "SYNC_PERIOD, 1d",
        "VAULT_ALLOWED_PATHS, secret/data",
        "VAULT_ALLOWED_PATHS, a=b/../c"
    })
    void aBadValueStopsTheStart(String variable, String value) {
        assertThatThrownBy(() -> parse(Map.of(variable, value))).hasMessageContaining("'" + value + "' is not");
    }

    @Test
    void topologyIsOnUnlessSwitchedOff() {
        assertThat(parse(Map.of())).isPresent();
        assertThat(parse(Map.of(), "--topology=false")).isEmpty();
        assertThat(parse(Map.of("ENABLE_TOPOLOGY", "false"))).isEmpty();
    }

    private static Optional<TopologySettings> parse(Map<String, String> environment, String... flags) {
        var options = new TopologyOptions();
        Main.commandLine(options, environment).parseArgs(flags);
        return options.settings();
    }
}
