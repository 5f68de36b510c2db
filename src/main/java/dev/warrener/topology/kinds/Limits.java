package dev.warrener.topology.kinds;

import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Drift;
import dev.warrener.topology.model.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The limits of a user or a vhost, which are set and removed one by one. */
final class Limits {
    private Limits() {}

    /** @param wanted every limit that the spec has a field for, with null where that is absent */
    static Drift drift(List<String> path, ObjectNode wanted, JsonNode live) {
        List<Call> calls = new ArrayList<>();
        wanted.forEachEntry((limit, value) -> {
            List<String> target = Stream.concat(path.stream(), Stream.of(limit)).toList();
            if (!Values.same(value, live.path(limit))) {
                calls.add(
                        value.isNull()
                                ? Call.delete(target, "")
                                : Call.put(target, Json.object().set("value", value)));
            }
        });
        return new Drift(Values.differences(wanted, live), calls);
    }
}
