package dev.warrener.kube.client;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.kube.RetainedFields;
import dev.warrener.kube.SetAside;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object as it was read from the API server.
 *
 * @param json only its {@link RetainedFields}, if it is past a limit
 * @param excess which limit that is
 */
public record Received(ObjectNode json, Optional<String> excess) {
    public static Received whole(ObjectNode json) {
        return new Received(json, Optional.empty());
    }

    public Ref ref(Kind kind) {
        return kind.refOf(json);
    }

    public String uid() {
        return Json.text(json, "/metadata/uid");
    }

    public long version() {
        return Meta.versionOf(json.path("metadata"));
    }

    public KubeObject as(Kind kind) {
        return excess.map(limit -> KubeObject.setAside(kind, json, SetAside.pastLimit(limit)))
                .orElseGet(() -> KubeObject.of(kind, json));
    }

    /** For a caller to whom a part of the object would be misleading. */
    public ObjectNode requireWhole() {
        if (excess.isPresent()) {
            String object = Json.text(json, "/kind") + " " + Json.text(json, "/metadata/name");
            SetAside why = SetAside.pastLimit(excess.get());
            throw ApiException.unreadable(object + " cannot be read: " + why.message());
        }
        return json;
    }
}
