package dev.warrener.cli.input;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** One object of the input. */
public record Document(String file, ObjectNode object, Parsed.Place place) {

    /** A copy of the object, as it was written. */
    @Override
    public ObjectNode object() {
        return object.deepCopy();
    }

    /** The API server drops a manifest's status, so that does not count. */
    Optional<ExceededLimit> excessAs(Kind kind) {
        ObjectNode shallow = Json.object().setAll(object);
        return ExceededLimit.of(kind, shallow.without("status"));
    }

    public int lineOf(String field) {
        return place.lineOf(field);
    }

    String text(String pointer) {
        return Json.text(object, pointer);
    }

    public Mistake mistake(String field, String message) {
        return new Mistake(file, lineOf(field), field, message);
    }

    /** For a key that may be a slipped line with a secret in it, and so is not shown. */
    Mistake badKey(String map, String key, String fault) {
        return new Mistake(file, lineOf(map.isEmpty() ? key : map + "." + key), map, "the key on this line " + fault);
    }
}
