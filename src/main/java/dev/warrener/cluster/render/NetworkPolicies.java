package dev.warrener.cluster.render;

import dev.warrener.api.cluster.NetworkAccess;
import dev.warrener.job.JobBuilder;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.apply.Desired;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The NetworkPolicy that keeps all but the cluster's own pods from its clustering ports. */
public final class NetworkPolicies {

    private static final String OPERATOR_COMPONENT = "rabbitmq-operator";
    private static final Set<Integer> CLUSTERING_PORTS = Set.of(Services.EPMD_PORT, Services.DISTRIBUTION_PORT);

    private static final BiFunction<ClusterModel, String, Desired> POLICY =
            RenderCache.cachedByInput(NetworkPolicies::render);

    private record Port(String protocol, int port) {}

    private NetworkPolicies() {}

    public static Desired of(ClusterModel model, String operatorNamespace) {
        return POLICY.apply(model, operatorNamespace);
    }

    private static Desired render(ClusterModel model, String operatorNamespace) {
        ObjectNode policy = Json.object()
                .set("metadata", Json.tree(ChildMetadata.of(model, model.names().networkPolicy())));
        ObjectNode brokers = Json.object().set("matchLabels", ChildMetadata.brokerLabels(model.names()));
        ObjectNode spec = policy.putObject("spec").set("podSelector", brokers);
        spec.putArray("policyTypes").add("Ingress");
        ArrayNode rules = spec.putArray("ingress");

        // Peers get every port, since streams replicate on ports of their own. Jobs run the command-line tools.
        ArrayNode peers = rules.addObject().putArray("from");
        peers.addObject().set("podSelector", brokers.deepCopy());
        peers.addObject()
                .putObject("podSelector")
                .putArray("matchExpressions")
                .addObject()
                .put("key", JobBuilder.OWNER_LABEL)
                .put("operator", "Exists");

        ObjectNode others = rules.addObject().set("ports", Json.trees(servedPorts(model)));
        List<NetworkAccess.Peer> clients = model.spec().networkPolicy().clients();
        if (!clients.isEmpty()) {
            ObjectNode operator =
                    others.putArray("from").addAll(Json.trees(clients)).addObject();
            operator.withObject("/namespaceSelector/matchLabels").put("kubernetes.io/metadata.name", operatorNamespace);
            operator.withObject("/podSelector/matchLabels").put(ChildMetadata.COMPONENT_LABEL, OPERATOR_COMPONENT);
        }
        return Desired.of(Kind.NETWORK_POLICY, policy);
    }

    /** Each is listed, and not a range around the clustering ports, since a network plugin may ignore a range's end. */
    private static List<Port> servedPorts(ClusterModel model) {
        Stream<Port> declared = PodTemplates.containersOf(PodTemplates.of(model).path("spec")).values().stream()
                .flatMap(List::stream)
                .flatMap(container -> container.path("ports").valueStream())
                .map(port -> portOf(port, port.path("containerPort")));
        Stream<Port> targeted = Services.allPorts(model).stream()
                .map(port -> portOf(port, port.optional("targetPort").orElse(port.path("port"))));
        return Stream.concat(declared, targeted)
                .filter(port -> port.port() > 0 && !CLUSTERING_PORTS.contains(port.port()))
                .distinct()
                .sorted(Comparator.comparingInt(Port::port).thenComparing(Port::protocol))
                .toList();
    }

    private static Port portOf(JsonNode entry, JsonNode number) {
        return new Port(entry.path("protocol").asString("TCP"), number.asInt(0));
    }
}
