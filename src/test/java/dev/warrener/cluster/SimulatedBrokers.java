package dev.warrener.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.testing.ApiProxy;
import dev.warrener.testing.Gate;
import dev.warrener.testing.Interceptor;
import dev.warrener.testing.Interceptor.Answer;
import dev.warrener.testing.Interceptor.Call;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.TestNamespace;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers the management calls for simulated pods, which all get one loopback address and are told apart by the Host
 * header. {@link SimulationIT} compares its answers with those of real brokers.
 */
public final class SimulatedBrokers implements AutoCloseable {
    private static final AtomicInteger NEXT_ADDRESS = new AtomicInteger(1);

    final Set<String> critical = ConcurrentHashMap.newKeySet();
    final Set<String> silent = ConcurrentHashMap.newKeySet();
    final Set<String> shortOfDisk = ConcurrentHashMap.newKeySet();
    final Set<String> partitioned = ConcurrentHashMap.newKeySet();
    final Set<String> disabledFlags = ConcurrentHashMap.newKeySet();

    private final Map<String, SimulatedCluster> clusters = new ConcurrentHashMap<>();
    private final Set<String> unknown = ConcurrentHashMap.newKeySet();
    private final TestNamespace namespace;
    private final Gate gate;

    public SimulatedBrokers(TestNamespace namespace) {
        this.namespace = namespace;
        String address = "127.0.7." + NEXT_ADDRESS.getAndIncrement();
        gate = new Gate(address, 15672, this::answer);
        namespace.kubelet().givePodsAddress(address);
    }

    /** From now on, and in place of any earlier one. */
    public void intercept(Interceptor interceptor) {
        gate.intercept(interceptor);
    }

    public SimulatedCluster cluster(String name) {
        return clusters.computeIfAbsent(name, unused -> new SimulatedCluster(namespace, name, this));
    }

    public SimulatedCluster clusterOf(String pod) {
        return cluster(pod.replaceFirst("-server-\\d+$", ""));
    }

    /** For {@link ApiProxy#answerExec}. */
    public Answer exec(Call call) {
        String pod = call.path().replaceFirst(".*/pods/(.*)/exec", "$1");
        return orUnknown(() -> new SimulatedShell(clusterOf(pod), pod).run(call.parameters("command"), call.body()));
    }

    @Override
    public void close() {
        gate.close();
        assertThat(unknown).as("requests that the simulation does not know").isEmpty();
    }

    Answer answer(Call call) {
        return orUnknown(() -> respond(call));
    }

    /** The operator gets an error, which it may well survive, so the test is failed when it ends. */
    private Answer orUnknown(Supplier<Answer> answer) {
        try {
            return answer.get();
        } catch (UnsupportedOperationException e) {
            unknown.add(e.getMessage());
            return Answer.json(501, Json.object());
        }
    }

    private Answer respond(Call call) {
        String pod = call.host();
        SimulatedCluster cluster = clusterOf(pod);
        if (cluster.isStopped(pod)) {
            return Answer.DROPPED;
        }
        if (silent.contains(pod)) {
            return Answer.json(500, Json.object());
        }
        if (!cluster.admits(login(call))) {
            return Answer.json(401, Json.object());
        }
        return switch (call.path().substring("/api/".length())) {
            case "overview" ->
                Answer.json(
                        200,
                        Json.object()
                                .put("node", cluster.node(pod))
                                .put("erlang_version", SimulatedCluster.ERLANG)
                                .put("rabbitmq_version", cluster.version(pod))
                                .set("object_totals", Json.object().put("queues", cluster.queueCount())));
            case "global-parameters/internal_cluster_id" ->
                Answer.json(
                        200, Json.object().put("name", "internal_cluster_id").put("value", SimulatedCluster.DATA_ID));
            case "deprecated-features/used" -> Answer.json(200, Json.array());
            case "health/checks/node-is-mirror-sync-critical" -> Answer.json(200, Manifests.parseOne("status: ok"));
            case "nodes" ->
                Answer.json(
                        200,
                        Json.trees(
                                cluster.members().stream().map(this::describe).toList()));
            case "feature-flags" -> Answer.json(200, cluster.flags(pod));
            case "health/checks/node-is-quorum-critical" -> {
                JsonNode queues = cluster.dependingOn(pod);
                yield queues.isEmpty()
                        ? Answer.json(200, Manifests.parseOne("status: ok"))
                        : Answer.json(503, Manifests.parseOne("status: failed").set("queues", queues));
            }
            case "rebalance/queues" -> {
                cluster.rebalance();
                yield Answer.json(200, Json.object());
            }
            default -> throw new UnsupportedOperationException(call.method() + " " + call.path());
        };
    }

    private JsonNode describe(String pod) {
        boolean runs = clusterOf(pod).runs(pod);
        ObjectNode node = Json.object().put("name", clusterOf(pod).node(pod)).put("running", runs);
        if (runs) {
            node.put("mem_alarm", false).put("disk_free_alarm", shortOfDisk.contains(pod));
            node.set("partitions", Json.trees(partitioned.contains(pod) ? List.of("another") : List.of()));
        }
        return node;
    }

    private static String login(Call call) {
        String encoded = call.headers().get("Authorization").substring("Basic ".length());
        return new String(Base64.getDecoder().decode(encoded), UTF_8);
    }
}
