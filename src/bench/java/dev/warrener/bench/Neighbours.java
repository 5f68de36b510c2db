package dev.warrener.bench;

import dev.warrener.testing.HostileTenant;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** How long a team's new Queue takes on a real broker: alone, beside a hostile namespace, and after a restart. */
final class Neighbours {
    private static final String HOSTILE = "hostile";
    private static final int QUEUES = 40;
    private static final Duration BETWEEN_QUEUES = Duration.ofMillis(750);

    private final Site site;
    private final Figures figures;
    private int created;

    Neighbours(Site site, Figures figures) {
        this.site = site;
        this.figures = figures;
    }

    /** @param ballast how many Queues of 450 kB the hostile namespace adds */
    void run(int ballast) {
        var unused = new RealBroker(site);
        site.operator().start();
        timeQueues();
        measure("calm");

        site.api().post("/api/v1/namespaces", Site.json("metadata: {name: %s}", HOSTILE));
        try (HostileTenant tenant = new HostileTenant(HOSTILE, site.api()::post)) {
            tenant.createEverything();
            tenant.createBallast(ballast);
            site.audit().awaitWritten(HostileTenant.HANGING_BROKERS + ballast, Set.of("queues/status"));
            measure("beside a hostile namespace");

            site.operator().stop();
            site.operator().start();
            Instant restart = Instant.now();
            timeQueue();
            figures.add("a new Queue, the first after a restart beside it, s", Figures.seconds(restart, Instant.now()));
            measure("beside it, after a restart");
            figures.add(
                    "beside a hostile namespace: peak RSS, MB", site.operator().peakMegabytes());
        }
    }

    private void measure(String circumstances) {
        List<Double> millis = timeQueues();
        figures.add("a new Queue, " + circumstances + ", median ms", Figures.percentile(millis, 50));
        figures.add("a new Queue, " + circumstances + ", p95 ms", Figures.percentile(millis, 95));
    }

    private List<Double> timeQueues() {
        List<Double> millis = new ArrayList<>();
        for (int number = 0; number < QUEUES; number++) {
            Instant next = Instant.now().plus(BETWEEN_QUEUES);
            millis.add(timeQueue());
            Load.until(
                    "the next Queue is due",
                    Duration.ofMillis(20),
                    () -> Instant.now().isAfter(next));
        }
        return millis;
    }

    private double timeQueue() {
        String name = "timed-" + created++;
        Instant start = Instant.now();
        Declared.queue(name).create(site.api());
        Load.until(
                "the new Queue is ready",
                Duration.ofMillis(10),
                () -> TopologyLoad.isReady(site.api().get(Site.custom("queues/" + name))));
        return 1_000 * Figures.seconds(start, Instant.now());
    }
}
