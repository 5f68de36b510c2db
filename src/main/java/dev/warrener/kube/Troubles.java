package dev.warrener.kube;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What keeps informers from working. Those with one cause share one line, which is logged once. */
final class Troubles {
    /** A cause is a sentence, in which {@link #KINDS} stands for all the kinds that it holds up. */
    private record Trouble(String cause, Kind kind) {}

    static final String KINDS = "<kinds>";

    private static final Logger LOG = LoggerFactory.getLogger(Troubles.class);

    private final Set<Informer> unheard = new HashSet<>();
    private final Map<Informer, Trouble> current = new HashMap<>();
    private final Set<String> logged = new HashSet<>();

    /** Nothing is logged before this informer's first answer, so that the first line is complete. */
    void expect(Informer informer) {
        unheard.add(informer);
    }

    void heardFrom(Informer informer) {
        unheard.remove(informer);
        if (unheard.isEmpty()) {
            linesByCause().forEach((cause, line) -> {
                if (logged.add(cause)) {
                    LOG.warn("Waiting and retrying: {}", line);
                }
            });
        }
    }

    void failed(Informer informer, Kind kind, String cause) {
        current.put(informer, new Trouble(cause, kind));
        heardFrom(informer);
    }

    void recovered(Informer informer) {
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
