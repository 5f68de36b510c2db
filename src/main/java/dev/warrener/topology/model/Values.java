package dev.warrener.topology.model;

import dev.warrener.kube.Json;
import dev.warrener.limit.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Compares JSON that has been through the broker, which respells numbers and cannot tell an empty map from a list. */
public final class Values {
    private static final int LONGEST_SHOWN = 80;

    private Values() {}

    public static boolean same(JsonNode one, JsonNode other) {
        return canonical(one).equals(canonical(other));
    }

    /** Whether a user's row has the hash of its password. */
    public static boolean showsPassword(JsonNode user) {
        return user.path("password_hash").isString();
    }

    /** Whether a permission's pattern is one of the usual ways to allow everything. */
    public static boolean matchesEveryName(String pattern) {
        return Set.of(".*", "^.*", ".*$", "^.*$").contains(pattern);
    }

    static String digest(JsonNode value) {
        return Json.digest(canonical(value));
    }

    /** A copy without nulls, which templating tools write for what is not set and AMQP tables cannot hold. */
    public static ObjectNode withoutNulls(ObjectNode object) {
        ObjectNode copy = object.deepCopy();
        copy.removeIf(JsonNode::isNull);
        return copy;
    }

    /** One phrase for each wanted field that has another value in the live object. */
    public static List<String> differences(JsonNode wanted, JsonNode live) {
        return wanted.propertyStream()
                .filter(field -> !same(field.getValue(), live.path(field.getKey())))
                .map(field -> "%s is %s, not %s"
                        .formatted(field.getKey(), show(live.path(field.getKey())), show(field.getValue())))
                .toList();
    }

    /**
     * Compares a queue or an exchange. The broker adds arguments of its own, so most that the spec leaves out may have any value.
     *
     * @param strict the arguments that must match even if the spec leaves them out, as the broker demands
     */
    public static List<String> differences(ObjectNode fields, ObjectNode arguments, Set<String> strict, JsonNode row) {
        ObjectNode stated = Json.object();
        strict.stream().sorted().forEach(stated::putNull);
        stated.setAll(arguments);
        List<String> all = new ArrayList<>(differences(fields, row));
        all.addAll(differences(stated, row.path("arguments")));
        return all;
    }

    /** The names of the fields that differ either way, for objects whose values must not be shown. */
    public static List<String> differingKeys(JsonNode wanted, JsonNode live) {
        return Stream.concat(wanted.propertyNames().stream(), live.propertyNames().stream())
                .distinct()
                .filter(key -> !same(wanted.path(key), live.path(key)))
                .toList();
    }

    private static String show(JsonNode value) {
        String text = value.isMissingNode() || value.isNull() ? "unset" : value.toString();
        return Excerpt.of(text, LONGEST_SHOWN);
    }

    private static JsonNode canonical(JsonNode value) {
        if (value.isMissingNode() || value.isNull() || (value.isContainer() && value.isEmpty())) {
            return Json.object();
        }
        if (value.isNumber()) {
            return JsonNodeFactory.instance.numberNode(value.decimalValue().stripTrailingZeros());
        }
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream().map(Values::canonical).toList());
        }
        if (value.isObject()) {
            ObjectNode object = Json.object();
            value.forEachEntry((key, field) -> object.set(key, canonical(field)));
            return object;
        }
        return value;
    }
}
