package dev.warrener.topology.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Absent;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a resource may have made in a broker. It is written to an annotation before the broker is, and deletion goes by
 * it alone, so that needs no Secret and no valid spec.
 *
 * @param broker the RabbitmqCluster or connection Secret
 * @param since the version that the resource had when this was first written
 * @param objects more than one only while a new object is replacing an old one
 * @param heldSince when each object was first held; one that is not listed has been held since the resource was created
 * @param run for a shovel that deletes itself, its last start
 * @param inherited the generation at which it was taken over from another operator
 * @param password for a user, which version of its Secret the broker's password is from; no value goes into it
 */
public record ManagedObjects(
        Ref broker,
        long since,
        List<ObjectKey> objects,
        Map<ObjectKey, Instant> heldSince,
        Optional<Run> run,
        Optional<Long> inherited,
        Optional<String> password) {
    public static final String ANNOTATION = "warrener.dev/declared";

    /** Each edit that is not carried through adds one, and each costs calls when the resource is deleted. */
    static final int MOST_OBJECTS = 32;

    /**
     * One start of a shovel.
     *
     * @param confirmed whether the broker is known to have taken it
     */
    public record Run(long generation, boolean confirmed) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    private record Stored(
            String uid,
            String kind,
            String namespace,
            String name,
            long since,
            List<List<String>> keys,
            @Nullable List<String> heldSince,
            @Nullable Run run,
            @Nullable Long inherited,
            @Nullable String passwordFrom) {}

    public static ManagedObjects empty(Resource resource) {
        return new ManagedObjects(
                resource.broker(),
                resource.firstVersion(),
                List.of(),
                Map.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
    }

    /** For objects that an earlier operator made. */
    public static ManagedObjects found(
            Resource resource, List<ObjectKey> objects, Optional<Run> run, Optional<Long> inherited) {
        return new ManagedObjects(
                resource.broker(), resource.firstVersion(), objects, Map.of(), run, inherited, Optional.empty());
    }

    /**
     * Anyone who can edit the resource can edit the annotation, so it can name only objects of the resource's own kind.
     * One that was copied from another resource, or cannot be read, counts as none.
     */
    static Optional<ManagedObjects> of(KubeObject object, ObjectType table) {
        try {
            return object.meta()
                    .annotation(ANNOTATION)
                    .map(text -> Json.bind(Json.parseWithinLimits(text.getBytes(UTF_8)), Stored.class))
                    .filter(stored -> object.meta().uid().equals(stored.uid()))
                    .map(stored -> restore(stored, table));
        } catch (RuntimeException unreadable) {
            return Optional.empty();
        }
    }

    private static ManagedObjects restore(Stored stored, ObjectType table) {
        Kind kind = stored.kind().equals(Kind.SECRET.name()) ? Kind.SECRET : Kind.RABBITMQ_CLUSTER;
        List<String> times = Absent.asEmpty(stored.heldSince());
        List<ObjectKey> objects = stored.keys().stream()
                .limit(MOST_OBJECTS)
                .map(key -> new ObjectKey(table, key))
                .toList();
        Map<ObjectKey, Instant> heldSince = new HashMap<>();
        for (int index = 0; index < Math.min(objects.size(), times.size()); index++) {
            if (!times.get(index).isEmpty()) {
                heldSince.put(objects.get(index), Instant.parse(times.get(index)));
            }
        }
        return new ManagedObjects(
                kind.ref(requireNonNull(stored.namespace()), requireNonNull(stored.name())),
                stored.since(),
                objects.stream().filter(object -> object.flaw().isEmpty()).toList(),
                Map.copyOf(heldSince),
                Optional.ofNullable(stored.run()),
                Optional.ofNullable(stored.inherited()),
                Optional.ofNullable(stored.passwordFrom()));
    }

    public String text(String uid) {
        List<List<String>> keys = objects.stream().map(ObjectKey::key).toList();
        List<String> times = objects.stream()
                .map(object -> Objects.toString(heldSince.get(object), ""))
                .toList();
        return Json.tree(new Stored(
                        uid,
                        broker.kind().name(),
                        broker.namespace(),
                        broker.name(),
                        since,
                        keys,
                        heldSince.isEmpty() ? null : times,
                        run.orElse(null),
                        inherited.orElse(null),
                        password.orElse(null)))
                .toString();
    }

    /** Throws a {@link Problem} if it has no room for another object. */
    public ManagedObjects with(ObjectKey object, Instant now) {
        if (objects.contains(object)) {
            return this;
        }
        if (objects.size() >= MOST_OBJECTS) {
            throw Problem.invalidSpec(
                    "this resource holds %d objects from edits that were not carried through. Set it back to %s first"
                            .formatted(objects.size(), objects.get(0)));
        }
        Map<ObjectKey, Instant> times = new HashMap<>(heldSince);
        times.put(object, now);
        List<ObjectKey> more =
                Stream.concat(objects.stream(), Stream.of(object)).toList();
        return new ManagedObjects(broker, since, more, Map.copyOf(times), run, inherited, password);
    }

    public ManagedObjects only(ObjectKey object) {
        return keeping(object::equals);
    }

    public ManagedObjects without(ObjectKey object) {
        return keeping(other -> !other.equals(object));
    }

    private ManagedObjects keeping(Predicate<ObjectKey> test) {
        Map<ObjectKey, Instant> times = new HashMap<>(heldSince);
        times.keySet().removeIf(test.negate());
        return new ManagedObjects(
                broker, since, objects.stream().filter(test).toList(), Map.copyOf(times), run, inherited, password);
    }

    /** One that holds nothing, and so can stand for any broker. */
    public ManagedObjects emptiedFor(Ref other) {
        return new ManagedObjects(other, since, List.of(), Map.of(), Optional.empty(), inherited, Optional.empty());
    }

    public ManagedObjects withRun(Optional<Run> latest) {
        return new ManagedObjects(broker, since, objects, heldSince, latest, inherited, password);
    }

    public ManagedObjects withPassword(Optional<String> latest) {
        return new ManagedObjects(broker, since, objects, heldSince, run, inherited, latest);
    }
}
