package dev.warrener.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** What the process itself costs: its start, and its memory when it has little to do or much for a long time. */
record Footprint(Site site, Figures figures) {

    private static final int SOAK_MINUTES = 30;
    private static final int SAMPLE_MINUTES = 5;

    void small(int secrets) {
        Subject operator = site.operator();
        Instant start = Instant.now();
        operator.start();
        figures.add("empty: start to ready, s", Figures.seconds(start, Instant.now()));
        site.awaitCalm();
        figures.add("empty: peak RSS, MB", operator.peakMegabytes());

        Fleet fleet = new Fleet(site, 10);
        fleet.create();
        fleet.boot();
        figures.add("10 clusters: peak RSS, MB", operator.peakMegabytes());

        String secret = Site.json("{metadata: {generateName: other-}, stringData: {key: %s}}", "x".repeat(1000));
        Load.each(secrets, number -> site.api().post(Site.path("v1", "secrets"), secret));
        site.awaitCalm();
        figures.add("10 clusters: peak RSS after " + secrets + " other Secrets came, MB", operator.peakMegabytes());

        operator.stop();
        operator.start();
        site.awaitCalm();
        figures.add("10 clusters: RSS after a restart among those Secrets, MB", operator.megabytes());
    }

    /** Each second two pods are replaced. Every tenth second a cluster is deleted and made anew. */
    void soak(int size) {
        site.operator().start();
        Fleet fleet = new Fleet(site, size);
        fleet.create();
        SimulatedNodes nodes = fleet.boot("garbagecollector", "persistentvolumeclaim-protection-controller");

        Instant start = Instant.now();
        int half = size / 2;
        CompletableFuture<Void> churn = Load.paced(2, step -> step < SOAK_MINUTES * 120, step -> {
            nodes.evict(Fleet.pod(step % half, step / half % Fleet.NODES));
            if (step % 20 == 0) {
                replace(half + step / 20 % half, nodes);
            }
        });
        for (int minute = SAMPLE_MINUTES; minute <= SOAK_MINUTES; minute += SAMPLE_MINUTES) {
            Load.pauseUntil(start.plus(Duration.ofMinutes(minute)));
            figures.add(
                    size + " clusters: RSS after " + minute + " min of churn, MB",
                    site.operator().megabytes());
        }
        churn.join();
        // A fleet that had shrunk would hide a leak.
        fleet.awaitSettled(nodes);
        figures.add(size + " clusters: peak RSS with churn, MB", site.operator().peakMegabytes());
    }

    private void replace(int cluster, SimulatedNodes nodes) {
        Http api = site.api();
        api.send("DELETE", Fleet.CLUSTERS + "/" + Fleet.name(cluster), "").required();
        String claims = Site.path("v1", "persistentvolumeclaims/persistence-");
        Load.until(
                "the claims, which outlast the rest, are gone",
                Duration.ofSeconds(1),
                () -> IntStream.range(0, Fleet.NODES)
                        .allMatch(ordinal -> api.send("GET", claims + Fleet.pod(cluster, ordinal), "")
                                        .status()
                                == 404));
        api.post(Fleet.CLUSTERS, Fleet.manifest(cluster));
        Load.pauseUntil(Instant.now().plusSeconds(5));
        nodes.spareExec(cluster);
    }
}
