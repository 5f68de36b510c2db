package dev.warrener.bench;

import static java.util.stream.Collectors.joining;

import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The management API of every simulated pod. All their addresses lead here, and the Host header tells which is meant. */
final class SimulatedManagement {
    private final Predicate<String> isRunning;
    private final AtomicLong requests = new AtomicLong();

    SimulatedManagement(Predicate<String> isRunning) {
        this.isRunning = isRunning;
        Http.VERTX.createHttpServer().requestHandler(this::answer).listen(15672).await();
    }

    long requests() {
        return requests.get();
    }

    private void answer(HttpServerRequest request) {
        requests.incrementAndGet();
        String host = request.authority().host().split("\\.", 2)[0];
        String body = switch (request.path()) {
            case "/api/overview" -> """
                        {"node": "rabbit@%s.nodes", "rabbitmq_version": "4.2.5", "erlang_version": "27.3.4",
                         "object_totals": {"queues": 0}}
                        """.formatted(host);
            case "/api/nodes" -> nodes(host.substring(0, host.length() - 1));
            case "/api/health/checks/node-is-quorum-critical" -> "{\"status\": \"ok\"}";
            case "/api/global-parameters/internal_cluster_id" -> "{\"value\": \"rabbitmq-cluster-id-simulated\"}";
            default -> "[]";
        };
        request.response().putHeader("Content-Type", "application/json").end(body);
    }

    private String nodes(String podPrefix) {
        return IntStream.range(0, Fleet.NODES)
                .mapToObj(ordinal -> podPrefix + ordinal)
                .map(pod -> """
                        {"name": "rabbit@%s.nodes", "running": %s, "mem_alarm": false, "disk_free_alarm": false}
                        """.formatted(pod, isRunning.test(pod)))
                .collect(joining(", ", "[", "]"));
    }
}
