package dev.warrener.topology.model;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** What must be true of a queue before it may be deleted. */
public record Guard(boolean empty, boolean unused) {
    public static final Guard NONE = new Guard(false, false);
    public static final Guard EMPTY = new Guard(true, false);

    public static final List<Guard> ALL_THAT_ARE_SET = List.of(EMPTY, new Guard(false, true), new Guard(true, true));

    static Guard in(JsonNode spec) {
        boolean empty = spec.path("deleteIfEmpty").asBoolean(false);
        return new Guard(empty, spec.path("deleteIfUnused").asBoolean(false));
    }

    public Guard and(Guard other) {
        return new Guard(empty || other.empty, unused || other.unused);
    }

    public boolean isSet() {
        return empty || unused;
    }
}
