package dev.warrener.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Annotates the Services of some clusters through their specs, and times how soon the operator writes each. */
final class Edits {
    static final int PER_SECOND = 4;

    private Edits() {}

    /** In milliseconds, from the API server's answer to the edit until it receives the Service's new content. */
    static List<Double> time(Site site, int clusters) {
        Instant start = Instant.now();
        String patch = Site.json("spec: {service: {annotations: {edited-at: '%s'}}}", start);
        Map<String, Instant> edited = new ConcurrentHashMap<>();
        Load.paced(PER_SECOND, cluster -> cluster < clusters, cluster -> {
                    site.api()
                            .send("PATCH", Fleet.CLUSTERS + "/" + Fleet.name(cluster), patch)
                            .required();
                    edited.put(Fleet.name(cluster), Instant.now());
                })
                .join();

        Map<String, Instant> written = new HashMap<>();
        Load.until("the edits have reached the Services", Duration.ofSeconds(1), () -> {
            site.audit()
                    .since(start)
                    .filter(request -> request.resource().equals("services") && request.isStored())
                    .forEach(request -> written.putIfAbsent(request.name(), request.received()));
            return written.keySet().containsAll(edited.keySet());
        });
        return edited.keySet().stream()
                .map(name -> Math.max(0, Figures.seconds(edited.get(name), written.get(name)) * 1000))
                .toList();
    }
}
