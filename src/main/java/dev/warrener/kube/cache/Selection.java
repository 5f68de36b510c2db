package dev.warrener.kube.cache;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Selectors;
import dev.warrener.kube.client.Request;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Which objects to follow.
 *
 * @param labels a label selector, or "" for any
 * @param fields a field selector, or "" for any
 * @param changesOnly whether to skip the list, and to hear only the metadata of what changes afterwards
 */
public record Selection(Kind kind, String labels, String fields, boolean changesOnly) {
    public static Selection all(Kind kind) {
        return new Selection(kind, "", "", false);
    }

    public static Selection labelled(Kind kind, String selector) {
        return new Selection(kind, selector, "", false);
    }

    public static Selection withFields(Kind kind, String selector) {
        return new Selection(kind, "", selector, false);
    }

    static Selection changesOf(Kind kind) {
        return new Selection(kind, "", "", true);
    }

    boolean selects(JsonNode object) {
        return Selectors.matches(
                        labels, key -> object.at("/metadata/labels").path(key).stringValueOpt())
                && Selectors.matches(fields, path -> Optional.of(Json.text(object, "/" + path.replace('.', '/'))));
    }

    public Request request(String namespace) {
        return Request.get(kind.path(namespace)).with("labelSelector", labels).with("fieldSelector", fields);
    }
}
