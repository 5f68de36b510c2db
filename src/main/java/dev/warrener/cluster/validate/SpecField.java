package dev.warrener.cluster.validate;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A part of the spec that is applied or held as a whole. */
record SpecField(List<String> path) {
    /** The objects whose members are accepted one by one. Any other is one field, since half of it may be unsafe. */
    private static final Set<String> DIVISIBLE = Set.of(
            "spec",
            "spec.service",
            "spec.service.nodePorts",
            "spec.persistence",
            "spec.rabbitmq",
            "spec.override",
            "spec.override.service",
            "spec.override.service.spec",
            "spec.override.statefulSet",
            "spec.override.statefulSet.spec",
            "spec.override.statefulSet.spec.template",
            "spec.override.statefulSet.spec.template.spec");

    /** Each field costs a trial, so an object with more members than any real one has is tried as a whole. */
    static final int MOST_MEMBERS = 64;

    static final SpecField WHOLE_SPEC = new SpecField(List.of());

    /** The fields in which two specs differ, in a fixed order. */
    static List<SpecField> changed(JsonNode before, JsonNode after) {
        return WHOLE_SPEC.changedWithin(before, after).toList();
    }

    /** A copy of the target, with these fields as the source has them. */
    static ObjectNode copied(List<SpecField> fields, JsonNode source, ObjectNode target) {
        ObjectNode copy = target.deepCopy();
        fields.forEach(field -> field.copy(source, copy));
        return copy;
    }

    private void copy(JsonNode source, ObjectNode target) {
        ObjectNode parent = target;
        JsonNode value = source;
        for (String name : path.subList(0, path.size() - 1)) {
            parent = parent.get(name) instanceof ObjectNode object ? object : parent.putObject(name);
            value = value.path(name);
        }
        String name = path.get(path.size() - 1);
        if (value.has(name)) {
            parent.set(name, value.get(name));
        } else {
            parent.remove(name);
        }
    }

    boolean isWithin(Collection<String> parents) {
        return parents.stream().anyMatch(parent -> (this + ".").startsWith(parent + "."));
    }

    @Override
    public String toString() {
        return Stream.concat(Stream.of("spec"), path.stream()).collect(joining("."));
    }

    private Stream<SpecField> changedWithin(JsonNode before, JsonNode after) {
        if (before.equals(after)) {
            return Stream.empty();
        }
        if (!DIVISIBLE.contains(toString()) || !isObjectOrAbsent(before) || !isObjectOrAbsent(after)) {
            return Stream.of(this);
        }
        Set<String> names = new TreeSet<>(before.propertyNames());
        names.addAll(after.propertyNames());
        if (names.size() > MOST_MEMBERS && !path.isEmpty()) {
            return Stream.of(this);
        }
        return names.stream().flatMap(name -> {
            List<String> child = Stream.concat(path.stream(), Stream.of(name)).toList();
            return new SpecField(child).changedWithin(before.path(name), after.path(name));
        });
    }

    private static boolean isObjectOrAbsent(JsonNode node) {
        return node.isObject() || node.isMissingNode();
    }
}
