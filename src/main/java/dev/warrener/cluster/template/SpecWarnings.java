package dev.warrener.cluster.template;

import dev.warrener.api.cluster.Tls;
import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.render.BrokerSettings;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.render.RenderCache;
import dev.warrener.cluster.render.Services;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.kube.Json;
import dev.warrener.kube.Quantities;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What is applied as asked, but is unlikely to be what the user wants. */
public final class SpecWarnings {

    private static final Function<ClusterModel, List<StatusReason>> WARNINGS = RenderCache.cached(SpecWarnings::find);

    private SpecWarnings() {}

    public static List<StatusReason> of(ClusterModel model) {
        return WARNINGS.apply(model);
    }

    private static List<StatusReason> find(ClusterModel model) {
        JsonNode template = PodTemplates.of(model);
        return Stream.of(
                        QuantityMistakes.mistakeIn(model, template),
                        cutValue(model),
                        memory(template),
                        evenSize(model),
                        unmatchedSelectors(template),
                        semicolon(model),
                        UpstreamDifferences.ignoredLabels(model),
                        unusedNodePorts(model),
                        unusedAuthority(model))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<StatusReason> memory(JsonNode template) {
        JsonNode broker =
                Json.named(template.at("/spec/containers"), NodeShell.CONTAINER).orElseThrow();
        Optional<BigDecimal> request = Quantities.of(broker.at("/resources/requests/memory"));
        Optional<BigDecimal> limit = Quantities.of(broker.at("/resources/limits/memory"));
        return warnIf(
                request.isPresent() && limit.isPresent() && !request.equals(limit),
                "MemoryRequestAndLimitDifferent",
                "The memory request differs from the limit, so a node can be evicted while RabbitMQ believes that it has room");
    }

    private static Optional<StatusReason> evenSize(ClusterModel model) {
        int replicas = model.replicas();
        boolean pausesMinority = BrokerSettings.effective(model)
                .value("cluster_partition_handling")
                .equals(Optional.of("pause_minority"));
        return warnIf(
                replicas > 0 && replicas % 2 == 0 && pausesMinority,
                "EvenReplicaCount",
                "With %d replicas under pause_minority, an even split pauses every node. Choose an odd number"
                        .formatted(replicas));
    }

    private static Optional<StatusReason> unmatchedSelectors(JsonNode template) {
        Map<String, String> labels = Json.strings(template.at("/metadata/labels"));
        List<String> idle = Stream.of("/affinity/podAntiAffinity", "/topologySpreadConstraints")
                .filter(path -> template.at("/spec" + path).findParents("topologyKey").stream()
                        .anyMatch(term -> !LabelSelectors.match(term.path("labelSelector"), labels)))
                .map(path -> path.substring(1).replace('/', '.'))
                .toList();
        return warnIf(
                !idle.isEmpty(),
                "SelectorMatchesNoPods",
                "A label selector in %s matches none of this cluster's pods, so it does not keep them apart. They have the label %s=%s"
                        .formatted(
                                String.join(" and one in ", idle),
                                ChildMetadata.NAME_LABEL,
                                labels.get(ChildMetadata.NAME_LABEL)));
    }

    private static Optional<StatusReason> cutValue(ClusterModel model) {
        return model.additionalConfig().cutAtHash().stream()
                .findFirst()
                .map(key -> new StatusReason(
                        "ConfigValueCut",
                        "The value of " + key
                                + " ends at its #, which starts a comment. Put the value in single quotes,"
                                + " or a space before the comment"
                                + (key.equals("default_pass")
                                        ? ". A password that is in use changes only with its Secret"
                                        : "")));
    }

    private static Optional<StatusReason> semicolon(ClusterModel model) {
        String reading = model.inherited().semicolonComments()
                ? " starts a comment, as it did under the previous operator."
                : " is taken as part of it, where the upstream operator starts a comment.";
        return model.additionalConfig().withSemicolon().stream()
                .findFirst()
                .map(key -> new StatusReason(
                        "SemicolonInConfigValue",
                        "The ; in the value of " + key + reading
                                + " Put the value in single quotes, or a space before the comment"));
    }

    private static Optional<StatusReason> unusedNodePorts(ClusterModel model) {
        Set<String> idle = new TreeSet<>(model.spec().service().nodePorts().keySet());
        if (!idle.isEmpty()) {
            Services.client(model)
                    .body()
                    .at("/spec/ports")
                    .valueStream()
                    .filter(port -> port.has("nodePort"))
                    .forEach(port -> idle.remove(Json.text(port, "/name")));
        }
        return warnIf(
                !idle.isEmpty(),
                "NodePortUnused",
                "spec.service.nodePorts has no effect on %s: the Service must be of type NodePort or LoadBalancer, and have that port"
                        .formatted(String.join(", ", idle)));
    }

    private static Optional<StatusReason> unusedAuthority(ClusterModel model) {
        Tls tls = model.spec().tls();
        return warnIf(
                tls.caSecretName() != null && tls.secretName() == null,
                "CASecretUnused",
                "spec.tls.caSecretName has no effect without spec.tls.secretName");
    }

    private static Optional<StatusReason> warnIf(boolean applies, String reason, String message) {
        return applies ? Optional.of(new StatusReason(reason, message)) : Optional.empty();
    }
}
