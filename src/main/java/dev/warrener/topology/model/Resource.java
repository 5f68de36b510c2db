package dev.warrener.topology.model;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One version of a topology resource, with what every pass asks about it read once.
 *
 * @param broker the RabbitmqCluster or connection Secret; the resource itself if it names neither
 * @param named the object that the spec names, where that takes nothing but the spec
 * @param flaw why the spec cannot be applied
 * @param redirected whether the flaw is that the spec has come to name another object or broker than the resource holds
 * @param observed whether the status is for this generation
 * @param declared whether the status says that the broker agrees with this generation
 */
public record Resource(
        TopologyKind<?> kind,
        KubeObject object,
        Ref broker,
        Optional<ObjectKey> named,
        Optional<ManagedObjects> managed,
        RecordedClaims claims,
        Optional<ReadyState> flaw,
        boolean redirected,
        boolean retains,
        Guard guard,
        boolean runsOnce,
        boolean observed,
        boolean declared) {

    /** Creation times are in whole seconds, so the order of first sight settles a tie. */
    public static final Comparator<Resource> OLDEST_FIRST = Comparator.<Resource, Instant>comparing(
                    resource -> resource.object.meta().createdAt())
            .thenComparingLong(Resource::firstVersion)
            .thenComparing(resource -> resource.ref().toString());

    /** Whatever deletion needs is read from the tree, so that it works even when the spec does not bind. */
    public static Resource of(TopologyKind<?> kind, KubeObject object) {
        JsonNode tree = object.tree();
        JsonNode spec = tree.path("spec");
        JsonNode status = tree.path("status");
        Optional<Ref> referenced =
                brokerIn(spec.path("rabbitmqClusterReference"), object.ref().namespace());
        Optional<ManagedObjects> managed = ManagedObjects.of(object, kind.table())
                .map(stored -> referenced
                        .filter(other -> stored.objects().isEmpty() && !other.equals(stored.broker()))
                        .map(stored::emptiedFor)
                        .orElse(stored));
        RecordedClaims claims = RecordedClaims.of(status, object.meta().uid());
        Optional<ObjectKey> named = Optional.empty();
        Optional<ReadyState> flaw = Optional.empty();
        Optional<String> redirection = Optional.empty();
        try {
            Problem.requireWhole(object);
            Optional<ObjectKey> wanted = checked(kind.keyOf(spec), referenced);
            redirection = managed.flatMap(made -> redirection(kind, made, wanted, referenced.orElseThrow()));
            if (redirection.isPresent()) {
                throw Problem.invalidSpec(redirection.get());
            }
            if (managed.isEmpty()
                    && !kind.moves()
                    && wanted.filter(claims::provesOnlyOthersThan).isPresent()) {
                throw renamedByReplacement(kind.table());
            }
            named = wanted;
        } catch (Problem problem) {
            flaw = Optional.of(Problem.stateOf(problem));
        }
        boolean observed = Statuses.isFor(status, object.meta().generation());
        return new Resource(
                kind,
                object,
                managed.map(ManagedObjects::broker).or(() -> referenced).orElse(object.ref()),
                named,
                managed,
                claims,
                flaw,
                redirection.isPresent(),
                Json.text(spec, "/deletionPolicy").equals("retain"),
                new Guard(
                        spec.path("deleteIfEmpty").asBoolean(false),
                        spec.path("deleteIfUnused").asBoolean(false)),
                flaw.isEmpty() && kind.isOneShot(spec),
                observed,
                observed && Statuses.wasDeclared(status));
    }

    /** What our CRDs check on admission, again: upstream's check none of it without their webhook. */
    private static Optional<ObjectKey> checked(Optional<ObjectKey> named, Optional<Ref> referenced) {
        if (referenced.isEmpty()) {
            throw Problem.invalidSpec("spec.rabbitmqClusterReference needs exactly one of name and connectionSecret");
        }
        named.flatMap(ObjectKey::flaw).ifPresent(flaw -> {
            throw Problem.invalidSpec(flaw);
        });
        return named;
    }

    /** Why the edit is refused, if the spec no longer names what the resource holds. */
    private static Optional<String> redirection(
            TopologyKind<?> kind, ManagedObjects made, Optional<ObjectKey> named, Ref referenced) {
        if (made.objects().isEmpty()) {
            return Optional.empty();
        }
        ObjectKey held = made.objects().get(0);
        if (!made.broker().equals(referenced)) {
            return Optional.of("spec.rabbitmqClusterReference cannot be changed while %s exists: set it back to %s, %s"
                    .formatted(held, made.broker(), remedy(held)));
        }
        return kind.moves() || named.equals(Optional.of(held))
                ? Optional.empty()
                : Optional.of("this resource stands for %s, and cannot be renamed while that exists: set it back, %s"
                        .formatted(held, remedy(held)));
    }

    /** A replacement drops the annotation and keeps the status, which has only a hash of the old name. */
    private static Problem renamedByReplacement(ObjectType table) {
        return Problem.invalidSpec(
                ("this resource stands for a %1$s with another name or vhost, and was replaced without its"
                                + " annotation %2$s: set it back. To leave that %1$s in the broker, delete this resource and create it again")
                        .formatted(table.noun(), ManagedObjects.ANNOTATION));
    }

    /** How a message ends that refuses an edit of a live object. */
    public static String remedy(ObjectKey held) {
        return "and declare another with a new resource. Do not force a replacement: that deletes the "
                + held.table().noun();
    }

    public static Optional<Ref> brokerIn(JsonNode reference, String home) {
        String cluster = Json.text(reference, "/name");
        String secret = Json.text(reference, "/connectionSecret/name");
        String given = Json.text(reference, "/namespace");
        String namespace = given.isEmpty() ? home : given;
        if (cluster.isEmpty() == secret.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                cluster.isEmpty() ? Kind.SECRET.ref(namespace, secret) : Kind.RABBITMQ_CLUSTER.ref(namespace, cluster));
    }

    public Ref ref() {
        return object.ref();
    }

    public JsonNode spec() {
        return object.tree().path("spec");
    }

    public JsonNode status() {
        return object.status();
    }

    public long generation() {
        return object.meta().generation();
    }

    public boolean deleting() {
        return object.meta().deleting();
    }

    public boolean hasFinalizer() {
        return object.meta().finalizers().contains(kind.finalizer());
    }

    /** Whether it is being deleted and waits for us. */
    public boolean leaving() {
        return deleting() && hasFinalizer();
    }

    /** The objects that it may have made. */
    public List<ObjectKey> held() {
        return managed.map(ManagedObjects::objects).orElse(List.of());
    }

    /** The objects that it holds or wants. */
    public List<ObjectKey> claimed() {
        return Stream.concat(held().stream(), named.stream()).distinct().toList();
    }

    /** Whether nothing in a broker can be from this resource. */
    public boolean neverReachedBroker() {
        // Another operator's finalizer or status may stand for an object that is not recorded yet.
        return managed.map(made -> made.objects().isEmpty()).orElse(!hasFinalizer() && !declared);
    }

    /**
     * Whether it may have had access that its status does not show, because that has no record. It then keeps its objects
     * from deletion, since a lost message is worse than an object too many.
     */
    public boolean keepsWithoutProof() {
        return claims.unrecorded() && hasFinalizer() && !kind.table().isAboutUsers() && !neverReachedBroker();
    }

    /** Whether it counts wherever its reference leads, since its status does not say where its claims are. */
    public boolean claimsByReference() {
        return claims.hasRead() || keepsWithoutProof();
    }

    /** Whether it has lost its annotation, and has a proved claim on something other than this object at that broker. */
    public boolean hasLostTrackOfOtherThan(ObjectKey wanted, String brokerId) {
        return managed.isEmpty()
                && (claims.provesOnlyOthersThan(wanted)
                        || claims.on(wanted)
                                .filter(claim -> !claim.appliesAt(brokerId))
                                .isPresent());
    }

    /** Since when it has held the object at that broker. Its annotation counts only while its status has no record. */
    public Optional<Instant> heldSince(ObjectKey held, String brokerId) {
        if (claims.claims().isPresent()) {
            return claims.on(held).filter(claim -> claim.appliesAt(brokerId)).map(RecordedClaims.Claim::since);
        }
        Instant created = object.meta().createdAt();
        return managed.filter(made -> made.objects().contains(held))
                .map(made -> Collections.max(List.of(created, made.heldSince().getOrDefault(held, created))));
    }

    public long firstVersion() {
        return managed.map(ManagedObjects::since).orElse(object.meta().resourceVersion());
    }

    /** For a shovel that deletes itself, the start of this generation's run. */
    public Optional<ManagedObjects.Run> currentRun() {
        return managed.flatMap(ManagedObjects::run).filter(run -> run.generation() == generation());
    }

    /** Whether it has not been edited since it was taken over. Until then it means what it meant to the other operator. */
    public boolean isUneditedSinceTakeover() {
        return managed.flatMap(ManagedObjects::inherited).equals(Optional.of(generation()));
    }

    public boolean protects() {
        return retains || guard.isSet();
    }

    @Override
    public String toString() {
        return ref().toString();
    }
}
