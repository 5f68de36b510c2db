package dev.warrener.kube.apply;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An object as we want it, stamped with a hash that tells later whether we wanted something else before. */
public final class Desired {
    static final String HASH = "warrener.dev/applied-hash";

    /** What a message calls the annotations that the operator keeps for itself. */
    static final String BOOKKEEPING = "the operator's own bookkeeping";

    private static final String OWN_ANNOTATIONS = "annotations.warrener.dev/";

    private final Ref ref;
    private final byte[] body;
    private final String digest;
    private final String hash;
    private final Set<String> metadataKeys;

    /** The last object that had all of our fields. Most plans ask about that same one again. */
    private @Nullable KubeObject agreeing;

    private Desired(Ref ref, ObjectNode body, String digest) {
        this.ref = ref;
        this.body = Json.bytes(body);
        this.digest = digest;
        JsonNode annotations = body.at("/metadata/annotations");
        hash = annotations.path(HASH).asString();
        metadataKeys = Stream.of(body.at("/metadata/labels"), annotations)
                .flatMap(map -> map.propertyNames().stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    public static Desired of(Kind kind, ObjectNode object) {
        ObjectNode body = Canonical.pruned(object);
        body.put("apiVersion", kind.apiVersion()).put("kind", kind.name()).remove("status");
        ObjectNode plain = Canonical.withPlainQuantities(body);
        // Claim templates cannot change, and are sent back as the server has them.
        JsonNode claimTemplates =
                plain.path("spec") instanceof ObjectNode spec ? spec.remove("volumeClaimTemplates") : null;
        String hash = Json.digest(plain);
        String digest = claimTemplates == null ? hash : hash + Json.digest(claimTemplates);
        if (kind.equals(Kind.SECRET)) {
            // A published hash of a Secret's values would let a weak password be guessed offline.
            hash = Json.digest(
                    plain.set("data", Json.trees(new TreeSet<>(body.path("data").propertyNames()))));
        }
        body.withObject("/metadata/annotations").put(HASH, hash);
        return new Desired(kind.refOf(body), body, digest);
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
        return (ObjectNode) Json.parse(body);
    }

    /** The names of its labels and annotations. */
    public Set<String> metadataKeys() {
        return metadataKeys;
    }

    /** Tells apart everything that we might want. For memory only: it covers secret values. */
    public String digest() {
        return digest;
    }

    /** Whether our last write to the live object asked for this same content. */
    public boolean wasAppliedTo(KubeObject live) {
        return live.meta().annotation(HASH).equals(Optional.of(hash));
    }

    /** The first field that we set and that the live object has otherwise. */
    Optional<String> departure(KubeObject live) {
        if (agreeing != null && isAlike(agreeing, live)) {
            agreeing = live;
            return Optional.empty();
        }
        ObjectNode unstamped = body();
        unstamped.withObject("/metadata/annotations").remove(HASH);
        Optional<String> departure = Diff.first(unstamped, live.tree())
                .map(field -> field.contains(OWN_ANNOTATIONS) ? inUsersWords(unstamped, live) : field);
        agreeing = departure.isEmpty() ? live : null;
        return departure;
    }

    /** Our annotations mean nothing to a reader, so any other difference is named in their place. */
    private static String inUsersWords(ObjectNode wanted, KubeObject live) {
        ObjectNode bare = wanted.deepCopy();
        for (JsonNode annotations : bare.findValues("annotations")) {
            if (annotations instanceof ObjectNode map) {
                map.properties().removeIf(annotation -> annotation.getKey().startsWith("warrener.dev/"));
            }
        }
        JsonNode template = live.tree().at("/spec/template/metadata/annotations");
        boolean isOfPods = wanted.at("/spec/template/metadata/annotations")
                .propertyStream()
                .anyMatch(annotation -> !annotation.getValue().equals(template.path(annotation.getKey())));
        return Diff.first(bare, live.tree()).orElse(isOfPods ? "the pods' configuration" : BOOKKEEPING);
    }

    private static boolean isAlike(KubeObject one, KubeObject other) {
        return one.hasContentOf(other)
                && one.meta().labels().equals(other.meta().labels())
                && one.meta().annotations().equals(other.meta().annotations());
    }

    @Override
    public String toString() {
        return ref.toString();
    }
}
