package dev.warrener.cli.input;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A value, and where it stands in its file. */
record Parsed(JsonNode value, Place place) {
    static Parsed scalar(JsonNode value, int line) {
        return new Parsed(value, new Place(line, Map.of()));
    }

    static Parsed container(JsonNode empty, int line) {
        return new Parsed(empty, new Place(line, new HashMap<>()));
    }

    void put(String key, int line, Parsed part) {
        ((ObjectNode) value).set(key, part.value);
        place.parts().put(key, new Place(line, part.place.parts()));
    }

    void add(Parsed item) {
        place.parts().put("[" + value.size() + "]", item.place);
        ((ArrayNode) value).add(item.value);
    }

    Parsed get(String key) {
        return new Parsed(value.path(key), place.part(key));
    }

    List<Parsed> items() {
        return IntStream.range(0, value.size())
                .mapToObj(index -> new Parsed(value.path(index), place.part("[" + index + "]")))
                .toList();
    }
}
