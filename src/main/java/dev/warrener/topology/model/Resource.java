package dev.warrener.topology.model;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.topology.model.RecordedClaims.Claim;
import dev.warrener.topology.model.TopologyKind.Trait;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One version of a topology resource, parsed once for every reconcile.
 *
 * @param broker the RabbitmqCluster or connection Secret; the resource itself if it names neither
 * @param named the object that the spec names, if the spec alone is enough to know it
 * @param flaw why the spec cannot be applied
 * @param redirected whether the flaw is that the spec now names another object or broker than the resource holds
 * @param observed whether the status is for this generation
 * @param declared whether the status says that the object is in sync with this generation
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

    public static final String BAD_REFERENCE =
            "spec.rabbitmqClusterReference needs exactly one of name and connectionSecret";

    /** Creation times are in whole seconds, so the resource that we recorded first wins a tie. */
    public static final Comparator<Resource> OLDEST_FIRST = Comparator.<Resource, Instant>comparing(
                    resource -> resource.object.meta().createdAt())
            .thenComparingLong(Resource::firstVersion)
            .thenComparing(resource -> resource.ref().toString());

    /** Whatever deletion needs is read from the tree, so that it works even when the spec does not bind. */
    public static Resource of(TopologyKind<?> kind, KubeObject object) {
        JsonNode tree = object.tree();
        JsonNode spec = tree.path("spec");
        JsonNode status = tree.path("status");
        Optional<Ref> referenced = brokerIn(spec, object.ref().namespace());
        Optional<ManagedObjects> managed = ManagedObjects.read(object.meta(), kind.type());
        if (managed.isPresent() && managed.get().objects().isEmpty() && referenced.isPresent()) {
            // A resource that holds nothing follows its spec to another broker.
            managed = managed.map(
                    stored -> stored.broker().equals(referenced.get()) ? stored : stored.emptiedFor(referenced.get()));
        }
        RecordedClaims claims = RecordedClaims.of(status, object.meta().uid());
        Optional<ObjectKey> named = Optional.empty();
        Optional<ReadyState> flaw = Optional.empty();
        Optional<String> redirection = Optional.empty();
        try {
            Problem.requireWhole(object);
            // Our CRDs check all this on admission, but upstream's check none of it without their webhook.
            Optional<ObjectKey> wanted = kind.keyOf(spec);
            Ref broker = referenced.orElseThrow(() -> Problem.invalidSpec(BAD_REFERENCE));
            wanted.ifPresent(ObjectKey::validate);
            redirection = managed.flatMap(stored -> redirection(kind, stored, wanted, broker));
            if (redirection.isPresent()) {
                throw Problem.invalidSpec(redirection.get());
            }
            if (managed.isEmpty()
                    && !kind.has(Trait.MOVES)
                    && wanted.filter(claims::provesOnlyOthersThan).isPresent()) {
                // A replacement drops the annotation and keeps the status, which has only a hash of the old name.
                String message =
                        "this resource stands for a %1$s with another name or vhost, and was replaced without its"
                                + " annotation %2$s: set it back. To leave that %1$s in the broker, delete this resource and create it again";
                throw Problem.invalidSpec(message.formatted(kind.type().noun(), ManagedObjects.ANNOTATION));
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
                retains(tree),
                Guard.in(spec),
                flaw.isEmpty() && kind.isOneShot(spec),
                observed,
                observed && Statuses.wasDeclared(status));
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
        return kind.has(Trait.MOVES) || named.equals(Optional.of(held))
                ? Optional.empty()
                : Optional.of("this resource stands for %s, and cannot be renamed while that exists: set it back, %s"
                        .formatted(held, remedy(held)));
    }

    /** The end of every message that refuses an edit of a live object. */
    public static String remedy(ObjectKey held) {
        return "and declare another with a new resource. Do not force a replacement: that deletes the "
                + held.type().noun();
    }

    public static boolean retains(JsonNode resource) {
        return Json.text(resource, "/spec/deletionPolicy").equals("retain");
    }

    public static Optional<Ref> brokerIn(JsonNode spec, String home) {
        JsonNode reference = spec.path("rabbitmqClusterReference");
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

    public String namespace() {
        return ref().namespace();
    }

    public String uid() {
        return object.meta().uid();
    }

    public boolean isSameGeneration(KubeObject other) {
        return other.meta().uid().equals(uid()) && other.meta().generation() == generation();
    }

    public boolean isSetAside() {
        return object.setAside().isPresent();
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

    /** The objects that the resource may have created. */
    public List<ObjectKey> held() {
        return managed.map(ManagedObjects::objects).orElse(List.of());
    }

    /** The objects that the resource holds or names. */
    public List<ObjectKey> claimed() {
        return Stream.concat(held().stream(), named.stream()).distinct().toList();
    }

    /** The vhosts that the claimed objects are in. */
    public List<ObjectKey> vhosts() {
        return claimed().stream().flatMap(key -> key.vhost().stream()).toList();
    }

    /** Whether nothing in a broker can be from this resource. */
    public boolean neverReachedBroker() {
        // Another operator's finalizer or status may stand for an object that is not recorded yet.
        return managed.map(made -> made.objects().isEmpty()).orElse(!hasFinalizer() && !declared);
    }

    /**
     * Whether the resource may have had access that its status cannot show, because it has no claims. The resource then
     * keeps its objects from deletion, since a lost message is worse than an object too many.
     */
    public boolean keepsWithoutProof() {
        return claims.unrecorded() && hasFinalizer() && !kind.type().isAboutUsers() && !neverReachedBroker();
    }

    /** Whether the resource's claims count wherever its reference leads, because its status names no broker. */
    public boolean claimsByReference() {
        return claims.hasRead() || keepsWithoutProof();
    }

    /** Whether the resource has lost its annotation, and has proved a claim on another object or at another broker. */
    public boolean hasLostTrackOfOtherThan(ObjectKey wanted, String brokerId) {
        Optional<Claim> elsewhere = claims.on(wanted).filter(claim -> !claim.appliesAt(brokerId));
        return managed.isEmpty() && (claims.provesOnlyOthersThan(wanted) || elsewhere.isPresent());
    }

    /** Since when the resource has held the object at that broker. The annotation counts only without status.claims. */
    public Optional<Instant> heldSince(ObjectKey held, String brokerId) {
        if (claims.byHash().isPresent()) {
            return claims.on(held).filter(claim -> claim.appliesAt(brokerId)).map(Claim::since);
        }
        Instant created = object.meta().createdAt();
        return managed.filter(made -> made.objects().contains(held))
                .map(made -> Collections.max(List.of(created, made.heldSince().getOrDefault(held, created))));
    }

    long firstVersion() {
        return managed.map(ManagedObjects::since).orElse(object.meta().resourceVersion());
    }

    /** For a shovel that deletes itself, the start of this generation's run. */
    public Optional<ManagedObjects.Run> currentRun() {
        return managed.flatMap(ManagedObjects::run).filter(run -> run.generation() == generation());
    }

    /** A run for this generation, if the resource is a shovel that deletes itself. */
    public Optional<ManagedObjects.Run> newRun(boolean confirmed) {
        return runsOnce ? Optional.of(new ManagedObjects.Run(generation(), confirmed)) : Optional.empty();
    }

    public Optional<String> storedPassword() {
        return managed.flatMap(ManagedObjects::password);
    }

    /** Until its first edit, a resource that we took over means what it meant to the other operator. */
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
