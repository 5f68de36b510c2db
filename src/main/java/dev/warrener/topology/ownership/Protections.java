package dev.warrener.topology.ownership;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Absent;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.AnnotationCodec;
import dev.warrener.topology.model.ObjectKey;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects that must not be lost when a vhost is deleted. They are listed in an annotation of the Vhost, which
 * outlasts the resources that retain or guard them.
 *
 * @param everyQueue whether every queue counts as guarded: we did not create the vhost, or it has too many to list
 */
public record Protections(boolean everyQueue, Set<ObjectKey> retained, Set<ObjectKey> guarded) {
    public static final String ANNOTATION = "warrener.dev/protected";
    public static final Protections NONE = new Protections(false, Set.of(), Set.of());

    public static final Protections EVERY_QUEUE = new Protections(true, Set.of(), Set.of());
    private static final int MOST_LISTED = 100;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    private record Stored(
            boolean everyQueue,
            @Nullable List<ObjectKey> retained,
            @Nullable List<ObjectKey> guarded) {}

    /** An annotation that cannot be read may have protected anything, so it protects every queue. */
    public static Protections of(KubeObject vhost) {
        Optional<String> text = vhost.meta().annotation(ANNOTATION);
        Optional<Protections> read =
                text.flatMap(json -> AnnotationCodec.parse(json, Stored.class, Protections::restore));
        return text.isEmpty() ? NONE : read.orElse(EVERY_QUEUE);
    }

    /** A forged list is cut to the length that we write, because each object costs a call. */
    private static Protections restore(Stored stored) {
        List<ObjectKey> retained = Absent.asEmpty(stored.retained());
        List<ObjectKey> guarded = Absent.asEmpty(stored.guarded());
        return new Protections(
                stored.everyQueue() || retained.size() > MOST_LISTED || guarded.size() > MOST_LISTED,
                retained.stream().limit(MOST_LISTED).collect(toSet()),
                guarded.stream().limit(MOST_LISTED).collect(toSet()));
    }

    /** The annotation for a vhost that we did not create: resources that we never saw may have retained its queues. */
    public static String forAdopted(KubeObject vhost) {
        return of(vhost).and(EVERY_QUEUE).text().orElseThrow();
    }

    /** The owners of an object decide whether it is protected. An object without owners stays as it was recorded. */
    public Protections updated(ObjectOwners owners, ObjectKey vhost) {
        List<ObjectKey> objects = owners.protectedIn(vhost);
        Protections wanted = new Protections(
                false,
                objects.stream().filter(owners::isRetained).collect(toSet()),
                objects.stream().filter(object -> owners.guard(object).isSet()).collect(toSet()));
        return without(object -> !owners.of(object).isEmpty()).and(wanted);
    }

    public Protections without(Predicate<ObjectKey> gone) {
        return new Protections(
                everyQueue,
                retained.stream().filter(gone.negate()).collect(toSet()),
                guarded.stream().filter(gone.negate()).collect(toSet()));
    }

    public Protections and(Protections other) {
        return new Protections(
                everyQueue || other.everyQueue,
                Stream.concat(retained.stream(), other.retained.stream()).collect(toSet()),
                Stream.concat(guarded.stream(), other.guarded.stream()).collect(toSet()));
    }

    public Stream<ObjectKey> objects() {
        return Stream.concat(retained.stream(), guarded.stream()).distinct();
    }

    /** The annotation's value, which stays well within the size that Kubernetes allows; empty if nothing is protected. */
    public Optional<String> text() {
        boolean overflows = retained.size() > MOST_LISTED || guarded.size() > MOST_LISTED;
        Stored stored = new Stored(everyQueue || overflows, listed(retained), listed(guarded));
        return equals(NONE) ? Optional.empty() : Optional.of(AnnotationCodec.format(stored));
    }

    private static List<ObjectKey> listed(Set<ObjectKey> objects) {
        Function<ObjectKey, String> names = object -> object.key().toString();
        return objects.stream()
                .sorted(Comparator.comparing(ObjectKey::type).thenComparing(names))
                .limit(MOST_LISTED)
                .toList();
    }
}
