package dev.warrener.kube;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object as the API server returned it. The body is kept as JSON bytes, a fraction of the size of a tree or a model,
 * and is bound only by whoever needs it: one object that does not fit our types troubles no other.
 */
public final class KubeObject {
    private final Ref ref;
    private final Meta meta;
    private final byte[] body;

    private KubeObject(Ref ref, Meta meta, byte[] body) {
        this.ref = ref;
        this.meta = meta;
        this.body = body;
    }

    public static KubeObject of(Kind kind, JsonNode json) {
        JsonNode metadata = json.path("metadata");
        ObjectNode body = Json.object();
        json.properties().forEach(entry -> body.set(entry.getKey(), entry.getValue()));
        body.remove(List.of("apiVersion", "kind", "metadata"));
        ObjectNode kept = body.putObject("metadata");
        metadata.optional("ownerReferences").ifPresent(owners -> kept.set("ownerReferences", owners));
        Ref ref = kind.ref(Json.text(metadata, "/namespace"), Json.text(metadata, "/name"));
        return new KubeObject(ref, Meta.of(metadata), Json.bytes(body));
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

    /** A fresh copy of the object, without the metadata that the server keeps for itself. */
    public ObjectNode tree() {
        ObjectNode tree = (ObjectNode) Json.parse(body);
        tree.put("apiVersion", ref.kind().apiVersion()).put("kind", ref.kind().name());
        ObjectNode metadata = tree.withObjectProperty("metadata");
        metadata.put("name", ref.name()).put("namespace", ref.namespace());
        metadata.set("labels", Json.tree(meta.labels()));
        metadata.set("annotations", Json.tree(meta.annotations()));
        return tree;
    }

    /** A hash of everything but the status. */
    public String digest() {
        return Json.digest(tree().without("status"));
    }

    KubeObject asDeleting() {
        return new KubeObject(ref, meta.asDeleting(), body);
    }

    /** Never the content, which may be secret. */
    @Override
    public String toString() {
        return ref.toString();
    }
}
