package dev.warrener.scenario;

import java.util.List;

/**
 * A cluster to create, and the steps to take on it.
 *
 * @param classicHome the ordinal of the node that gets the idle classic queue, and so cannot simply be scaled away
 */
record Scenario(String version, int replicas, int classicHome, List<Step> steps) {
    /** Oldest first. Each can be upgraded straight to any later one. */
    static final List<String> VERSIONS = List.of("3.13.7", "4.1.3", "4.2.5");

    Scenario {
        if (!VERSIONS.contains(version)) {
            throw new IllegalArgumentException("The version must be one of " + VERSIONS + ", not " + version);
        }
        if (classicHome < 0 || classicHome >= replicas) {
            throw new IllegalArgumentException("A cluster of " + replicas + " has no node " + classicHome);
        }
        steps = List.copyOf(steps);
    }
}
