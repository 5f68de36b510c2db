package dev.warrener.kube;

import java.util.Optional;
import java.util.TreeSet;
import tools.jackson.databind.node.ObjectNode;

/** An object as we want it, stamped with a hash that tells later whether we wanted something else before. */
public final class Desired {
    static final String HASH = "warrener.dev/applied-hash";

    private final Ref ref;
    private final ObjectNode body;
    private final String digest;

    private Desired(Ref ref, ObjectNode body, String digest) {
        this.ref = ref;
        this.body = body;
        this.digest = digest;
    }

    public static Desired of(Kind kind, ObjectNode object) {
        ObjectNode body = Canonical.pruned(object);
        body.put("apiVersion", kind.apiVersion()).put("kind", kind.name()).remove("status");
        ObjectNode plain = Canonical.withPlainQuantities(body);
        String digest = Json.digest(plain);

        // A published hash of a Secret's values would let a weak password be guessed offline.
        if (kind.equals(Kind.SECRET)) {
            plain.set("data", Json.trees(new TreeSet<>(body.path("data").propertyNames())));
        }
        // Claim templates cannot change, and are sent back as the server has them.
        if (plain.path("spec") instanceof ObjectNode spec) {
            spec.remove("volumeClaimTemplates");
        }
        body.withObject("/metadata/annotations").put(HASH, Json.digest(plain));
        return new Desired(Informer.refOf(kind, body), body, digest);
    }

    /** Equal for parts of objects that mean the same to the API server. */
    public static String digestOf(ObjectNode part) {
        return Json.digest(Canonical.withPlainQuantities(Canonical.pruned(part)));
    }

    /** Whether we have ever written this object. */
    public static boolean isStamped(KubeObject live) {
        return live.meta().annotation(HASH).isPresent();
    }

    /** Adds an annotation that is written together with a change but is no part of what we want. */
    public Desired withMarker(String annotation, String value) {
        ObjectNode marked = body();
        marked.withObject("/metadata/annotations").put(annotation, value);
        return new Desired(ref, marked, digest);
    }

    public Ref ref() {
        return ref;
    }

    public ObjectNode body() {
        return body.deepCopy();
    }

    /** Tells apart everything that we might want. For memory only: it covers secret values. */
    public String digest() {
        return digest;
    }

    /** Whether our last write to the live object asked for this same content. */
    public boolean wasAppliedTo(KubeObject live) {
        return live.meta().annotation(HASH).equals(Optional.of(hash()));
    }

    /** The first field that we set and that the live object has otherwise. */
    public Optional<String> departure(KubeObject live) {
        ObjectNode unstamped = body();
        unstamped.withObject("/metadata/annotations").remove(HASH);
        return Diff.first(unstamped, live.tree());
    }

    private String hash() {
        return body.at("/metadata/annotations").path(HASH).asString();
    }

    @Override
    public String toString() {
        return ref.toString();
    }
}
