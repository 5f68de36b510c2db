package dev.warrener.cli.forecast;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Credentials;
import dev.warrener.cli.input.Input;
import dev.warrener.cli.inspect.BrokerInspector;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Selection;
import dev.warrener.kube.client.ApiException;
import dev.warrener.topology.access.Target;
import dev.warrener.topology.model.Problem;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** What a plan of topology can see: the input over the API server's objects, and the brokers that it can reach. */
public final class Surroundings {
    /** What could not be seen, said once for the whole plan. */
    public final Set<String> notes = new LinkedHashSet<>();

    private final Optional<Inspector> server;
    private final Function<KubeObject, Optional<BrokerInspector>> connect;
    private final Map<Ref, ObjectNode> inInput = new HashMap<>();
    private final Map<Ref, Optional<KubeObject>> found = new HashMap<>();
    private final Map<Ref, Optional<Target.Present>> targets = new HashMap<>();
    private final Map<Ref, Optional<BrokerInspector>> brokers = new HashMap<>();
    private final Optional<BrokerInspector> given;

    /**
     * @param given the broker that stands for every reference, if one was named
     * @param reachesBrokers whether to look for the others
     */
    public Surroundings(
            Optional<Inspector> server, Input input, Optional<BrokerInspector> given, boolean reachesBrokers) {
        this.server = server;
        this.given = given;
        connect = broker -> server.filter(unused -> reachesBrokers).map(api -> BrokerInspector.of(api, broker));
        inInput.putAll(input.relatedObjects());
        input.resources().forEach(resource -> inInput.put(resource.ref(), resource.completed()));
    }

    boolean isOffline() {
        return server.isEmpty();
    }

    /** As it would be once the input is applied. */
    Optional<KubeObject> find(Ref ref) {
        return found.computeIfAbsent(ref, unused -> {
            ObjectNode manifest = inInput.get(ref);
            if (manifest == null) {
                return stored(ref);
            }
            Optional<ObjectNode> live = Inspector.ifAllowed(() -> stored(ref))
                    .flatMap(read -> read)
                    .filter(object -> object.setAside().isEmpty())
                    .flatMap(object -> server.orElseThrow().read(ref));
            return Optional.of(KubeObject.of(ref.kind(), KubectlApply.locally(ref, manifest, live)));
        });
    }

    Optional<KubeObject> stored(Ref ref) {
        return server.filter(unused -> ref.isValid()).flatMap(api -> api.readOrSetAside(ref));
    }

    /** The stored resources of the kind; none if its CRD is missing. */
    List<KubeObject> list(Kind kind, String namespace, String labelSelector) {
        return server.filter(api -> api.serves(kind)).stream()
                .flatMap(api -> api.list(Selection.labelled(kind, labelSelector), namespace, setAside -> {}).stream())
                .map(object -> KubeObject.of(kind, object))
                .toList();
    }

    /** Empty if the cluster or the connection Secret does not exist, or may not be read. */
    Optional<Target.Present> target(Ref reference) {
        return targets.computeIfAbsent(reference, unused -> {
            Optional<Optional<KubeObject>> read = Inspector.ifAllowed(() -> find(reference));
            if (read.isEmpty()) {
                notes.add("Without the right to get %s, its tenant rules are not applied%s"
                        .formatted(reference, given.isEmpty() ? " and its broker is not read" : ""));
            }
            return read.flatMap(object -> object).map(Target.Present::new);
        });
    }

    Optional<BrokerInspector> broker(Ref reference) {
        return given.or(() -> brokers.computeIfAbsent(reference, this::reach));
    }

    /** Empty unless the broker is read as the operator reads it. A login that comes with a URL is the user's own. */
    Optional<Credentials> operatorsLogin(Ref reference) {
        return given.isPresent() ? Optional.empty() : broker(reference).map(BrokerInspector::login);
    }

    private Optional<BrokerInspector> reach(Ref reference) {
        try {
            // A cluster runs as it is stored, whatever the input says of it.
            boolean isCluster = reference.kind().equals(Kind.RABBITMQ_CLUSTER);
            return target(reference)
                    .flatMap(target -> isCluster ? stored(reference) : Optional.of(target.object()))
                    .flatMap(connect);
        } catch (Problem | BrokerException | ApiException failure) {
            String note = "Nothing is compared with the broker of %s: %s. --url reads it with a login of your own";
            notes.add(note.formatted(
                    reference, Redaction.message(Problem.stateOf(failure).message())));
            return Optional.empty();
        }
    }
}
