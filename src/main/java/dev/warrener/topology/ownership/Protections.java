package dev.warrener.topology.ownership;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Absent;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.topology.model.ObjectKey;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What must not be lost with a vhost. It is kept in an annotation of the Vhost, so that it outlasts the resources that
 * asked for it.
 *
 * @param everyQueue whether every queue counts as guarded: we did not make the vhost, or it has too many to list
 */
public record Protections(boolean everyQueue, Set<ObjectKey> retained, Set<ObjectKey> guarded) {
    public static final String ANNOTATION = "warrener.dev/protected";
    public static final Protections NONE = new Protections(false, Set.of(), Set.of());
    private static final int MOST_LISTED = 100;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    private record Stored(
            boolean everyQueue,
            @Nullable List<ObjectKey> retained,
            @Nullable List<ObjectKey> guarded) {}

    /** An annotation that cannot be read may have protected anything. */
    public static Protections of(KubeObject vhost) {
        try {
            return vhost.meta()
                    .annotation(ANNOTATION)
                    .map(text -> Json.bind(Json.parseWithinLimits(text.getBytes(UTF_8)), Stored.class))
                    .map(Protections::restore)
                    .orElse(NONE);
        } catch (RuntimeException unreadable) {
            return NONE.ofEveryQueue();
        }
    }

    /** Each object costs a call, and no more are ever written. */
    private static Protections restore(Stored stored) {
        List<ObjectKey> retained = Absent.asEmpty(stored.retained());
        List<ObjectKey> guarded = Absent.asEmpty(stored.guarded());
        return new Protections(
                stored.everyQueue() || retained.size() > MOST_LISTED || guarded.size() > MOST_LISTED,
                retained.stream().limit(MOST_LISTED).collect(toSet()),
                guarded.stream().limit(MOST_LISTED).collect(toSet()));
    }

    /** The annotation for a vhost that we did not make: resources that we never saw may have retained its queues. */
    public static String forFound(KubeObject vhost) {
        return of(vhost).ofEveryQueue().text().orElseThrow();
    }

    private Protections ofEveryQueue() {
        return new Protections(true, retained, guarded);
    }

    /**
     * Where an object has claimants, they decide; where it has none, it stays as it was recorded.
     *
     * @param vhost the one that these are of
     */
    public Protections updated(ObjectOwners claims, ObjectKey vhost) {
        List<ObjectKey> protectedNow = claims.protectedIn(vhost);
        Predicate<ObjectKey> unclaimed = object -> claims.on(object).isEmpty();
        return new Protections(
                everyQueue,
                Stream.concat(
                                retained.stream().filter(unclaimed),
                                protectedNow.stream().filter(claims::isRetained))
                        .collect(toSet()),
                Stream.concat(
                                guarded.stream().filter(unclaimed),
                                protectedNow.stream()
                                        .filter(object -> claims.guard(object).isSet()))
                        .collect(toSet()));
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

    /** The annotation's value, which stays well within the size that Kubernetes allows; empty if there is no need of one. */
    public Optional<String> text() {
        boolean overflows = retained.size() > MOST_LISTED || guarded.size() > MOST_LISTED;
        Stored stored = new Stored(everyQueue || overflows, listed(retained), listed(guarded));
        return equals(NONE) ? Optional.empty() : Optional.of(Json.tree(stored).toString());
    }

    private static List<ObjectKey> listed(Set<ObjectKey> objects) {
        return objects.stream()
                .sorted(Comparator.comparing(ObjectKey::table)
                        .thenComparing(object -> object.key().toString()))
                .limit(MOST_LISTED)
                .toList();
    }
}
