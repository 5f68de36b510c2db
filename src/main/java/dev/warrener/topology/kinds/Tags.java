package dev.warrener.topology.kinds;

import dev.warrener.topology.model.CommaList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** The tags of a user or a vhost. The broker splits them at commas, and their order means nothing. */
record Tags(SortedSet<String> names) {
    static Tags of(List<String> typed) {
        return new Tags(new TreeSet<>(
                typed.stream().flatMap(tag -> CommaList.of(tag).stream()).toList()));
    }

    String text() {
        return String.join(",", names);
    }

    Optional<String> difference(JsonNode row) {
        Tags live =
                of(row.path("tags").valueStream().map(tag -> tag.asString("")).toList());
        return live.equals(this) ? Optional.empty() : Optional.of("tags are " + live.names + ", not " + names);
    }
}
