package dev.warrener.kube.client;

import dev.warrener.kube.Ref;
import java.time.Duration;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One call to the API server. */
public record Request(
        String method,
        String path,
        Map<String, String> query,
        String accept,
        String contentType,
        @Nullable JsonNode body,
        Duration timeout) {

    public static final String JSON = "application/json";
    public static final Duration TIMEOUT = Duration.ofSeconds(15);

    private static final Pattern NAMESPACE = Pattern.compile("/namespaces/([^/]+)");

    public static Request get(String path) {
        return new Request("GET", path, Map.of(), JSON, JSON, null, TIMEOUT);
    }

    public static Request write(String method, String path, JsonNode body) {
        return new Request(method, path, Map.of(), JSON, JSON, body, TIMEOUT);
    }

    /** A patch of a type such as {@code merge-patch+json}. */
    public static Request patch(String path, String type, JsonNode body) {
        return new Request("PATCH", path, Map.of(), JSON, "application/" + type, body, TIMEOUT);
    }

    /** Adds a query parameter, unless its value is empty. */
    public Request with(String parameter, String value) {
        Map<String, String> more = new TreeMap<>(query);
        if (!value.isEmpty()) {
            more.put(parameter, value);
        }
        return new Request(method, path, more, accept, contentType, body, timeout);
    }

    public Request accepting(String mediaType) {
        return new Request(method, path, query, mediaType, contentType, body, timeout);
    }

    /** The server is told as well, so that it does not finish a write that we have given up on. */
    public Request within(Duration limit) {
        return new Request(method, path, query, accept, contentType, body, limit)
                .with("timeout", limit.toMillis() + "ms");
    }

    /** False for a paged list, a watch or a write. */
    boolean readsOneObject() {
        return method.equals("GET") && !query.containsKey("limit") && !query.containsKey("watch");
    }

    /** Whose memory the response counts towards; "" if the path is in no namespace. */
    String namespace() {
        Matcher inNamespace = NAMESPACE.matcher(path);
        return inNamespace.find() ? inNamespace.group(1) : "";
    }

    String pathAndQuery() {
        StringJoiner parameters = new StringJoiner("&", "?", "").setEmptyValue("");
        query.forEach((name, value) -> parameters.add(name + "=" + Ref.encode(value)));
        return path + parameters;
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
