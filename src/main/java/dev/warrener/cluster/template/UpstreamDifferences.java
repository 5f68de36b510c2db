package dev.warrener.cluster.template;

import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.Overrides;
import dev.warrener.broker.ConfFile;
import dev.warrener.cluster.render.BrokerSettings;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.ConfigMaps;
import dev.warrener.cluster.render.Protocol;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.validate.SpecChecks;
import dev.warrener.kube.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds what a manifest counts on that the upstream operator allows, and that is otherwise here. */
public final class UpstreamDifferences {
    /** A plain port that stays open upstream with TLS only, and the setting that keeps it open here. */
    private record PlainPort(Protocol protocol, String closedBy, String openedBy) {}

    private static final List<PlainPort> PLAIN_PORTS = List.of(
            new PlainPort(Protocol.PROMETHEUS, "prometheus.tcp.listener", "prometheus.tcp.port"),
            new PlainPort(Protocol.MQTT, "mqtt.listeners.tcp", "mqtt.listeners.tcp.default"),
            new PlainPort(Protocol.STOMP, "stomp.listeners.tcp", "stomp.listeners.tcp.1"));

    static Optional<StatusReason> ignoredLabels(ClusterModel model) {
        Overrides override = model.spec().override();
        Map<String, String> ours = ChildMetadata.baseLabels(model.names());
        List<Map<String, String>> given = List.of(
                override.service().metadata().labels(),
                override.statefulSet().metadata().labels(),
                model.override().template().metadata().labels());
        String message = "The label %s stays %s, since the operator finds its objects by it. Select on another label";
        return Stream.of(ChildMetadata.NAME_LABEL, ChildMetadata.PART_OF_LABEL)
                .filter(key -> given.stream()
                        .anyMatch(labels -> labels.containsKey(key) && !Objects.equals(labels.get(key), ours.get(key))))
                .findFirst()
                .map(key -> new StatusReason("LabelNotOverridden", message.formatted(key, ours.get(key))));
    }

    /** The operator watches only pods with its label, so it would wait for these for ever. */
    public static Optional<Refusal> unseenPods(JsonNode template) {
        String partOf = template.at("/metadata/labels")
                .path(ChildMetadata.PART_OF_LABEL)
                .asString("");
        String field = "spec.override.statefulSet.spec.template.metadata.labels";
        String message =
                "the operator cannot see pods that lack the label " + ChildMetadata.ANY_CHILD + ". Give it to the"
                        + " running ones with kubectl label --overwrite, and then restart them with kubectl rollout restart";
        return partOf.equals("rabbitmq") ? Optional.empty() : Optional.of(SpecChecks.invalid(field, message));
    }

    /** A port that the spec still points at, or that is open in pods which keep upstream's settings. */
    public static Optional<StatusReason> closedPorts(ClusterModel model, Optional<KeptTemplate> kept) {
        if (!model.tlsOnly()) {
            return Optional.empty();
        }
        ConfFile ours = BrokerSettings.effective(model);
        String spec = Json.tree(model.spec()).retain("override", "service").toString();
        List<String> changing =
                kept.map(running -> ConfigMaps.changes(running.files(), model)).orElse(List.of());
        for (PlainPort port : PLAIN_PORTS) {
            int number = port.protocol().port(false).number();
            // Upstream leaves open only the port of Prometheus, and a port that a web plugin brings along.
            boolean isOpenUpstream =
                    port.protocol == Protocol.PROMETHEUS || !model.plugins().contains("rabbitmq_" + port.protocol.id());
            boolean isClosedByUs = ours.value(port.closedBy()).isPresent()
                    && model.userConfig().value(port.closedBy()).isEmpty()
                    && isOpenUpstream;
            Pattern thatNumber = Pattern.compile("(?<!\\d)" + number + "(?!\\d)");
            if (isClosedByUs
                    && (changing.contains(port.closedBy())
                            || thatNumber.matcher(spec).find())) {
                String message = "With disableNonTLSListeners, new pods close port %1$d, which the upstream operator"
                        + " leaves open. Move its clients to TLS, or keep it with `%2$s = %1$d` in additionalConfig";
                return Optional.of(new StatusReason("PlainPortClosed", message.formatted(number, port.openedBy())));
            }
        }
        return Optional.empty();
    }
}
