package dev.warrener.cli.forecast;

import dev.warrener.api.Refusal;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SetAside;
import dev.warrener.kube.cache.Selection;
import dev.warrener.kube.client.ApiException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The objects around one cluster as they would be: the API server's, under the input's, under the planned writes. With
 * no server, there is nothing but the input.
 */
final class Overlay {
    private final Optional<Inspector> server;
    private final Map<Ref, ObjectNode> input;
    private final Map<Ref, Optional<ObjectNode>> stored = new HashMap<>();
    private final Map<Ref, Optional<ObjectNode>> written = new HashMap<>();
    private final Map<Kind, List<Ref>> listed = new HashMap<>();
    private final List<KubeObject> setAside = new ArrayList<>();

    Overlay(Optional<Inspector> server, Map<Ref, ObjectNode> input) {
        this.server = server;
        this.input = input;
    }

    Optional<Inspector> server() {
        return server;
    }

    boolean isInInput(Ref ref) {
        return input.containsKey(ref);
    }

    /** As the API server has it, read once. Throws {@link SetAsideException} if it is past a limit. */
    Optional<ObjectNode> stored(Ref ref) {
        return stored.computeIfAbsent(ref, unused -> server.flatMap(api -> read(api, ref)));
    }

    /** What the lists have left out, since it is past a limit. */
    Stream<KubeObject> setAside() {
        return setAside.stream();
    }

    /** As the operator would find it. */
    Optional<ObjectNode> initial(Ref ref) {
        ObjectNode manifest = input.get(ref);
        return manifest == null ? stored(ref) : Optional.of(KubectlApply.locally(ref, manifest, stored(ref)));
    }

    Optional<ObjectNode> whole(Ref ref) {
        Optional<ObjectNode> latest = written.get(ref);
        return (latest == null ? initial(ref) : latest).map(ObjectNode::deepCopy);
    }

    Optional<KubeObject> get(Ref ref) {
        return whole(ref).map(json -> KubeObject.of(ref.kind(), json));
    }

    /** A kind is listed once, so it must always be with the same selector. */
    List<ObjectNode> list(Kind kind, String namespace, String labelSelector) {
        List<Ref> found = listed.computeIfAbsent(kind, unused -> fetch(kind, namespace, labelSelector));
        return Stream.of(found, input.keySet(), written.keySet())
                .flatMap(Collection::stream)
                .filter(ref -> ref.kind().equals(kind) && ref.namespace().equals(namespace))
                .distinct()
                .flatMap(ref -> whole(ref).stream())
                .toList();
    }

    void put(Ref ref, ObjectNode object) {
        written.put(ref, Optional.of(object));
    }

    void remove(Ref ref) {
        written.put(ref, Optional.empty());
    }

    private static Optional<ObjectNode> read(Inspector api, Ref ref) {
        try {
            return api.read(ref);
        } catch (ApiException e) {
            if (!e.isUnreadable()) {
                throw e;
            }
            throw new SetAsideException(api.readOrSetAside(ref)
                    .filter(object -> object.setAside().isPresent())
                    .orElseThrow(() -> e));
        }
    }

    private List<Ref> fetch(Kind kind, String namespace, String labelSelector) {
        List<Ref> refs = new ArrayList<>();
        Selection selection = Selection.labelled(kind, labelSelector);
        for (ObjectNode item :
                server.map(api -> api.list(selection, namespace, setAside::add)).orElse(List.of())) {
            Ref ref = kind.ref(namespace, Json.text(item, "/metadata/name"));
            stored.putIfAbsent(ref, Optional.of(item));
            refs.add(ref);
        }
        return refs;
    }

    /** An object that a forecast rests on is set aside, so the operator would change nothing. */
    static final class SetAsideException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final transient KubeObject object;
        final transient Refusal refusal;

        SetAsideException(KubeObject object) {
            super(object.toString(), null, false, false);
            this.object = object;
            SetAside why = object.setAside().orElseThrow();
            refusal = new Refusal("spec", why.reason(), "nothing is applied while " + why.about(object.ref()));
        }
    }
}
