package dev.warrener.topology.kinds;

import dev.warrener.kube.Json;
import dev.warrener.topology.model.Values;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares a queue or an exchange. The broker adds arguments of its own, so most that a spec does not state may be anything. */
final class Arguments {
    private Arguments() {}

    /** @param binding the arguments that the broker holds a second declaration to, even if that leaves them out */
    static List<String> differences(ObjectNode fields, ObjectNode arguments, Set<String> binding, JsonNode row) {
        ObjectNode stated = Json.object();
        binding.stream().sorted().forEach(stated::putNull);
        stated.setAll(arguments);
        return Stream.concat(
                        Values.differences(fields, row).stream(),
                        Values.differences(stated, row.path("arguments")).stream())
                .toList();
    }
}
