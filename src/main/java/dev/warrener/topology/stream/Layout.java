package dev.warrener.topology.stream;

import static dev.warrener.api.topology.SuperStreamSpec.MOST_PARTITIONS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.topology.ClusterReference;
import dev.warrener.api.topology.LocalName;
import dev.warrener.api.topology.SuperStreamSpec;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.TopologyKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The resources that a SuperStream consists of.
 *
 * @param brokerName the exchange's name, and the start of each stream's
 */
record Layout(KubeObject stream, SuperStreamSpec spec, String brokerName, List<String> keys) {
    static final String LABEL = "rabbitmq.com/super-stream";
    static final String SHRUNK = "FailedScaleDown";
    static final String REMEDY =
            "and declare another super stream with a new resource. Do not force a replacement: that deletes the streams";

    private static final String KEY_LABEL = "rabbitmq.com/super-stream-routing-key";
    private static final Pattern LABEL_VALUE = Pattern.compile("[a-zA-Z0-9]([-_.a-zA-Z0-9]{0,61}[a-zA-Z0-9])?");
    private static final Pattern PART_NAME = Pattern.compile("(.+)-(exchange|(partition|binding)-\\d+)");

    /** This annotation of the Exchange holds the {@code spec.name} that it was created for. It tells an edit from upstream's naming. */
    private static final String MADE_FOR = "warrener.dev/super-stream-name";

    private static final int LONGEST_NAME = 255;

    record Part(Ref ref, ObjectNode manifest) {}

    /**
     * Throws a {@link Problem} if the spec drops or renames a partition that may be in the broker.
     *
     * @param made the partitions that the status lists
     * @param owned finds a part that the stream already has
     */
    static Layout of(KubeObject stream, List<String> made, Function<Ref, Optional<KubeObject>> owned) {
        SuperStreamSpec spec = TopologyKind.bind(stream.tree().path("spec"), SuperStreamSpec.class);
        if (spec.name() == null || spec.rabbitmqClusterReference() == null) {
            throw Problem.invalidSpec("spec.name and spec.rabbitmqClusterReference are both needed");
        }
        List<String> keys = keys(spec);
        Optional<KubeObject> exchange = owned.apply(exchangeOf(stream.ref()));
        boolean listsUpstreamName = !made.isEmpty() && made.get(0).equals(stream.name() + "-" + keys.get(0));
        Layout layout = new Layout(stream, spec, brokerName(stream, spec, exchange, listsUpstreamName), keys);
        layout.requireShortNames();
        for (int index = 0; index < made.size(); index++) {
            boolean stays =
                    index < keys.size() && layout.partition(keys.get(index)).equals(made.get(index));
            Optional<KubeObject> queue = owned.apply(queueOf(stream.ref(), index));
            if (!stays && queue.filter(Layout::neverReachedBroker).isEmpty()) {
                throw shrunk("the stream \"%s\"".formatted(made.get(index)));
            }
        }
        return layout;
    }

    static List<String> partitionsIn(JsonNode status) {
        return status.path("partitions")
                .valueStream()
                .map(name -> name.asString(""))
                .toList();
    }

    static Problem shrunk(String partition) {
        String message = "partitions can only be added to, and the spec no longer has " + partition + ": set it back, ";
        return Problem.refused(SHRUNK, message + REMEDY);
    }

    static boolean neverReachedBroker(KubeObject part) {
        return part.setAside().isEmpty()
                && TopologyKinds.of(part.ref().kind()).stream()
                        .anyMatch(kind -> Resource.of(kind, part).neverReachedBroker());
    }

    /** Upstream's operator takes the broker's names from {@code metadata.name}. A stream that it made keeps them. */
    private static String brokerName(
            KubeObject stream, SuperStreamSpec spec, Optional<KubeObject> exchange, boolean listsUpstreamName) {
        boolean namedAfterResource = exchange.map(found -> Json.text(found.tree(), "/spec/name")
                                .equals(stream.name())
                        && found.meta().annotation(MADE_FOR).orElse(spec.name()).equals(spec.name()))
                .orElse(listsUpstreamName);
        return namedAfterResource ? stream.name() : spec.name();
    }

    /**
     * The annotations to add to a part that an earlier operator made. While the stream's two names are the same, a later
     * edit of {@code spec.name} could not be told from upstream's naming without them.
     */
    static ObjectNode lackingAnnotations(KubeObject stream, KubeObject part) {
        boolean lacks = part.ref().equals(exchangeOf(stream.ref()))
                && part.meta().annotation(MADE_FOR).isEmpty()
                && Json.text(stream.tree(), "/spec/name").equals(stream.name());
        return lacks ? Json.object().put(MADE_FOR, stream.name()) : Json.object();
    }

    /** Every part repeats these names, so their length is multiplied by the number of partitions. */
    private void requireShortNames() {
        ClusterReference reference = spec.rabbitmqClusterReference();
        Stream<String> names = Stream.of(spec.name(), spec.vhost(), reference.name(), reference.namespace());
        Stream<String> secret = Stream.ofNullable(reference.connectionSecret()).map(LocalName::name);
        if (Stream.concat(Stream.concat(names, secret), keys.stream().map(this::partition))
                .anyMatch(name -> name != null && name.getBytes(UTF_8).length > LONGEST_NAME)) {
            throw Problem.invalidSpec(
                    "a name may have %d bytes, and so may spec.name, a dash and a routing key together"
                            .formatted(LONGEST_NAME));
        }
    }

    private static List<String> keys(SuperStreamSpec spec) {
        if (spec.partitions() < 1 || spec.partitions() > MOST_PARTITIONS) {
            throw Problem.invalidSpec("spec.partitions must be from 1 to " + MOST_PARTITIONS);
        }
        if (spec.routingKeys().isEmpty()) {
            return IntStream.range(0, spec.partitions())
                    .mapToObj(Integer::toString)
                    .toList();
        }
        if (spec.routingKeys().size() != spec.partitions()
                || Set.copyOf(spec.routingKeys()).size() != spec.partitions()) {
            throw Problem.invalidSpec("spec.routingKeys must have one key for each of the %d partitions, and none twice"
                    .formatted(spec.partitions()));
        }
        return spec.routingKeys();
    }

    static Ref exchangeOf(Ref stream) {
        return TopologyKinds.EXCHANGE.kind().ref(stream.namespace(), stream.name() + "-exchange");
    }

    private static Ref queueOf(Ref stream, int index) {
        return TopologyKinds.QUEUE.kind().ref(stream.namespace(), stream.name() + "-partition-" + index);
    }

    /** The stream that would have a part of this name. */
    static Optional<Ref> streamOf(Ref part) {
        return Optional.of(PART_NAME.matcher(part.name()))
                .filter(Matcher::matches)
                .map(name -> TopologyKinds.SUPER_STREAM.ref(part.namespace(), name.group(1)));
    }

    List<String> partitions() {
        return keys.stream().map(this::partition).toList();
    }

    private String partition(String key) {
        return brokerName + "-" + key;
    }

    List<Part> parts() {
        String namespace = stream.ref().namespace();
        List<Part> parts = new ArrayList<>();
        parts.add(part(exchangeOf(stream.ref()), "", durable(brokerName, "direct")));
        for (int index = 0; index < keys.size(); index++) {
            String key = keys.get(index);
            String queue = partition(key);
            ObjectNode binding = Json.object()
                    .put("source", brokerName)
                    .put("destination", queue)
                    .put("destinationType", "queue")
                    .put("routingKey", key);
            binding.putObject("arguments").put("x-stream-partition-order", index);
            parts.add(part(queueOf(stream.ref(), index), key, durable(queue, "stream")));
            parts.add(part(
                    TopologyKinds.BINDING.kind().ref(namespace, stream.name() + "-binding-" + index), key, binding));
        }
        return parts;
    }

    private static ObjectNode durable(String name, String type) {
        return Json.object().put("name", name).put("type", type).put("durable", true);
    }

    private Part part(Ref ref, String key, ObjectNode partSpec) {
        ClusterReference reference = spec.rabbitmqClusterReference();
        partSpec.put("vhost", spec.vhost())
                .put("deletionPolicy", spec.deletionPolicy().name().toLowerCase(Locale.ROOT));
        partSpec.set(
                "rabbitmqClusterReference",
                Json.tree(reference).put("namespace", requireNonNullElse(reference.namespace(), ref.namespace())));
        ObjectNode manifest = ref.kind().newObject().set("spec", partSpec);
        ObjectNode metadata =
                manifest.putObject("metadata").put("name", ref.name()).put("namespace", ref.namespace());
        metadata.putArray("ownerReferences").add(stream.asController());
        if (ref.equals(exchangeOf(stream.ref()))) {
            metadata.putObject("annotations").put(MADE_FOR, spec.name());
        }
        Map.of(LABEL, stream.name(), KEY_LABEL, key).forEach((label, value) -> {
            if (LABEL_VALUE.matcher(value).matches()) {
                metadata.withObjectProperty("labels").put(label, value);
            }
        });
        return new Part(ref, manifest);
    }
}
