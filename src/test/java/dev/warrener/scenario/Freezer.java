package dev.warrener.scenario;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Stops and continues a broker's Erlang VM. The kernel still accepts its connections, so its pod stays ready. */
final class Freezer {
    /** The file outlives a restart, so the process is checked before it gets the signal. */
    private static final String SIGNAL = """
            pid=$(cat /var/lib/rabbitmq/mnesia/rabbit@*.pid) &&
              grep -q beam "/proc/$pid/comm" && kill -s "$0" "$pid"
            """;

    private final Pods pods;
    private final Transcript transcript;
    private final Map<Pod, Instant> frozen = new ConcurrentHashMap<>();
    private volatile Instant lastThaw = Instant.MIN;

    Freezer(Pods pods, Transcript transcript) {
        this.pods = pods;
        this.transcript = transcript;
    }

    /** Returns false if no broker runs in the pod. */
    boolean freeze(Pod pod) {
        boolean stopped = pods.exec(pod, "bash", "-c", SIGNAL, "STOP").succeeded();
        if (stopped) {
            frozen.putIfAbsent(pod, Instant.now());
        }
        return stopped;
    }

    /** Also ends any other freeze of that pod. */
    synchronized void thaw(Pod pod) {
        if (!frozen.containsKey(pod)) {
            return;
        }
        for (int attempt = 1; pods.stillRuns(pod); attempt++) {
            Pods.Output output = pods.exec(pod, "bash", "-c", SIGNAL, "CONT");
            if (output.succeeded()) {
                break;
            }
            if (attempt == 10) {
                throw new IllegalStateException("The runner cannot thaw " + pod.name() + ": " + output.text());
            }
            Time.pause(Duration.ofSeconds(2));
        }
        lastThaw = Instant.now();
        frozen.keySet().removeIf(other -> other.uid().equals(pod.uid()));
        transcript.note("        " + pod.name() + " is thawed");
    }

    void thawAll() {
        List.copyOf(frozen.keySet()).forEach(this::thaw);
    }

    boolean anyIsFrozen() {
        return !frozen.isEmpty();
    }

    boolean anyWasFrozenSince(Instant time) {
        return anyIsFrozen() || lastThaw.isAfter(time);
    }

    Optional<Pod> frozenFor(Duration duration) {
        return frozen.entrySet().stream()
                .filter(entry -> Time.hasPassed(duration, entry.getValue()) && pods.stillRuns(entry.getKey()))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
