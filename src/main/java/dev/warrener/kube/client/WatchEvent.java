package dev.warrener.kube.client;

import dev.warrener.kube.Json;
import dev.warrener.limit.JsonLimits;
import dev.warrener.limit.JsonStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** One event of a watch. */
public record WatchEvent(Type type, Received object) {
    public enum Type {
        /** Not the server's: it says that the watch is open, and has an empty object. */
        OPENED,
        CHANGED,
        DELETED,
        /** Only the object's version counts. */
        BOOKMARK
    }

    static WatchEvent opened() {
        return new WatchEvent(Type.OPENED, Received.whole(Json.object()));
    }

    /** Feeding it throws an {@link ApiException} at an event that reports an error or is not understood. */
    static JsonStream reader(JsonLimits limits, Consumer<WatchEvent> events) {
        Deque<Received> objects = new ArrayDeque<>();
        return JsonStream.ofValues(new ObjectSplitter(limits, objects::add, wrapper -> {
            if (objects.size() != 1) {
                throw notUnderstood();
            }
            events.accept(of(wrapper, objects.remove()));
        }));
    }

    private static WatchEvent of(JsonNode wrapper, Received object) {
        Type type = switch (Json.text(wrapper, "/type")) {
            case "ADDED", "MODIFIED" -> Type.CHANGED;
            case "DELETED" -> Type.DELETED;
            case "BOOKMARK" -> Type.BOOKMARK;
            case "ERROR" -> throw ApiException.of(object.json().path("code").asInt(500), object.json(), Duration.ZERO);
            default -> throw notUnderstood();
        };
        return new WatchEvent(type, object);
    }

    private static ApiException notUnderstood() {
        return ApiException.noAnswer("the API server sent a watch event that is not understood");
    }
}
