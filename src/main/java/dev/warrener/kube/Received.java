package dev.warrener.kube;

import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object as it was read from the API server.
 *
 * @param json only its {@link Essentials}, if it is past a limit
 * @param excess which limit that is
 */
record Received(ObjectNode json, Optional<String> excess) {
    static Received whole(ObjectNode json) {
        return new Received(json, Optional.empty());
    }

    Ref ref(Kind kind) {
        return kind.refOf(json);
    }

    String uid() {
        return Json.text(json, "/metadata/uid");
    }

    long version() {
        return Meta.versionOf(json.path("metadata"));
    }

    KubeObject as(Kind kind) {
        return excess.map(limit -> KubeObject.setAside(kind, json, SetAside.pastLimit(limit)))
                .orElseGet(() -> KubeObject.of(kind, json));
    }

    /** For a caller to whom a part of the object would be misleading. */
    ObjectNode requireWhole() {
        if (excess.isPresent()) {
            throw ApiException.unreadable("%s %s cannot be read: %s"
                    .formatted(
                            Json.text(json, "/kind"),
                            Json.text(json, "/metadata/name"),
                            SetAside.pastLimit(excess.get()).message()));
        }
        return json;
    }
}
