package dev.warrener.cli;

import dev.warrener.cli.forecast.OperatorState;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.Ref;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the settings that each cluster would be run under, and notes where they came from. */
final class OperatorLookup {
    final Set<String> notes = new LinkedHashSet<>();

    private final Optional<Leaders> leaders;
    private final SettingsOptions options;
    private final ClusterSettings fromFlags;
    private final String version;

    OperatorLookup(Optional<Leaders> leaders, SettingsOptions options, Cli.Context context) {
        this.leaders = leaders;
        this.options = options;
        fromFlags = options.parse(context.settingsOf());
        version = context.version();
    }

    OperatorState of(Ref cluster) {
        Optional<Leaders.Response> response = leaders.flatMap(running -> running.about(cluster));
        if (response.isEmpty()) {
            leaders.ifPresent(running -> notes.add(
                    "The operator's settings are taken from the flags and the defaults, since it could not be asked: "
                            + running.failure()));
            return new OperatorState(fromFlags, Map.of());
        }
        Leaders.Response leader = response.get();
        notes.add("The operator's settings are those of " + leader.leader());
        if (!leader.version().equals(version)) {
            notes.add("The operator is release %s and this is %s, so the two may plan differently"
                    .formatted(leader.version(), version));
        }
        return new OperatorState(
                options.overlay(fromFlags, leader.diagnostics().policy()),
                leader.diagnostics().brokers());
    }
}
