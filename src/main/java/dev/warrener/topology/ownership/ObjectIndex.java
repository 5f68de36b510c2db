package dev.warrener.topology.ownership;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.kube.Ref;
import dev.warrener.topology.model.ObjectKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds resources by the objects that they are filed under, so that no step has to go through them all. */
public final class ObjectIndex {
    private final Map<ObjectKey, Set<Ref>> byObject = new HashMap<>();
    private final Map<Ref, List<ObjectKey>> byResource = new HashMap<>();

    /** In place of what it was filed under before; with no objects, it is forgotten. */
    public void file(Ref resource, List<ObjectKey> objects) {
        List<ObjectKey> before = objects.isEmpty() ? byResource.remove(resource) : byResource.put(resource, objects);
        if (objects.equals(before)) {
            return;
        }
        for (ObjectKey object : requireNonNullElse(before, List.<ObjectKey>of())) {
            byObject.computeIfPresent(object, (unused, members) -> {
                members.remove(resource);
                return members.isEmpty() ? null : members;
            });
        }
        objects.forEach(object ->
                byObject.computeIfAbsent(object, unused -> new HashSet<>(2)).add(resource));
    }

    public Stream<Ref> under(ObjectKey object) {
        return byObject.getOrDefault(object, Set.of()).stream();
    }
}
