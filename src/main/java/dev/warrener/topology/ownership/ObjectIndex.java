package dev.warrener.topology.ownership;

import dev.warrener.api.Absent;
import dev.warrener.kube.Ref;
import dev.warrener.topology.model.ObjectKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the resources that belong to an object, so that no step has to go through all resources. */
public final class ObjectIndex {
    private final Map<ObjectKey, Set<Ref>> byObject = new HashMap<>();
    private final Map<Ref, List<ObjectKey>> byResource = new HashMap<>();

    /** Replaces the resource's objects. An empty list removes the resource. */
    public void put(Ref resource, List<ObjectKey> objects) {
        List<ObjectKey> before = objects.isEmpty() ? byResource.remove(resource) : byResource.put(resource, objects);
        if (objects.equals(before)) {
            return;
        }
        for (ObjectKey object : Absent.asEmpty(before)) {
            byObject.computeIfPresent(object, (unused, members) -> {
                members.remove(resource);
                return members.isEmpty() ? null : members;
            });
        }
        for (ObjectKey object : objects) {
            byObject.computeIfAbsent(object, unused -> new HashSet<>(2)).add(resource);
        }
    }

    public Stream<Ref> find(ObjectKey object) {
        return byObject.getOrDefault(object, Set.of()).stream();
    }
}
