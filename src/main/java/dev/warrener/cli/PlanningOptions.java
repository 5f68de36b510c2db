package dev.warrener.cli;

import dev.warrener.kube.inspect.Inspector;
import java.util.Optional;
import picocli.CommandLine.Mixin;

/** The flags of the commands that run the planner. */
final class PlanningOptions {
    @Mixin
    final KubectlOptions kubectl = new KubectlOptions();

    @Mixin
    private final OperatorOptions operator = new OperatorOptions();

    @Mixin
    private final PolicyOptions policy = new PolicyOptions();

    /** With no server there is no operator to ask, and only the flags count. */
    Setups setups(Optional<Inspector> server, Cli.Surroundings surroundings) {
        return new Setups(server.map(api -> new Leaders(api, operator)), policy, surroundings);
    }
}
