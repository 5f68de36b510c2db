package dev.warrener.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A fleet is created, rests, and then suffers what fleets do. */
final class FleetLife {
    private static final Duration REST =
            Duration.ofSeconds(Long.parseLong(System.getenv().getOrDefault("REST_SECONDS", "300")));
    private static final Duration LAST_EVENT = Duration.ofSeconds(1);
    private static final int POD_CHANGES_PER_SECOND = 10;
    private static final int CHURN_AROUND_EDITS = 10;

    private final Site site;
    private final Subject operator;
    private final Figures figures;
    private final Fleet fleet;
    private final int size;

    private double emptyMegabytes;

    FleetLife(Site site, Figures figures, int size) {
        this.site = site;
        this.operator = site.operator();
        this.figures = figures;
        this.fleet = new Fleet(site, size);
        this.size = size;
    }

    /** No controller runs yet, so the time is the operator's and the API server's alone. */
    void create() {
        operator.start();
        site.awaitCalm();
        Instant start = Instant.now();
        double cpu = operator.cpuSeconds();
        emptyMegabytes = operator.peakMegabytes();
        add("create, s", Figures.seconds(start, fleet.create()));
        add("create, CPU s", operator.cpuSeconds() - cpu);
        add("create, added memory, MB", operator.peakMegabytes() - emptyMegabytes);
        // An operator that polls for its pods is never calm, so the count ends when the last event can be expected.
        Load.pauseUntil(Instant.now().plus(LAST_EVENT));
        add("create, writes each", (double) site.audit().writesSince(start).size() / size);
    }

    SimulatedNodes boot() {
        create();
        SimulatedNodes nodes = fleet.boot();
        add(
                "writes each, until all pods are ready",
                (double) site.audit().writesSince(Instant.EPOCH).size() / size);
        add("peak RSS once their pods are ready, MB", operator.peakMegabytes());
        add("added memory once their pods are ready, MB", operator.peakMegabytes() - emptyMegabytes);
        return nodes;
    }

    void run() {
        SimulatedNodes nodes = boot();
        rest(nodes);
        timeEdits("idle");
        site.awaitCalm();
        makeNoise();
        upgradeNodes(nodes);
        editDuringChurn(nodes);
        restart();
        add("peak RSS over all of this, MB", operator.peakMegabytes());
    }

    private void rest(SimulatedNodes nodes) {
        Instant start = Instant.now();
        double cpu = operator.cpuSeconds();
        long calls = nodes.managementRequests();
        Load.pauseUntil(start.plus(REST));

        String span = "at rest for " + REST.toSeconds() + " s, ";
        add(span + "writes", site.audit().writesSince(start).size());
        add(span + "% of a core", (operator.cpuSeconds() - cpu) * 100 / REST.toSeconds());
        add(span + "broker requests", (double) (nodes.managementRequests() - calls));
    }

    /** Ten times for each cluster, another controller changes an annotation of its own on one of the children. */
    private void makeNoise() {
        List<String> children = List.of(
                Site.path("v1", "services/NAME"),
                Site.path("v1", "configmaps/NAME-server-conf"),
                Site.path("v1", "secrets/NAME-erlang-cookie"),
                Site.path("v1", "serviceaccounts/NAME-server"),
                Site.path("apps/v1", "statefulsets/NAME-server"));
        Instant start = Instant.now();
        double reconciles = operator.reconciles();
        int changes = size * 10;
        Load.each(
                changes,
                number -> site.api()
                        .send(
                                "PATCH",
                                children.get(number / size % children.size())
                                        .replace("NAME", Fleet.name(number % size)),
                                "{\"metadata\": {\"annotations\": {\"example.com/seen\": \"" + number + "\"}}}")
                        .required());
        site.awaitCalm();

        add(
                changes + " irrelevant changes, writes",
                site.audit().writesSince(start).size());
        add(changes + " irrelevant changes, reconciles", operator.reconciles() - reconciles);
    }

    /** A fifth of the clusters have a pod on each of three nodes, which are drained in turn. */
    private void upgradeNodes(SimulatedNodes nodes) {
        Instant start = Instant.now();
        double reconciles = operator.reconciles();
        int clusters = size / 5;
        for (int ordinal : IntStream.range(0, Fleet.NODES).toArray()) {
            Load.each(clusters, cluster -> nodes.evict(Fleet.pod(cluster, ordinal)));
            fleet.awaitSettled(nodes);
        }

        int pods = clusters * Fleet.NODES;
        List<Audit.Request> writes = site.audit().writesSince(start);
        add(pods + " pods replaced, writes", writes.size());
        add(pods + " pods replaced, child writes", (double)
                writes.stream().filter(Audit.Request::isChildWrite).count());
        add(pods + " pods replaced, reconciles a pod", (operator.reconciles() - reconciles) / pods);
    }

    /** Round the clusters that are not edited, a pod fails its probe; in the next round it passes again. */
    private void editDuringChurn(SimulatedNodes nodes) {
        int first = editedClusters();
        int churning = size - first;
        Instant start = Instant.now();
        int seconds = 2 * CHURN_AROUND_EDITS + first / Edits.PER_SECOND;
        CompletableFuture<Void> churn = Load.paced(
                POD_CHANGES_PER_SECOND,
                number -> number < seconds * POD_CHANGES_PER_SECOND,
                number -> nodes.report(Fleet.pod(first + number % churning, 2), number / churning % 2 == 1));
        Load.pauseUntil(start.plusSeconds(CHURN_AROUND_EDITS));
        timeEdits("while " + POD_CHANGES_PER_SECOND + " pods a second change");

        churn.join();

        Load.each(churning, cluster -> nodes.report(Fleet.pod(first + cluster, 2), true));
        fleet.awaitSettled(nodes);
    }

    private void restart() {
        Instant start = Instant.now();
        restartAndAwaitFirstPass();
        site.awaitCalm();
        add("a restart, writes", site.audit().writesSince(start).size());

        restartAndAwaitFirstPass();
        timeEdits("while the others are first listed");
    }

    private void restartAndAwaitFirstPass() {
        operator.stop();
        operator.start();
        Load.until("the operator has begun", Duration.ofMillis(250), () -> operator.reconciles() > 0);
    }

    private void timeEdits(String when) {
        List<Double> millis = Edits.time(site, editedClusters());
        add("edit to write " + when + ", median ms", Figures.percentile(millis, 50));
        add("edit to write " + when + ", p99 ms", Figures.percentile(millis, 99));
    }

    private int editedClusters() {
        return size / 10;
    }

    private void add(String measure, double value) {
        figures.add(size + " clusters: " + measure, value);
    }
}
