package dev.warrener.topology.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Absent;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.runtime.AnnotationCodec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects that a resource holds, which are those that it may have created in a broker. They are recorded in an
 * annotation before the broker is written to. Deletion uses only this record, so it needs no Secret and no valid spec.
 *
 * @param broker the RabbitmqCluster or connection Secret
 * @param since the version that the resource had when this was first written
 * @param objects more than one while a new object is replacing an old one, and during a rotation
 * @param heldSince when each object was first held; one that is not listed has been held since the resource was created
 * @param run for a shovel that deletes itself, its last start
 * @param inherited the generation at which the resource was taken over from another operator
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

    /** Each edit that is not carried through adds an object, and each object costs calls when the resource is deleted. */
    static final int MOST_OBJECTS = 32;

    /** One start of a shovel. It is confirmed once the broker is known to have accepted it. */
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
        return of(resource, List.of(), Optional.empty(), Optional.empty());
    }

    /** The objects are foreign if they are from another operator, and not from an earlier copy of the resource. */
    public static ManagedObjects takenOver(Resource resource, List<ObjectKey> objects, boolean foreign) {
        Optional<Run> run = resource.observed() ? resource.newRun(true) : Optional.empty();
        return of(resource, objects, run, foreign ? Optional.of(resource.generation()) : Optional.empty());
    }

    private static ManagedObjects of(
            Resource resource, List<ObjectKey> objects, Optional<Run> run, Optional<Long> inherited) {
        long since = resource.firstVersion();
        return new ManagedObjects(resource.broker(), since, objects, Map.of(), run, inherited, Optional.empty());
    }

    /**
     * Anyone who can edit the resource can edit the annotation, so it can name only objects of the resource's own kind.
     * An annotation that was copied from another resource, or cannot be read, counts as none.
     */
    static Optional<ManagedObjects> read(Meta meta, ObjectType type) {
        Function<Stored, Optional<ManagedObjects>> own =
                stored -> meta.uid().equals(stored.uid()) ? Optional.of(restore(stored, type)) : Optional.empty();
        return meta.annotation(ANNOTATION)
                .flatMap(text -> AnnotationCodec.parse(text, Stored.class, own))
                .flatMap(found -> found);
    }

    private static ManagedObjects restore(Stored stored, ObjectType type) {
        Kind kind = stored.kind().equals(Kind.SECRET.name()) ? Kind.SECRET : Kind.RABBITMQ_CLUSTER;
        List<String> times = Absent.asEmpty(stored.heldSince());
        List<ObjectKey> objects = new ArrayList<>();
        Map<ObjectKey, Instant> heldSince = new HashMap<>();
        for (int index = 0; index < Math.min(stored.keys().size(), MOST_OBJECTS); index++) {
            objects.add(new ObjectKey(type, stored.keys().get(index)));
            if (index < times.size() && !times.get(index).isEmpty()) {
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
        Stream<String> times = objects.stream().map(object -> Objects.toString(heldSince.get(object), ""));
        return AnnotationCodec.format(new Stored(
                uid,
                broker.kind().name(),
                broker.namespace(),
                broker.name(),
                since,
                objects.stream().map(ObjectKey::key).toList(),
                heldSince.isEmpty() ? null : times.toList(),
                run.orElse(null),
                inherited.orElse(null),
                password.orElse(null)));
    }

    /** Throws a {@link Problem} if there is no room for another object. */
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

    public ManagedObjects keeping(Predicate<ObjectKey> test) {
        Map<ObjectKey, Instant> times = new HashMap<>(heldSince);
        times.keySet().removeIf(test.negate());
        List<ObjectKey> kept = objects.stream().filter(test).toList();
        return new ManagedObjects(broker, since, kept, Map.copyOf(times), run, inherited, password);
    }

    /** A record without objects, which can therefore be moved to any broker. */
    ManagedObjects emptiedFor(Ref other) {
        return new ManagedObjects(other, since, List.of(), Map.of(), Optional.empty(), inherited, Optional.empty());
    }

    public ManagedObjects withRun(Optional<Run> latest) {
        return new ManagedObjects(broker, since, objects, heldSince, latest, inherited, password);
    }

    public ManagedObjects withPassword(Optional<String> latest) {
        return new ManagedObjects(broker, since, objects, heldSince, run, inherited, latest);
    }
}
