package dev.warrener.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/** Runs one scenario on one operator, in a new lab, and appends its figures to a file. {@code scripts/bench} calls it. */
public final class Bench {
    private Bench() {}

    /** Takes the scenario, the operator's name, and a shell command for each of its processes. */
    public static void main(String[] arguments) {
        Path folder = Path.of(System.getenv("BENCH_DIR"));
        Figures figures = new Figures(folder.resolve("figures.tsv"), arguments[1]);
        List<String> commands = List.of(arguments).subList(2, arguments.length);
        int status = 0;
        try {
            if (arguments[0].startsWith("data:")) {
                DataLoad.run(Integer.parseInt(arguments[0].substring("data:".length())), figures);
            } else if (arguments[0].startsWith("queues:")) {
                QueueLoad.run(Integer.parseInt(arguments[0].substring("queues:".length())), figures);
            } else {
                run(arguments[0], Site.prepare(folder, arguments[1], commands), figures);
            }
        } catch (Exception | AssertionError e) {
            e.printStackTrace(System.err);
            status = 1;
        }
        // What has been started ends with the lab.
        System.exit(status);
    }

    /** A scenario may have a size, as in {@code create:100}. */
    private static void run(String scenario, Site site, Figures figures) throws Exception {
        String[] parts = scenario.split(":", 2);
        OptionalInt size = parts.length == 2 ? OptionalInt.of(Integer.parseInt(parts[1])) : OptionalInt.empty();
        switch (parts[0]) {
            case "small" -> new Footprint(site, figures).small(size.orElse(10_000));
            case "soak" -> new Footprint(site, figures).soak(size.orElse(1000));
            case "create" -> new FleetLife(site, figures, size.orElse(1000)).create();
            case "boot" -> new FleetLife(site, figures, size.orElse(1000)).boot();
            case "shards" -> new ShardLoad(site, figures).run(size.orElse(1000));
            case "roll" -> RollLoad.run(site, figures);
            case "fleet" -> new FleetLife(site, figures, size.orElse(1000)).run();
            case "topology" -> new TopologyLoad(site, size.orElse(10_000)).run(figures);
            case "export" -> new ExportLoad(site, size.orElse(10_000)).run(figures);
            case "neighbours" -> new Neighbours(site, figures).run(size.orElse(150));
            case "estimates" -> new Estimates(site, figures).run(size.orElse(1500));
            case "create-floor" -> Floor.ofClusters(site, figures.of("floor"), size.orElse(1000));
            case "topology-floor" -> Floor.ofTopology(site, figures.of("floor"), size.orElse(10_000));
            default -> throw new IllegalArgumentException("There is no scenario called " + parts[0]);
        }
    }
}
