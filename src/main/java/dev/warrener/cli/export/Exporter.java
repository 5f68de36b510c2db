package dev.warrener.cli.export;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.warrener.api.topology.ClusterReference;
import dev.warrener.broker.Credentials;
import dev.warrener.cli.input.ExceededLimit;
import dev.warrener.cli.inspect.KnownInputs;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Drift;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Observed;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Tenants;
import dev.warrener.topology.model.TopologyKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes the manifests for a broker's definitions. Each is put through the operator's own comparison with the row that it
 * was made from, and is exported only if that finds nothing to write.
 */
public final class Exporter {
    /** The manifests in the order in which their objects are created, and what they do not express. */
    public record Export(List<ObjectNode> manifests, List<String> notExported, List<String> notes) {}

    private static final String NAMESPACE = "export";

    private final Definitions definitions;
    private final ObjectNode reference;
    private final boolean withSecrets;
    private final Optional<String> operator;
    private final Omissions omissions;

    private final List<ObjectNode> manifests = new ArrayList<>();
    private final SortedSet<String> notExported;
    private final SortedSet<String> notes = new TreeSet<>();
    private final Set<String> exportedUsers = new HashSet<>();

    /** @param operator the user that the operator logs in as, if that is known */
    public Exporter(
            Definitions definitions, ClusterReference reference, boolean withSecrets, Optional<String> operator) {
        this.definitions = definitions;
        this.reference = Json.tree(reference);
        this.withSecrets = withSecrets;
        this.operator = operator;
        notExported = new TreeSet<>(definitions.gaps());
        omissions = new Omissions(
                definitions, name -> name.startsWith("default_user_") || operator.equals(Optional.of(name)));
    }

    public Export run() {
        Set<String> permitted = definitions.objectsOf(ObjectType.PERMISSIONS).stream()
                .map(ObjectKey::name)
                .collect(toSet());
        for (TopologyKind<?> kind : TopologyKinds.ALL) {
            definitions.objectsOf(kind.type()).stream()
                    .filter(not(omissions::isLeftOut))
                    .filter(object -> object.type() != ObjectType.USERS
                            || definitions.onlyVhost().isEmpty()
                            || permitted.contains(object.name()))
                    .forEach(object ->
                            export(kind, object, definitions.row(object).orElseThrow()));
        }
        return new Export(manifests, List.copyOf(notExported), List.copyOf(notes));
    }

    private void export(TopologyKind<?> kind, ObjectKey object, JsonNode row) {
        Specs.Spec spec = new Specs(definitions, exportedUsers, withSecrets).of(object, row);

        ObjectNode manifest = manifest(kind.kind(), ResourceNames.of(object));
        manifest.set("spec", spec.fields().put("deletionPolicy", "retain").set("rabbitmqClusterReference", reference));
        Optional<String> obstacle = row.path("internal").asBoolean(false)
                ? Optional.of("an Exchange cannot be internal")
                : obstacleTo(kind, manifest, spec, object);
        if (obstacle.isPresent()) {
            notExported.add(object + ": " + obstacle.get());
            return;
        }

        if (!spec.secret().isEmpty() && (withSecrets || !spec.isCredential())) {
            manifests.add(manifest(Kind.SECRET, Specs.secretName(object))
                    .set("stringData", Json.tree(new TreeMap<>(spec.secret()))));
        } else if (!spec.secret().isEmpty()) {
            String keys = String.join(" and ", spec.secret().keySet());
            notes.add("%s waits for the Secret %s, with the broker's present %s"
                    .formatted(object, Specs.secretName(object), keys));
        }
        manifests.add(manifest);
        spec.gaps().forEach(gap -> notExported.add(object + ": " + gap));
        noteNeedsOf(object);
        if (object.type() == ObjectType.USERS) {
            exportedUsers.add(object.name());
        }
    }

    private void noteNeedsOf(ObjectKey object) {
        object.needs().stream()
                .filter(end -> end.type() == ObjectType.EXCHANGES
                        && !Omissions.isBuiltIn(end)
                        && definitions.row(end).isEmpty())
                .forEach(end -> notExported.add(
                        end + ": bindings name it, but the definitions lack it, as they do an internal exchange"));
        if (object.type() == ObjectType.VHOSTS) {
            operator.filter(user -> definitions
                            .row(ObjectType.PERMISSIONS.of(object.name(), user))
                            .isEmpty())
                    .ifPresent(user -> notes.add(
                            "the operator's user has no permissions in %s, and needs .* there".formatted(object)));
        }
    }

    /** Why applying the manifest would fail, or would change the object. */
    private Optional<String> obstacleTo(TopologyKind<?> kind, ObjectNode manifest, Specs.Spec spec, ObjectKey object) {
        ObjectNode stored = manifest.deepCopy();
        stored.withObjectProperty("metadata").put("namespace", NAMESPACE).put("generation", 1);
        Resource resource = Resource.of(kind, KubeObject.of(kind.kind(), stored));
        if (resource.flaw().isPresent()) {
            return resource.flaw().map(ReadyState::message);
        }
        if (resource.runsOnce()) {
            return Optional.of("it deletes itself, and a resource would run it again");
        }
        Function<Ref, Optional<KubeObject>> find = ref -> {
            ObjectNode found = manifest(ref.kind(), ref.name()).set("data", new SecretData(spec.secret()).encoded());
            return Optional.of(KubeObject.of(
                    ref.kind(), found.set("status", Json.object().put("username", object.name()))));
        };
        try {
            Declaration declaration = new KnownInputs(resource, Credentials.NONE, Tenants.NONE, find).declaration();
            Drift drift = declaration.drift().apply(new Observed.WithKnownPassword(this::asInBroker));
            if (!declaration.key().equals(object)) {
                return Optional.of("a resource would stand for " + declaration.key());
            }
            return drift.calls().isEmpty()
                    ? ExceededLimit.of(kind.kind(), stored).map(ExceededLimit::message)
                    : Optional.of("a resource cannot say all of it, and would change it: " + drift.summary());
        } catch (Problem problem) {
            return Optional.of(Problem.stateOf(problem).message());
        }
    }

    /** Fills in what a file may leave unsaid, and a broker would not. */
    private Optional<JsonNode> asInBroker(ObjectKey object) {
        return definitions.row(object).map(row -> {
            ObjectNode whole = (ObjectNode) row.deepCopy();
            if (object.type() == ObjectType.VHOSTS && !row.has("tracing")) {
                whole.put("tracing", false);
            }
            return object.type() == ObjectType.USERS && !row.hasNonNull("hashing_algorithm")
                    ? whole.without("password_hash")
                    : whole;
        });
    }

    private static ObjectNode manifest(Kind kind, String name) {
        ObjectNode manifest = kind.newObject();
        return manifest.set("metadata", Json.object().put("name", name));
    }
}
