package dev.warrener.bench;

import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Many resources are declared on one real broker, and the operator is restarted over them. */
final class TopologyLoad {
    private final Site site;
    private final Subject operator;
    private final RealBroker broker;
    private final int size;

    TopologyLoad(Site site, int size) {
        this.site = site;
        this.operator = site.operator();
        this.broker = new RealBroker(site);
        this.size = size;
    }

    void run(Figures figures) {
        String label = size + " resources: ";
        operator.start();
        site.awaitCalm();
        List<Declared> resources =
                Declared.inStages("", size).stream().flatMap(List::stream).toList();
        double cpu = operator.cpuSeconds();
        double empty = operator.peakMegabytes();
        Instant start = Instant.now();
        Load.each(size, number -> resources.get(number).create(site.api()));
        figures.add(label + "create, s", Figures.seconds(start, awaitAllReady()));
        figures.add(label + "create, CPU s", operator.cpuSeconds() - cpu);
        figures.add(
                label + "create, writes each",
                (double) site.audit().writesSince(start).size() / size);
        figures.add(label + "create, broker requests each", (double) broker.requests("[A-Z]+") / size);
        figures.add(label + "peak RSS, MB", operator.peakMegabytes());
        figures.add(label + "added memory, MB", operator.peakMegabytes() - empty);

        operator.stop();
        long brokerWrites = broker.requests("PUT|POST|DELETE");
        Instant restart = Instant.now();
        operator.start();
        figures.add(label + "a new Queue after a restart is Ready in, s", timeNewQueue(restart));
        site.awaitCalm();
        figures.add(label + "a restart, broker writes for the others", (double)
                (broker.requests("PUT|POST|DELETE") - brokerWrites - 1));
        figures.add(label + "peak RSS with a restart, MB", operator.peakMegabytes());
    }

    /** Returns the time of the last status write. */
    private Instant awaitAllReady() {
        Set<String> statuses =
                Declared.PLURALS.stream().map(plural -> plural + "/status").collect(toSet());
        site.audit().awaitWritten(size, statuses);
        do {
            site.awaitCalm();
        } while (!Declared.PLURALS.stream()
                .flatMap(plural ->
                        site.api().get(Site.custom(plural)).get("items").valueStream())
                .allMatch(TopologyLoad::isReady));
        return site.audit()
                .since(Instant.EPOCH)
                .filter(request -> statuses.contains(request.resource()))
                .map(Audit.Request::answered)
                .max(Instant::compareTo)
                .orElseThrow();
    }

    /** Seen from outside, a cache is synced when its watch is opened. */
    private double timeNewQueue(Instant restart) {
        Load.until(
                "the caches are synced",
                Duration.ofMillis(50),
                () -> site.audit()
                        .since(restart)
                        .filter(request -> request.verb().equals("watch") && request.code() == 200)
                        .map(Audit.Request::resource)
                        .collect(toSet())
                        .containsAll(Declared.PLURALS));
        Instant synced = Instant.now();
        Declared.queue("new").create(site.api());
        Load.until(
                "the new Queue is ready",
                Duration.ofMillis(50),
                () -> isReady(site.api().get(Site.custom("queues/new"))));
        return Figures.seconds(synced, Instant.now());
    }

    static boolean isReady(JsonNode resource) {
        return resource.at("/status/conditions")
                .valueStream()
                .anyMatch(condition -> condition.get("type").asString().equals("Ready")
                        && condition.get("status").asString().equals("True"));
    }
}
