package dev.warrener.topology.engine;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.kube.Ref;
import dev.warrener.topology.model.Identity;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds resources by the objects that they are filed under, so that no step has to go through them all. */
final class Index {
    private final Map<Identity, Set<Ref>> byObject = new HashMap<>();
    private final Map<Ref, List<Identity>> byResource = new HashMap<>();

    /** In place of what it was filed under before; with no objects, it is forgotten. */
    void file(Ref resource, List<Identity> objects) {
        List<Identity> before = objects.isEmpty() ? byResource.remove(resource) : byResource.put(resource, objects);
        if (objects.equals(before)) {
            return;
        }
        for (Identity object : requireNonNullElse(before, List.<Identity>of())) {
            byObject.computeIfPresent(object, (unused, members) -> {
                members.remove(resource);
                return members.isEmpty() ? null : members;
            });
        }
        objects.forEach(object ->
                byObject.computeIfAbsent(object, unused -> new HashSet<>(2)).add(resource));
    }

    Stream<Ref> under(Identity object) {
        return byObject.getOrDefault(object, Set.of()).stream();
    }
}
