package dev.warrener.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warrener.limit.JsonSize;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * An object's metadata, as far as decisions rest on it.
 *
 * @param lastWriter the field manager, other than ours, that last wrote more than the status
 * @param needsFolding whether an apply would fail to prune a field of ours: one that came with a create or an update,
 *     or that the upstream operator owns too
 * @param upstreamsAgain whether the upstream operator has taken this StatefulSet back since we last wrote it
 */
public record Meta(
        String uid,
        long resourceVersion,
        long generation,
        Map<String, String> labels,
        Map<String, String> annotations,
        List<String> finalizers,
        Optional<Owner> controller,
        Instant createdAt,
        Optional<Instant> deletedAt,
        Optional<String> lastWriter,
        boolean needsFolding,
        boolean upstreamsAgain) {

    /** The object that controls another. */
    public record Owner(String kind, String name, String uid) {}

    /** Topology's {@code ManagedObjects.ANNOTATION}. It is kept in parsed form too, so it is weighed twice. */
    private static final String PARSED_AND_KEPT = "warrener.dev/declared";

    /** The start of a UID. Its length must not change, since it is in stored names and in what users type. */
    public static String shortUid(String uid) {
        return uid.substring(0, Math.min(uid.length(), 8));
    }

    static Meta of(JsonNode metadata) {
        JsonNode managedFields = metadata.path("managedFields");
        Stream<JsonNode> finalizers = metadata.path("finalizers").valueStream();
        Optional<Instant> created =
                metadata.path("creationTimestamp").stringValueOpt().map(Instant::parse);
        return new Meta(
                Json.text(metadata, "/uid"),
                versionOf(metadata),
                metadata.path("generation").asLong(0),
                labelsOf(metadata),
                Json.strings(metadata.path("annotations")),
                finalizers.map(JsonNode::asString).toList(),
                controllerOf(metadata),
                created.orElse(Instant.EPOCH),
                metadata.path("deletionTimestamp").stringValueOpt().map(Instant::parse),
                ManagedFields.lastForeignWriter(managedFields).map(String::intern),
                ManagedFields.needFolding(managedFields),
                ManagedFields.isUpstreamsAgain(managedFields));
    }

    /** Versions of one kind are increasing integers on every API server that keeps its objects in etcd or kine. */
    public static long versionOf(JsonNode metadata) {
        return metadata.path("resourceVersion").asLong(0);
    }

    /** The values are interned too, since a cluster's objects all have the same. */
    private static Map<String, String> labelsOf(JsonNode metadata) {
        Map<String, String> labels = new HashMap<>();
        metadata.path("labels")
                .properties()
                .forEach(label -> labels.put(
                        label.getKey().intern(), label.getValue().asString("").intern()));
        return Map.copyOf(labels);
    }

    private static Optional<Owner> controllerOf(JsonNode metadata) {
        return Json.objects(metadata.path("ownerReferences")).stream()
                .filter(owner -> owner.path("controller").asBoolean(false))
                .map(owner -> new Owner(shared(owner, "/kind"), shared(owner, "/name"), shared(owner, "/uid")))
                .findFirst();
    }

    /** The text is interned, since a dozen cached objects have the same owner. */
    private static String shared(JsonNode owner, String pointer) {
        return Json.text(owner, pointer).intern();
    }

    public Optional<String> label(String key) {
        return Optional.ofNullable(labels.get(key));
    }

    public Optional<String> annotation(String key) {
        return Optional.ofNullable(annotations.get(key));
    }

    public boolean deleting() {
        return deletedAt.isPresent();
    }

    public boolean isControlledBy(KubeObject owner) {
        return controller
                .filter(found -> found.uid().equals(owner.meta().uid()))
                .isPresent();
    }

    /** About how many bytes of the heap the parts take whose size users decide. */
    long weight() {
        long texts = finalizers.stream().mapToLong(JsonSize::weightOf).sum() + weightOf(labels) + weightOf(annotations);
        long parsed = annotation(PARSED_AND_KEPT)
                .map(text -> JsonSize.weightOf(text.getBytes(UTF_8)))
                .orElse(0L);
        return texts + parsed;
    }

    /** A map keeps the views of its keys and values once they are asked for, and thousands are cached. */
    private static long weightOf(Map<String, String> map) {
        long weight = 0;
        for (Map.Entry<String, String> entry : map.entrySet()) {
            weight += JsonSize.weightOf(entry.getKey()) + JsonSize.weightOf(entry.getValue());
        }
        return weight;
    }

    /** With only the labels and annotations that the other has. */
    Meta reducedTo(Meta retained) {
        return with(retained, deletedAt);
    }

    Meta asDeleting() {
        return with(this, deletedAt.or(() -> Optional.of(Instant.now())));
    }

    private Meta with(Meta keys, Optional<Instant> deleted) {
        return new Meta(
                uid,
                resourceVersion,
                generation,
                keys.labels,
                keys.annotations,
                finalizers,
                controller,
                createdAt,
                deleted,
                lastWriter,
                needsFolding,
                upstreamsAgain);
    }
}
