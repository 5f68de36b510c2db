package dev.warrener.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.validate.ClusterSettings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class SettingsOptionsTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFlagWinsOverTheRunningOperatorAndLeavesItsOtherSettings(boolean openshift) {
        var options = new SettingsOptions();
        new CommandLine(options).parseArgs("--openshift=" + openshift);

        assertThat(options.overlay(settings("default", openshift), settings("running", !openshift)))
                .isEqualTo(settings("running", openshift));
    }

    private static ClusterSettings settings(String image, boolean openshift) {
        var defaults = new ClusterSettings.Defaults(image, List.of(), "updater", openshift);
        return new ClusterSettings(
                defaults, false, Set.of(), Duration.ofMinutes(1), Duration.ofMinutes(5), true, 3, null, null);
    }
}
