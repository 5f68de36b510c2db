package dev.warrener.kube.cache;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import dev.warrener.kube.Kind;
import io.reactivex.rxjava3.core.Scheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What keeps informers from working. Those with one cause share one line, which is logged once. */
final class WatchHealth {
    /** A cause is a sentence, in which {@link #KINDS} stands for all the kinds that it holds up. */
    private record Trouble(String cause, Kind kind) {}

    /** Since when an informer has made no progress, whatever the causes were. */
    private record Stall(Kind kind, long sinceMillis) {}

    static final String KINDS = "<kinds>";

    private static final Logger LOG = LoggerFactory.getLogger(WatchHealth.class);

    private final Set<Informer> awaited = new HashSet<>();
    private final Map<Informer, Trouble> current = new HashMap<>();
    private final Map<Informer, Stall> stalls = new HashMap<>();
    private final Set<String> logged = new HashSet<>();
    private final Scheduler clock;

    WatchHealth(Scheduler clock) {
        this.clock = clock;
    }

    /** Nothing is logged before this informer's first answer, so that the first line is complete. */
    void expect(Informer informer) {
        awaited.add(informer);
    }

    void heardFrom(Informer informer) {
        awaited.remove(informer);
        if (awaited.isEmpty()) {
            linesByCause().forEach((cause, line) -> {
                if (logged.add(cause)) {
                    LOG.warn("Waiting and retrying: {}", line);
                }
            });
        }
    }

    void failed(Informer informer, Kind kind, String cause) {
        stalls.putIfAbsent(informer, new Stall(kind, clock.now(MILLISECONDS)));
        current.put(informer, new Trouble(cause, kind));
        heardFrom(informer);
    }

    /** A kind without a CRD has no objects, so its cache is not behind. */
    void missing(Informer informer, Kind kind, String cause) {
        failed(informer, kind, cause);
        stalls.remove(informer);
    }

    /** For how long a watch of such a kind has made no progress; zero if all of them work. */
    Duration longestStall(Predicate<Kind> ofKind) {
        long now = clock.now(MILLISECONDS);
        return Duration.ofMillis(stalls.values().stream()
                .filter(stall -> ofKind.test(stall.kind()))
                .mapToLong(stall -> now - stall.sinceMillis())
                .max()
                .orElse(0));
    }

    void recovered(Informer informer) {
        stalls.remove(informer);
        if (current.remove(informer) != null) {
            if (current.isEmpty() && !logged.isEmpty()) {
                LOG.info("All watches work again");
            }
            logged.retainAll(linesByCause().keySet());
        }
    }

    Optional<String> summary() {
        return current.isEmpty()
                ? Optional.empty()
                : Optional.of(String.join("; ", linesByCause().values()));
    }

    private Map<String, String> linesByCause() {
        Map<String, String> lines = new TreeMap<>();
        current.values().stream()
                .collect(groupingBy(
                        Trouble::cause, mapping(trouble -> trouble.kind().plural(), toCollection(TreeSet::new))))
                .forEach((cause, kinds) -> lines.put(cause, cause.replace(KINDS, String.join(", ", kinds))));
        return lines;
    }
}
