package dev.warrener.cli;

import dev.warrener.cli.inspect.Inspector;
import java.util.Optional;
import picocli.CommandLine.Mixin;

/** The flags of the commands that run the planner. */
final class PlanningOptions {
    @Mixin
    final KubectlOptions kubectl = new KubectlOptions();

    @Mixin
    private final OperatorOptions operator = new OperatorOptions();

    @Mixin
    private final SettingsOptions settings = new SettingsOptions();

    /** With no server there is no operator to ask, and only the flags count. */
    OperatorLookup operators(Optional<Inspector> server, Cli.Context context) {
        return new OperatorLookup(server.map(api -> new Leaders(api, operator)), settings, context);
    }
}
