package dev.warrener.cli.lint;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Values;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a topology resource says of its object in the broker, as far as the spec alone tells.
 *
 * @param settings the fields of the spec that shape the object, in one spelling
 */
public record Declared(Ref resource, Subject subject, ObjectNode settings) {
    /** Equal for two resources that stand for the same object through the same reference. */
    public record Subject(Kind kind, Ref broker, List<String> key) {}

    /** Two Secrets may well hold the same, so their names tell nothing. */
    private static final List<String> NOT_SETTINGS = List.of(
            "name",
            "vhost",
            "rabbitmqClusterReference",
            "deletionPolicy",
            "deleteIfEmpty",
            "deleteIfUnused",
            "uriSecret",
            "upstreamSecret",
            "secretBackend");

    /** A resource that leaves one of these out takes the object as it is. */
    private static final Set<String> OPEN_IF_ABSENT = Set.of("Queue.type", "Queue.durable", "Vhost.defaultQueueType");

    /** Empty for a resource that names no object, or whose object has nothing to differ in. */
    public static Optional<Declared> of(Kind kind, ObjectNode object) {
        JsonNode spec = object.path("spec");
        return TopologyKinds.of(kind)
                .filter(known -> !known.equals(TopologyKinds.BINDING))
                .map(known -> Resource.of(known, KubeObject.of(kind, object)))
                .filter(resource -> resource.flaw().isEmpty() && !resource.deleting())
                .flatMap(resource -> keyOf(resource, spec)
                        .map(key -> new Declared(
                                resource.ref(), new Subject(kind, resource.broker(), key), settingsOf(kind, spec))));
    }

    /** The first field in which the two cannot both have their way. */
    public Optional<String> differenceFrom(Declared other) {
        return Values.differingKeys(settings, other.settings).stream()
                .filter(field -> (settings.has(field) && other.settings.has(field)) || !isOpen(subject.kind(), field))
                .findFirst()
                .map(field -> "spec." + field);
    }

    /** A user's name is in a Secret, but the same Secret or the same User gives the same name. */
    private static Optional<List<String>> keyOf(Resource resource, JsonNode spec) {
        String source = Json.text(spec, "/importCredentialsSecret/name") + Json.text(spec, "/userReference/name");
        String exchange = Json.text(spec, "/permissions/exchange");
        List<String> indirect = List.of(resource.ref().namespace(), source, Json.text(spec, "/vhost"), exchange);
        return resource.named()
                .map(identity -> identity.key())
                .or(() -> Optional.of(indirect).filter(unused -> !source.isEmpty()));
    }

    private static ObjectNode settingsOf(Kind kind, JsonNode spec) {
        ObjectNode settings = spec instanceof ObjectNode given ? given.deepCopy() : Json.object();
        settings.remove(NOT_SETTINGS);
        if (kind.equals(TopologyKinds.QUEUE.kind())) {
            settings.put("type", QueueRules.typeOf(spec));
            if (settings.path("arguments") instanceof ObjectNode arguments) {
                arguments.remove(QueueRules.TYPE_ARGUMENT);
            }
        }
        if (settings.has("tags")) {
            Stream<String> tags = settings.path("tags").valueStream().map(tag -> tag.asString(""));
            settings.set("tags", Json.trees(tags.distinct().sorted().toList()));
        }
        settings.valueStream().filter(JsonNode::isObject).forEach(map -> ((ObjectNode) map).removeNulls());
        if (settings.path("permissions") instanceof ObjectNode patterns) {
            patterns.removeIf(Declared::isEmptyText);
        }
        settings.properties()
                .removeIf(field -> isEmptyText(field.getValue())
                        || (BooleanNode.FALSE.equals(field.getValue()) && !isOpen(kind, field.getKey())));
        return settings;
    }

    private static boolean isOpen(Kind kind, String field) {
        return OPEN_IF_ABSENT.contains(kind.name() + "." + field);
    }

    private static boolean isEmptyText(JsonNode value) {
        return value.isString() && value.stringValue().isEmpty();
    }
}
