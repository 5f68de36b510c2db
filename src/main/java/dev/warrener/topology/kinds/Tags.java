package dev.warrener.topology.kinds;

import dev.warrener.topology.model.CommaList;
import dev.warrener.topology.model.Problem;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** The tags of a user or a vhost. The broker splits them at commas, and their order means nothing. */
record Tags(SortedSet<String> names) {
    private static final int LONGEST = 16 * 1024;

    /** Throws a {@link Problem} if they are too long to be split. */
    static Tags of(List<String> typed) {
        if (typed.stream().mapToLong(String::length).sum() > LONGEST) {
            throw Problem.invalidSpec("spec.tags may have %d KiB together".formatted(LONGEST / 1024));
        }
        return new Tags(new TreeSet<>(CommaList.ofEach(typed.stream()).toList()));
    }

    String text() {
        return String.join(",", names);
    }

    static Tags in(JsonNode row) {
        return new Tags(new TreeSet<>(CommaList.ofEach(row.path("tags")).toList()));
    }

    Optional<String> difference(JsonNode row) {
        Tags live = in(row);
        return live.equals(this) ? Optional.empty() : Optional.of("tags are " + live.names + ", not " + names);
    }
}
