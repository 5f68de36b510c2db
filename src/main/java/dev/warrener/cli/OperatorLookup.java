package dev.warrener.cli;

import dev.warrener.cli.forecast.Forecaster;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.Ref;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Mixin;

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

    Forecaster.OperatorState of(Ref cluster) {
        Optional<Leaders.Response> response = leaders.flatMap(running -> running.about(cluster));
        if (response.isEmpty()) {
            leaders.ifPresent(running -> notes.add(
                    "The operator's settings are taken from the flags and the defaults, since it could not be asked: "
                            + running.failure()));
            return new Forecaster.OperatorState(fromFlags, Map.of());
        }
        Leaders.Response leader = response.get();
        notes.add("The operator's settings are those of " + leader.leader());
        if (!leader.version().equals(version)) {
            notes.add("The operator is release %s and this is %s, so the two may plan differently"
                    .formatted(leader.version(), version));
        }
        return new Forecaster.OperatorState(
                options.overlay(fromFlags, leader.diagnostics().policy()),
                leader.diagnostics().brokers());
    }

    /** The flags of the commands that run the planner. */
    static final class Options {
        @Mixin
        final KubectlOptions kubectl = new KubectlOptions();

        @Mixin
        private final Leaders.Options operator = new Leaders.Options();

        @Mixin
        private final SettingsOptions settings = new SettingsOptions();

        /** With no server there is no operator to ask, and only the flags count. */
        OperatorLookup operators(Optional<Inspector> server, Cli.Context context) {
            return new OperatorLookup(server.map(api -> new Leaders(api, operator)), settings, context);
        }
    }
}
