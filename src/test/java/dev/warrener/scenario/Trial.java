package dev.warrener.scenario;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * A scenario to run, as the environment asks for it.
 *
 * @param bound how long the cluster may take to become Ready, after a step or a remedy
 */
record Trial(String name, Scenario scenario, Duration bound) {
    static final int STEPS = 8;

    private static final Pattern RANGE = Pattern.compile("(\\d+)(?:-(\\d+))?");

    /** The defaults count only where the environment names neither seeds nor steps to replay. */
    static List<Trial> from(Map<String, String> environment, String defaultSeeds, int defaultSteps) {
        Optional<String> version = setting(environment, "SCENARIO_VERSION");
        Duration bound = Duration.ofSeconds(setting(environment, "SCENARIO_BOUND_SECONDS")
                .map(Long::valueOf)
                .orElse(600L));

        Optional<String> replay = setting(environment, "SCENARIO_REPLAY");
        if (replay.isPresent()) {
            Scenario scenario = Notation.read(version.orElse("4.2.5"), replay.get());
            Rules.check(scenario);
            return List.of(new Trial("replay", scenario, bound));
        }

        Optional<String> seeds = setting(environment, "SCENARIO_SEEDS");
        int steps = setting(environment, "SCENARIO_STEPS")
                .map(Integer::valueOf)
                .orElse(seeds.isPresent() ? STEPS : defaultSteps);
        List<Trial> trials = new ArrayList<>();
        for (long seed : seeds(seeds.orElse(defaultSeeds))) {
            Scenario scenario = Draw.scenario(seed, version.orElse(Draw.versionOf(seed)), steps);
            trials.add(new Trial("seed-" + seed, scenario, bound));
        }
        return trials;
    }

    private static List<Long> seeds(String text) {
        List<Long> seeds = new ArrayList<>();
        for (String part : text.split("[,\\s]+", -1)) {
            Matcher range = RANGE.matcher(part);
            if (!range.matches()) {
                throw new IllegalArgumentException("SCENARIO_SEEDS is a list such as 1-5,9, not " + text);
            }
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
            if (last < first) {
                throw new IllegalArgumentException("The range " + part + " in SCENARIO_SEEDS is empty");
            }
            LongStream.rangeClosed(first, last).forEach(seeds::add);
        }
        return seeds;
    }

    private static Optional<String> setting(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    String replayCommand() {
        return "OLDER_BROKERS='3.13.7 4.1.3' SCENARIO_VERSION=%s SCENARIO_REPLAY=%s scripts/test e2e ScenarioIT"
                .formatted(scenario.version(), Notation.write(scenario));
    }

    @Override
    public String toString() {
        return name + " on " + scenario.version();
    }
}
