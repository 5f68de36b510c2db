package dev.warrener.cli.input;

import dev.warrener.limit.JsonLimits;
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

    /**
     * The line that a value starts on, and the same for its parts.
     *
     * @param parts by key, or by {@code [index]}
     */
    record Place(int line, Map<String, Place> parts) {
        Place part(String key) {
            return parts.getOrDefault(key, new Place(line, Map.of()));
        }

        /** For a path such as {@code spec.tolerations[0].key}: the line of as much of it as the file has. */
        int lineOf(String path) {
            for (int end = Math.min(path.length(), JsonLimits.LONGEST_KEY); end > 0; end--) {
                boolean endsAStep = end == path.length() || path.charAt(end) == '.' || path.charAt(end) == '[';
                Place part = endsAStep ? parts.get(path.substring(0, end)) : null;
                if (part != null) {
                    return part.lineOf(path.substring(end).replaceFirst("^\\.", ""));
                }
            }
            return line;
        }
    }
}
