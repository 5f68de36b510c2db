package dev.warrener.cluster.template;

import dev.warrener.api.cluster.InterNodeTls;
import dev.warrener.api.cluster.Tls;
import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.render.BrokerSettings;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.render.RenderCache;
import dev.warrener.cluster.render.Services;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.validate.SpecChecks;
import dev.warrener.kube.Json;
import dev.warrener.kube.LabelSelectors;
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
final class SpecWarnings {

    private static final Function<ClusterModel, List<StatusReason>> WARNINGS = RenderCache.cached(SpecWarnings::find);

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
                        unusedAuthority(model),
                        unusedInterNodeTls(model))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<StatusReason> memory(JsonNode template) {
        JsonNode broker =
                Json.named(template.at("/spec/containers"), NodeShell.CONTAINER).orElseThrow();
        Optional<BigDecimal> request = Quantities.of(broker.at("/resources/requests/memory"));
        Optional<BigDecimal> limit = Quantities.of(broker.at("/resources/limits/memory"));
        boolean differ = request.isPresent() && limit.isPresent() && !request.equals(limit);
        String harm = "so a node can be evicted while RabbitMQ believes that it has room";
        return warnIf(differ, "MemoryRequestAndLimitDifferent", "The memory request differs from the limit, " + harm);
    }

    private static Optional<StatusReason> evenSize(ClusterModel model) {
        int replicas = model.replicas();
        boolean pausesMinority = BrokerSettings.effective(model)
                .value("cluster_partition_handling")
                .equals(Optional.of("pause_minority"));
        boolean isEven = replicas > 0 && replicas % 2 == 0;
        String message = "With %d replicas under pause_minority, an even split pauses every node. Choose an odd number";
        return warnIf(isEven && pausesMinority, "EvenReplicaCount", message.formatted(replicas));
    }

    private static Optional<StatusReason> unmatchedSelectors(JsonNode template) {
        Map<String, String> labels = Json.strings(template.at("/metadata/labels"));
        List<String> idle = Stream.of("/affinity/podAntiAffinity", "/topologySpreadConstraints")
                .filter(path -> template.at("/spec" + path).findParents("topologyKey").stream()
                        .anyMatch(term -> !LabelSelectors.match(term.path("labelSelector"), labels)))
                .map(path -> path.substring(1).replace('/', '.'))
                .toList();
        String message = "A label selector in " + String.join(" and one in ", idle)
                + " matches none of this cluster's pods, so it does not keep them apart. They have the label "
                + ChildMetadata.NAME_LABEL + "=" + labels.get(ChildMetadata.NAME_LABEL);
        return warnIf(!idle.isEmpty(), "SelectorMatchesNoPods", message);
    }

    private static Optional<StatusReason> cutValue(ClusterModel model) {
        return model.additionalConfig().cutAtHash().stream().findFirst().map(key -> {
            String message = "The value of " + key + " ends at its #, which starts a comment. " + SpecChecks.QUOTE_IT;
            String ifInUse = ". A password that is in use changes only with its Secret";
            return new StatusReason("ConfigValueCut", key.equals("default_pass") ? message + ifInUse : message);
        });
    }

    private static Optional<StatusReason> semicolon(ClusterModel model) {
        String reading = model.inherited().semicolonComments()
                ? " starts a comment, as it did under the previous operator. "
                : " is taken as part of it, where the upstream operator starts a comment. ";
        return model.additionalConfig().withSemicolon().stream()
                .findFirst()
                .map(key -> "The ; in the value of " + key + reading + SpecChecks.QUOTE_IT)
                .map(message -> new StatusReason("SemicolonInConfigValue", message));
    }

    private static Optional<StatusReason> unusedNodePorts(ClusterModel model) {
        Set<String> idle = new TreeSet<>(model.spec().service().nodePorts().keySet());
        if (!idle.isEmpty()) {
            JsonNode ports = Services.client(model).body().at("/spec/ports");
            ports.findParents("nodePort").forEach(port -> idle.remove(Json.text(port, "/name")));
        }
        String message = "spec.service.nodePorts has no effect on " + String.join(", ", idle)
                + ": the Service must be of type NodePort or LoadBalancer, and have that port";
        return warnIf(!idle.isEmpty(), "NodePortUnused", message);
    }

    private static Optional<StatusReason> unusedAuthority(ClusterModel model) {
        Tls tls = model.spec().tls();
        String message = "spec.tls.caSecretName has no effect without spec.tls.secretName";
        return warnIf(tls.caSecretName() != null && tls.secretName() == null, "CASecretUnused", message);
    }

    private static Optional<StatusReason> unusedInterNodeTls(ClusterModel model) {
        InterNodeTls tls = model.spec().tls().interNode();
        boolean hasSource = tls.secretName() != null || tls.issuerRef() != null;
        String message = "The nodes talk in plain text until spec.tls.interNode.enabled is true";
        return warnIf(hasSource && !tls.enabled(), "InterNodeTLSOff", message);
    }

    private static Optional<StatusReason> warnIf(boolean applies, String reason, String message) {
        return applies ? Optional.of(new StatusReason(reason, message)) : Optional.empty();
    }
}
