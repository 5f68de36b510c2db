package dev.warrener.cli.status;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Call;
import dev.warrener.cli.inspect.BrokerInspector;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cli.inspect.ManagementForward;
import dev.warrener.cli.inspect.PodInspector;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.client.ApiException;
import dev.warrener.topology.model.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a cluster's nodes: the pods from the API server, and the rest from one broker. */
public final class NodeReader {

    private final Map<String, JsonNode> nodes = new TreeMap<>();
    private final Map<String, Integer> members = new HashMap<>();
    private final Map<String, Integer> leaders = new HashMap<>();
    private final Map<String, Integer> classicQueues = new HashMap<>();
    private boolean hasQueues;

    private NodeReader() {}

    /** If the brokers cannot be asked, the nodes have only their pods' state, and a note says why. */
    public static List<Node> read(Inspector server, KubeObject cluster, List<String> notes) {
        List<KubeObject> pods = server.pods().brokersOf(cluster);
        NodeReader reader = new NodeReader();
        if (pods.stream().anyMatch(PodInspector::isReady)) {
            try (ManagementForward forward = ManagementForward.open(server, cluster, 0)) {
                reader.ask(BrokerInspector.of(server, forward));
            } catch (Problem | BrokerException e) {
                notes.add("The brokers could not be asked: "
                        + Redaction.message(Problem.stateOf(e).message()));
            } catch (ApiException e) {
                notes.add("The brokers could not be asked: " + Redaction.message(e.getMessage()));
            }
        }
        return reader.nodesOf(pods);
    }

    private void ask(BrokerInspector broker) {
        broker.read(
                Call.get(List.of("nodes"), "columns=name,running,mem_alarm,disk_free_alarm,disk_free,applications"),
                node -> nodes.put(podOf(node.path("name")), node));
        broker.read(Call.get(List.of("queues"), "disable_stats=true&columns=type,node,leader,members"), this::count);
        hasQueues = true;
    }

    private void count(JsonNode queue) {
        if (Json.text(queue, "/type").equals("classic")) {
            classicQueues.merge(podOf(queue.path("node")), 1, Integer::sum);
        } else {
            leaders.merge(podOf(queue.path("leader")), 1, Integer::sum);
            queue.path("members").forEach(member -> members.merge(podOf(member), 1, Integer::sum));
        }
    }

    /** A member of the cluster that has no pod is listed too, since it counts towards every majority. */
    private List<Node> nodesOf(List<KubeObject> pods) {
        Map<String, String> states = new LinkedHashMap<>();
        pods.forEach(pod -> states.put(pod.name(), stateOf(pod)));
        nodes.keySet().forEach(pod -> states.putIfAbsent(pod, "NoPod"));
        return states.entrySet().stream()
                .map(pod -> node(pod.getKey(), pod.getValue()))
                .toList();
    }

    private Node node(String pod, String state) {
        Optional<JsonNode> running = Optional.ofNullable(nodes.get(pod))
                .filter(node -> node.path("running").asBoolean(false));
        Optional<JsonNode> measured =
                running.filter(node -> node.path("disk_free").isNumber());
        return new Node(
                pod,
                state,
                running.flatMap(node -> Json.named(node.path("applications"), "rabbit"))
                        .map(rabbit -> Json.text(rabbit, "/version"))
                        .orElse(null),
                measured.map(NodeReader::alarmsOf).orElse(null),
                measured.map(node -> node.path("disk_free").asLong()).orElse(null),
                countFor(pod, members),
                countFor(pod, leaders),
                countFor(pod, classicQueues));
    }

    private @Nullable Integer countFor(String pod, Map<String, Integer> counts) {
        return hasQueues && nodes.containsKey(pod) ? counts.getOrDefault(pod, 0) : null;
    }

    private String stateOf(KubeObject object) {
        ObjectNode trimmed = object.tree();
        BrokerPod.trim(trimmed);
        BrokerPod pod = BrokerPod.of(KubeObject.of(Kind.POD, trimmed));
        if (pod.stopping()) {
            return "Stopping";
        }
        if (!pod.ready()) {
            return pod.startFailure().map(BrokerPod.StartFailure::reason).orElse("Starting");
        }
        JsonNode node = nodes.get(pod.name());
        if (node == null) {
            return nodes.isEmpty() ? "Ready" : "NotAMember";
        }
        return node.path("running").asBoolean(false) ? "Ready" : "NotRunning";
    }

    private static List<String> alarmsOf(JsonNode node) {
        List<String> alarms = new ArrayList<>();
        if (node.path("mem_alarm").asBoolean(false)) {
            alarms.add("memory");
        }
        if (node.path("disk_free_alarm").asBoolean(false)) {
            alarms.add("disk");
        }
        return alarms;
    }

    private static String podOf(JsonNode nodeName) {
        return nodeName.asString("").replaceFirst("^[^@]*@([^.]*).*", "$1");
    }
}
