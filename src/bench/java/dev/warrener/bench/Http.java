package dev.warrener.bench;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.parsetools.RecordParser;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A plain, blocking JSON client. It is lean because it is the floor, and shares the cores with what it measures. */
final class Http {
    static final JsonMapper JSON = JsonMapper.shared();
    static final Vertx VERTX = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));

    record Reply(int status, Buffer body) {
        JsonNode json() {
            return JSON.readTree(body.getBytes());
        }

        Reply required() {
            if (status / 100 != 2) {
                throw new IllegalStateException("HTTP " + status + ": " + body);
            }
            return this;
        }
    }

    private final HttpClient client;
    private final String server;
    private final String authorization;

    Http(String server, String authorization, HttpClientOptions options) {
        this.client = VERTX.createHttpClient(options, new PoolOptions().setHttp1MaxSize(128));
        this.server = server;
        this.authorization = authorization;
    }

    JsonNode get(String path) {
        return send("GET", path, "").required().json();
    }

    Reply post(String path, String json) {
        return send("POST", path, json).required();
    }

    /** A PATCH is a merge patch. */
    Reply send(String method, String path, String json) {
        return open(method, path)
                .compose(request -> request.send(json)
                        .compose(response -> response.body().map(body -> new Reply(response.statusCode(), body))))
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    /** The listener runs on the event loop. A busy server ends watches, so each is followed by another. */
    void watch(String path, String version, Consumer<JsonNode> listener) {
        AtomicReference<String> seen = new AtomicReference<>(version);
        RecordParser events = RecordParser.newDelimited("\n", line -> {
            JsonNode event = JSON.readTree(line.getBytes());
            // An error has no version, and a watch without one begins with all that exists.
            seen.set(event.at("/object/metadata/resourceVersion").asString(""));
            if (!seen.get().isEmpty()) {
                listener.accept(event);
            }
        });
        open("GET", path + "?watch=true&resourceVersion=" + version)
                .compose(request -> request.send()
                        .compose(response -> response.handler(events).end()))
                .onComplete(ended -> watch(path, seen.get(), listener));
    }

    private Future<HttpClientRequest> open(String method, String path) {
        return client.request(new RequestOptions()
                .setMethod(HttpMethod.valueOf(method))
                .setAbsoluteURI(server + path)
                .putHeader("Authorization", authorization)
                .putHeader(
                        "Content-Type", method.equals("PATCH") ? "application/merge-patch+json" : "application/json"));
    }
}
