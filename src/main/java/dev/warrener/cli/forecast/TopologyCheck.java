package dev.warrener.cli.forecast;

import dev.warrener.cli.input.Input;
import dev.warrener.cli.input.Mistake;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Selection;
import dev.warrener.topology.Cautions;
import dev.warrener.topology.kinds.TopologyKinds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Finds where topology resources that work under upstream's operator mean something else here. */
public final class TopologyCheck {
    private final Optional<Inspector> server;
    private final Map<Ref, ObjectNode> inInput = new HashMap<>();
    private final Map<Ref, Optional<KubeObject>> found = new HashMap<>();

    public TopologyCheck(Optional<Inspector> server, Optional<Input> input) {
        this.server = server;
        input.map(Input::relatedObjects).ifPresent(inInput::putAll);
        input.ifPresent(given -> given.resources().forEach(own -> inInput.put(own.ref(), own.completed())));
    }

    public List<Mistake> warningsAbout(Input.Resource resource) {
        return Cautions.of(KubeObject.of(resource.ref().kind(), resource.completed()), this::find).stream()
                .map(caution -> resource.document().mistake("spec", caution))
                .toList();
    }

    /** What the operator would refuse of the stored resources, or take otherwise. In all namespaces for "". */
    public List<String> notesOnStored(String namespace) {
        Inspector api = server.orElseThrow();
        List<Kind> kinds = TopologyKinds.CRDS.stream().filter(api::serves).toList();
        Map<String, List<Ref>> byNote = new TreeMap<>();
        for (Kind kind : kinds) {
            List<KubeObject> resources = new ArrayList<>();
            Optional<List<ObjectNode>> stored =
                    Inspector.ifAllowed(() -> api.list(Selection.all(kind), namespace, resources::add));
            if (stored.isEmpty()) {
                return List.of("Without the right to list " + kind.plural() + ", topology resources are not checked");
            }
            stored.get().forEach(object -> resources.add(KubeObject.of(kind, object)));
            for (KubeObject resource : resources) {
                notesOn(resource)
                        .forEach(note -> byNote.computeIfAbsent(note, unused -> new ArrayList<>())
                                .add(resource.ref()));
            }
        }
        return byNote.entrySet().stream()
                .map(note -> label(note.getValue()) + ": " + note.getKey())
                .toList();
    }

    private Stream<String> notesOn(KubeObject resource) {
        if (resource.setAside().isPresent()) {
            return Stream.of(
                    "it would be set aside: " + resource.setAside().get().message());
        }
        return Stream.concat(
                Forecaster.flawsOf(resource).stream().map(flaw -> "it would be Stalled: " + flaw.message()),
                Cautions.of(resource, this::find).stream());
    }

    private static String label(List<Ref> resources) {
        return resources.get(0) + (resources.size() == 1 ? "" : " and " + (resources.size() - 1) + " more");
    }

    private Optional<KubeObject> find(Ref ref) {
        return found.computeIfAbsent(
                ref,
                unused -> Optional.ofNullable(inInput.get(ref))
                        .map(object -> KubeObject.of(ref.kind(), KubectlApply.locally(ref, object, Optional.empty())))
                        .or(() -> server.flatMap(api -> Inspector.ifAllowed(() -> api.readOrSetAside(ref)))
                                .flatMap(read -> read)));
    }
}
