package dev.warrener.broker;

import static java.util.stream.Collectors.joining;

import dev.warrener.kube.Ref;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One request to the management API.
 *
 * @param path the segments after {@code /api}, not yet encoded
 * @param query encoded already, and never from users' text; or ""
 */
public record Call(
        HttpMethod method,
        List<String> path,
        String query,
        @Nullable JsonNode body) {
    public static Call get(List<String> path, String query) {
        return new Call(HttpMethod.GET, path, query, null);
    }

    public static Call put(List<String> path, JsonNode body) {
        return new Call(HttpMethod.PUT, path, "", body);
    }

    public static Call post(List<String> path, JsonNode body) {
        return new Call(HttpMethod.POST, path, "", body);
    }

    public static Call delete(List<String> path, String query) {
        return new Call(HttpMethod.DELETE, path, query, null);
    }

    /** Servers drop or resolve the other segments, so that the request would reach something else. */
    public static boolean canAddress(String segment) {
        return !segment.isEmpty() && !segment.equals(".") && !segment.equals("..");
    }

    String target() {
        if (!path.stream().allMatch(Call::canAddress)) {
            throw new IllegalArgumentException("an empty name, . and .. cannot be part of a URL");
        }
        return path.stream().map(Ref::encode).collect(joining("/", "/api/", query.isEmpty() ? "" : "?" + query));
    }

    /** Leaves out the body, which may be secret. */
    @Override
    public String toString() {
        return method + " " + path;
    }
}
