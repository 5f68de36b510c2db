package dev.warrener.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.warrener.broker.Version;
import dev.warrener.kube.Json;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.TestNamespace;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/**
 * Answers the management calls of a survey for simulated pods, which all get one loopback address and are told apart by
 * the Host header. The end-to-end tests show that real brokers answer like this.
 */
final class SimulatedBrokers implements AutoCloseable {
    private static final AtomicInteger NEXT_ADDRESS = new AtomicInteger(1);

    final Set<String> critical = ConcurrentHashMap.newKeySet();
    final Set<String> silent = ConcurrentHashMap.newKeySet();
    final Set<String> shortOfDisk = ConcurrentHashMap.newKeySet();
    final Set<String> partitioned = ConcurrentHashMap.newKeySet();
    final Set<String> disabledFlags = ConcurrentHashMap.newKeySet();

    private final TestNamespace namespace;
    private final HttpServer server;

    SimulatedBrokers(TestNamespace namespace) throws IOException {
        this.namespace = namespace;
        String address = "127.0.7." + NEXT_ADDRESS.getAndIncrement();
        server = HttpServer.create(new InetSocketAddress(address, 15672), 0);
        server.createContext("/api/", this::answer);
        server.start();
        namespace.kubelet().givePodsAddress(address);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String pod = exchange.getRequestHeaders().getFirst("Host").replaceFirst(":.*", "");
        String path = exchange.getRequestURI().getPath().substring("/api/".length());
        boolean failsCheck = path.endsWith("quorum-critical") && critical.contains(pod);
        byte[] body = body(pod, path, failsCheck).toString().getBytes(UTF_8);
        exchange.getResponseHeaders().add("Content-Type", "application/json");
        exchange.sendResponseHeaders(silent.contains(pod) ? 500 : failsCheck ? 503 : 200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    private JsonNode body(String pod, String path, boolean failsCheck) {
        return switch (path) {
            case "overview" ->
                Json.object().put("node", node(pod)).put("erlang_version", "27").put("rabbitmq_version", version(pod));
            case "nodes" ->
                Json.trees(namespace.list("Pod").stream()
                        .map(found -> found.at("/metadata/name").asString())
                        .filter(name -> name.startsWith(pod.replaceFirst("\\d+$", "")))
                        .map(name -> Map.of(
                                "name",
                                node(name),
                                "running",
                                true,
                                "disk_free_alarm",
                                shortOfDisk.contains(name),
                                "partitions",
                                partitioned.contains(name) ? List.of("another") : List.of()))
                        .toList());
            case "feature-flags" ->
                Json.trees(disabledFlags.stream()
                        .map(name -> Map.of("name", name, "state", "disabled", "stability", "stable"))
                        .toList());
            case "health/checks/node-is-quorum-critical" ->
                Manifests.parseOne(
                        failsCheck ? "queues: [{name: payouts, virtual_host: /, type: quorum}]" : "status: ok");
            default -> Json.array();
        };
    }

    private String version(String pod) {
        String image = namespace
                .find("Pod", pod)
                .map(found -> found.at("/spec/containers/0/image").asString())
                .orElse("");
        return Version.ofImage(image).map(Version::toString).orElse("4.2.5");
    }

    private static String node(String pod) {
        return "rabbit@" + pod + ".nodes";
    }
}
