package dev.warrener.cli;

import dev.warrener.cli.forecast.Setup;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.Ref;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the settings that each cluster would be run under, and notes where they came from. */
final class Setups {
    final Set<String> notes = new LinkedHashSet<>();

    private final Optional<Leaders> leaders;
    private final PolicyOptions options;
    private final ClusterSettings fromFlags;
    private final String version;

    Setups(Optional<Leaders> leaders, PolicyOptions options, Cli.Surroundings surroundings) {
        this.leaders = leaders;
        this.options = options;
        fromFlags = options.parse(surroundings.policyOf());
        version = surroundings.version();
    }

    Setup of(Ref cluster) {
        Optional<Leaders.Answer> answer = leaders.flatMap(running -> running.about(cluster));
        if (answer.isEmpty()) {
            leaders.ifPresent(running -> notes.add(
                    "The operator's settings are taken from the flags and the defaults, since it could not be asked: "
                            + running.trouble()));
            return new Setup(fromFlags, Map.of());
        }
        Leaders.Answer leader = answer.get();
        notes.add("The operator's settings are those of " + leader.leader());
        if (!leader.version().equals(version)) {
            notes.add("The operator is release %s and this is %s, so the two may plan differently"
                    .formatted(leader.version(), version));
        }
        return new Setup(
                options.overlay(fromFlags, leader.insight().policy()),
                leader.insight().brokers());
    }
}
