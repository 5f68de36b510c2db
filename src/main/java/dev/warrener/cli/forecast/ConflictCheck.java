package dev.warrener.cli.forecast;

import dev.warrener.cli.input.Input;
import dev.warrener.cli.input.Mistake;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cli.lint.Declared;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Selection;
import dev.warrener.topology.model.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares a topology resource with the others in the input and its namespace, and looks for its cluster. */
public final class ConflictCheck {
    /** Among more resources for one object, each is still compared with enough to find that they differ. */
    private static final int MOST_COMPARED = 20;

    private final Optional<Inspector> server;
    private final Map<Ref, Input.Resource> inInput = new HashMap<>();
    private final Map<Ref, Declared> declaredInInput = new HashMap<>();
    private final Map<Declared.Subject, List<Declared>> bySubject = new HashMap<>();
    private final Set<Ref> listed = new HashSet<>();
    private final Map<Ref, Boolean> missing = new HashMap<>();

    public ConflictCheck(Optional<Inspector> server, Input input) {
        this.server = server;
        for (Input.Resource resource : input.resources()) {
            inInput.put(resource.ref(), resource);
            Declared.of(resource.ref().kind(), resource.completed()).ifPresent(declared -> {
                declaredInInput.put(resource.ref(), declared);
                add(declared);
            });
        }
    }

    public List<Mistake> warningsAbout(Input.Resource resource) {
        return Stream.concat(missingCluster(resource).stream(), conflict(resource).stream())
                .toList();
    }

    private Optional<Mistake> missingCluster(Input.Resource resource) {
        JsonNode spec = resource.completed().path("spec");
        String waits = " is neither stored nor planned here, so this resource would wait for it";
        return Resource.brokerIn(spec, resource.ref().namespace())
                .filter(broker -> broker.kind().equals(Kind.RABBITMQ_CLUSTER) && !inInput.containsKey(broker))
                .filter(cluster -> missing.computeIfAbsent(cluster, this::isMissing))
                .map(cluster -> resource.document().mistake("spec.rabbitmqClusterReference", cluster + waits));
    }

    private boolean isMissing(Ref cluster) {
        return server.flatMap(api -> Inspector.ifAllowed(
                        () -> !cluster.isValid() || api.readOrSetAside(cluster).isEmpty()))
                .orElse(false);
    }

    private Optional<Mistake> conflict(Input.Resource resource) {
        Declared own = declaredInInput.get(resource.ref());
        if (own == null) {
            return Optional.empty();
        }
        addStored(resource.ref().kind(), resource.ref().namespace());
        String differs = " declares the same object with another value. Only one of the two can be applied";
        return bySubject.getOrDefault(own.subject(), List.of()).stream()
                .limit(MOST_COMPARED)
                .flatMap(other -> own.differenceFrom(other).stream()
                        .map(field -> resource.document().mistake(field, placeOf(other.resource()) + differs)))
                .findFirst();
    }

    private String placeOf(Ref other) {
        return Optional.ofNullable(inInput.get(other))
                .map(Input.Resource::document)
                .map(document -> other + " at " + document.file() + ":" + document.lineOf(""))
                .orElse("the stored " + other);
    }

    private void addStored(Kind kind, String namespace) {
        if (!listed.add(kind.ref(namespace, ""))) {
            return;
        }
        List<ObjectNode> stored = server.flatMap(api ->
                        Inspector.ifAllowed(() -> api.list(Selection.all(kind), namespace, declaresNothing -> {})))
                .orElse(List.of());
        stored.stream()
                .flatMap(object -> Declared.of(kind, object).stream())
                .filter(declared -> !inInput.containsKey(declared.resource()))
                .forEach(this::add);
    }

    private void add(Declared declared) {
        bySubject
                .computeIfAbsent(declared.subject(), unused -> new ArrayList<>())
                .add(declared);
    }
}
