package dev.warrener.kube;

import dev.warrener.limit.JsonSize;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object as the API server returned it. The body is kept as JSON bytes, a fraction of the size of a tree or a model,
 * and is bound only by whoever needs it: one object that does not fit our types troubles no other.
 */
public final class KubeObject {
    private static final String STATUS = "/status";
    private static final byte[] NO_STATUS = {};
    private static final int OVERHEAD = 800;

    private final Ref ref;
    private final Meta meta;
    private final byte[] body;

    /** The status is kept apart, since it is what changes most, and is often all that is read. */
    private final byte[] status;

    private final Optional<SetAside> setAside;

    private KubeObject(Ref ref, Meta meta, byte[] body, byte[] status, Optional<SetAside> setAside) {
        this.setAside = setAside;
        this.ref = ref;
        this.meta = meta;
        this.body = body;
        this.status = status;
    }

    public static KubeObject of(Kind kind, JsonNode json) {
        return of(kind, json, Optional.empty());
    }

    public static KubeObject setAside(Kind kind, ObjectNode json, SetAside why) {
        return of(kind, RetainedFields.of(json), Optional.of(why));
    }

    private static KubeObject of(Kind kind, JsonNode json, Optional<SetAside> setAside) {
        JsonNode metadata = json.path("metadata");
        ObjectNode body = Json.object();
        json.properties().forEach(entry -> body.set(entry.getKey(), entry.getValue()));
        body.remove(List.of("apiVersion", "kind", "metadata", "status"));
        ObjectNode kept = body.putObject("metadata");
        metadata.optional("ownerReferences").ifPresent(owners -> kept.set("ownerReferences", owners));

        Ref ref = kind.ref(Json.text(metadata, "/namespace").intern(), Json.text(metadata, "/name"));
        byte[] status = json.optional("status").map(Json::bytes).orElse(NO_STATUS);
        return new KubeObject(ref, Meta.of(metadata), Json.bytes(body), status, setAside);
    }

    public Ref ref() {
        return ref;
    }

    public String name() {
        return ref.name();
    }

    public Meta meta() {
        return meta;
    }

    /** Why most of the object is missing, if it is. Whoever would act on its content must ask this first. */
    public Optional<SetAside> setAside() {
        return setAside;
    }

    /** About how many bytes of the heap it takes in a cache, with what indexes and controllers keep for it. */
    public long weight() {
        // A controller keeps names from the spec of a resource, which may be most of it.
        int copies = ref.kind().apiVersion().startsWith("rabbitmq.com/") ? 3 : 1;
        return OVERHEAD + (long) copies * body.length + status.length + meta.weight();
    }

    /** About how many bytes of the heap a {@link #tree} takes, but for its metadata and status. */
    public long treeWeight() {
        return JsonSize.weightOf(body);
    }

    /** A fresh copy of the object, without the metadata that the server keeps for itself. */
    public ObjectNode tree() {
        ObjectNode tree = treeWithoutStatus();
        return status.length == 0 ? tree : tree.set("status", status());
    }

    /** One value outside the metadata, or a missing node. The rest is skipped, not copied. */
    public JsonNode at(String pointer) {
        if (pointer.equals(STATUS) || pointer.startsWith(STATUS + "/")) {
            return status().at(pointer.substring(STATUS.length()));
        }
        return Json.parseAt(body, pointer);
    }

    /** A fresh copy of its owner references. */
    public List<ObjectNode> owners() {
        return Json.objects(Json.parse(body).at("/metadata/ownerReferences"));
    }

    /** An owner reference to this object. */
    public ObjectNode asOwner() {
        ObjectNode owner = ref.kind().newObject();
        return owner.put("name", name()).put("uid", meta.uid());
    }

    /** An owner reference that makes this object the controller. */
    public ObjectNode asController() {
        return asOwner().put("controller", true);
    }

    /** A missing node if it has none. */
    public JsonNode status() {
        return status.length == 0 ? MissingNode.getInstance() : Json.parse(status);
    }

    /** A hash of everything but the status. */
    public String digest() {
        ObjectNode keys = Json.object();
        meta.labels().forEach(keys.putObject("labels")::put);
        meta.annotations().forEach(keys.putObject("annotations")::put);
        return Json.digest(body) + Json.digest(keys);
    }

    /** Whether the two are alike in all but their status and the rest of their {@link Meta}. */
    public boolean hasContentOf(KubeObject other) {
        return Arrays.equals(body, other.body);
    }

    public boolean isOverShare() {
        return setAside.equals(Optional.of(SetAside.OVER_SHARE));
    }

    public KubeObject withStatus(JsonNode other) {
        return new KubeObject(ref, meta, body, Json.bytes(other), setAside);
    }

    public KubeObject asDeleting() {
        return new KubeObject(ref, meta.asDeleting(), body, status, setAside);
    }

    public KubeObject setAside(SetAside why) {
        KubeObject reduced = setAside(ref.kind(), tree(), why);
        return new KubeObject(ref, meta.reducedTo(reduced.meta), reduced.body, reduced.status, reduced.setAside);
    }

    private ObjectNode treeWithoutStatus() {
        ObjectNode tree = (ObjectNode) Json.parse(body);
        tree.put("apiVersion", ref.kind().apiVersion()).put("kind", ref.kind().name());
        ObjectNode metadata = tree.withObjectProperty("metadata");
        metadata.put("name", ref.name()).put("namespace", ref.namespace());
        meta.labels().forEach(metadata.putObject("labels")::put);
        meta.annotations().forEach(metadata.putObject("annotations")::put);
        return tree;
    }

    /** Leaves out the content, which may be secret. */
    @Override
    public String toString() {
        return ref.toString();
    }
}
