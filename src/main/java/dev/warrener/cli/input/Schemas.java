package dev.warrener.cli.input;

import static java.util.Objects.requireNonNull;

import dev.warrener.kube.Kind;
import dev.warrener.topology.kinds.TopologyKinds;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The schemas of {@code k8s/crds}, which the jar carries, with the rules for metadata that CRDs leave unsaid. */
final class Schemas {
    static final List<Kind> KINDS = Stream.concat(Stream.of(Kind.RABBITMQ_CLUSTER), TopologyKinds.CRDS.stream())
            .toList();

    private static final YAMLMapper YAML = new YAMLMapper();
    private static final String METADATA = """
            type: object
            required: [name]
            properties:
              name: {type: string, maxLength: 253, pattern: '^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$'}
              namespace: {type: string, maxLength: 63, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$'}
              labels:
                type: object
                propertyNames: {pattern: '([a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?'}
                additionalProperties: {type: string, maxLength: 63, pattern: '^([A-Za-z0-9]([-\\w.]*[A-Za-z0-9])?)?$'}
              annotations:
                type: object
                propertyNames: {pattern: '(?i)([a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?/)?[a-z0-9]([-\\w.]{0,61}[a-z0-9])?'}
                additionalProperties: {type: string}
              finalizers: {type: array, items: {type: string}}
            """;
    private static final List<String> UNCHECKED_METADATA = List.of(
            "creationTimestamp",
            "deletionGracePeriodSeconds",
            "deletionTimestamp",
            "generateName",
            "generation",
            "managedFields",
            "ownerReferences",
            "resourceVersion",
            "selfLink",
            "uid");

    private static final Map<Kind, JsonNode> LOADED = new ConcurrentHashMap<>();

    private Schemas() {}

    static JsonNode of(Kind kind) {
        return LOADED.computeIfAbsent(kind, Schemas::load);
    }

    private static JsonNode load(Kind kind) {
        InputStream crd =
                requireNonNull(Schemas.class.getResourceAsStream("/crds/rabbitmq.com_" + kind.plural() + ".yaml"));
        ObjectNode schema = (ObjectNode) YAML.readTree(crd).at("/spec/versions/0/schema/openAPIV3Schema");
        ObjectNode metadata = (ObjectNode) YAML.readTree(METADATA);
        UNCHECKED_METADATA.forEach(metadata.withObjectProperty("properties")::putObject);
        schema.withObjectProperty("properties").set("metadata", metadata).putObject("status");
        schema.withArrayProperty("required").add("metadata");
        return schema;
    }
}
