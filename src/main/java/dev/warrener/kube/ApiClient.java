package dev.warrener.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.BufferUtil;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import io.micrometer.core.instrument.MeterRegistry;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.ObservableEmitter;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.parsetools.RecordParser;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The adapter from fabric8's HTTP client, which brings credentials and TLS, to RxJava on the event loop. fabric8's DSL
 * is not used, because it blocks.
 */
public final class ApiClient {
    private final HttpClient http;
    private final String server;
    private final Scheduler loop;
    private final MeterRegistry metrics;

    public ApiClient(Config config, Vertx vertx, Scheduler loop, MeterRegistry metrics) {
        // fabric8's own retries repeat POSTs and ignore Retry-After: retrying is left to the callers.
        config.setRequestRetryBackoffLimit(0);
        this.http = new Vertx5HttpClientFactory(vertx).newBuilder(config).build();
        this.server = config.getMasterUrl().replaceAll("/$", "");
        this.loop = loop;
        this.metrics = metrics;
    }

    /** Reads past every cache. Empty if there is no such object. */
    public Single<Optional<KubeObject>> read(Ref ref) {
        return readWhole(ref).map(found -> found.map(json -> KubeObject.of(ref.kind(), json)));
    }

    /** Like {@link #read}, with all of the metadata. */
    public Single<Optional<ObjectNode>> readWhole(Ref ref) {
        if (!ref.isAddressable()) {
            return Single.just(Optional.empty());
        }
        return send(Request.get(ref.path()))
                .map(Optional::of)
                .onErrorResumeNext(error ->
                        ApiException.hasCode(error, 404) ? Single.just(Optional.empty()) : Single.error(error));
    }

    /** Lists past every cache, in one page: for the handful of objects that belong to one resource. */
    public Single<List<KubeObject>> list(Kind kind, String namespace, String labelSelector) {
        return send(Request.get(kind.path(namespace)).with("labelSelector", labelSelector))
                .map(list -> list.path("items")
                        .valueStream()
                        .map(item -> KubeObject.of(kind, item))
                        .toList());
    }

    /** The kinds of an API group's version, such as {@code apps/v1}; none if it is not installed. */
    public Single<List<Kind>> servedKinds(String apiVersion) {
        return send(Request.get("/apis/" + apiVersion))
                .map(list -> list.path("resources")
                        .valueStream()
                        .map(served -> new Kind(apiVersion, Json.text(served, "/kind"), Json.text(served, "/name")))
                        .toList())
                .onErrorResumeNext(
                        error -> ApiException.hasCode(error, 404) ? Single.just(List.of()) : Single.error(error));
    }

    /** The end of what a container wrote before it last ended. */
    public Single<String> previousLog(Ref pod, String container) {
        Request request = Request.get(pod.path() + "/log")
                .with("container", container)
                .with("previous", "true")
                .with("tailLines", "300")
                .with("limitBytes", "131072");
        return exchange(request, response -> {
            if (!response.isSuccessful()) {
                throw ApiException.of(response.code(), Json.object(), retryAfter(response));
            }
            return new String(response.body(), UTF_8);
        });
    }

    Single<ObjectNode> send(Request request) {
        return exchange(request, ApiClient::bodyOf);
    }

    private <T> Single<T> exchange(Request request, Function<HttpResponse<byte[]>, T> read) {
        return Single.defer(() -> Single.fromCompletionStage(http.sendAsync(build(request), byte[].class)))
                .timeout(request.timeout().toMillis(), MILLISECONDS, loop)
                .observeOn(loop)
                .map(read::apply)
                .onErrorResumeNext(error -> Single.error(explain(request, error)));
    }

    /** The events of a watch, after an empty one that says that it is open. Disposing closes the connection. */
    Observable<JsonNode> stream(Request request) {
        return Observable.<JsonNode>create(emitter -> openStream(request, emitter))
                .observeOn(loop, true)
                .doOnNext(ApiClient::throwIfError)
                .onErrorResumeNext(error -> Observable.error(explain(request, error)));
    }

    Single<WebSocket> openSocket(String pathAndQuery, String protocol, WebSocket.Listener listener) {
        return Single.defer(() -> Single.fromCompletionStage(http.newWebSocketBuilder()
                .uri(URI.create(server + pathAndQuery))
                .subprotocol(protocol)
                .connectTimeout(Request.TIMEOUT.toMillis(), MILLISECONDS)
                .buildAsync(listener)));
    }

    private void openStream(Request request, ObservableEmitter<JsonNode> emitter) {
        RecordParser lines = RecordParser.newDelimited("\n", line -> emitter.onNext(Json.parse(line.getBytes())));
        AsyncBody.Consumer<List<ByteBuffer>> chunks = (buffers, body) -> {
            buffers.forEach(buffer -> lines.handle(Buffer.buffer(BufferUtil.toArray(buffer))));
            body.consume();
        };
        Single.fromCompletionStage(http.consumeBytes(build(request), chunks))
                .flatMapCompletable(response -> {
                    emitter.setCancellable(response.body()::cancel);
                    if (!response.isSuccessful()) {
                        return Completable.error(ApiException.of(response.code(), Json.object(), retryAfter(response)));
                    }
                    emitter.onNext(Json.object());
                    response.body().consume();
                    return Completable.fromCompletionStage(response.body().done());
                })
                .doOnComplete(emitter::onComplete)
                .doOnError(emitter::tryOnError)
                .onErrorComplete()
                .subscribe();
    }

    private static void throwIfError(JsonNode event) {
        if (Json.text(event, "/type").equals("ERROR")) {
            throw ApiException.of(event.at("/object/code").asInt(500), event.path("object"), Duration.ZERO);
        }
    }

    private HttpRequest build(Request request) {
        HttpRequest.Builder builder = http.newHttpRequestBuilder()
                .uri(server + request.pathAndQuery())
                .header("Accept", request.accept())
                .timeout(request.timeout().toMillis(), MILLISECONDS);
        JsonNode body = request.body();
        if (body != null) {
            builder.method(request.method(), request.contentType(), body.toString());
        }
        return builder.build();
    }

    private static ObjectNode bodyOf(HttpResponse<byte[]> response) {
        boolean isJson = requireNonNullElse(response.header("Content-Type"), "").startsWith(Request.JSON);
        JsonNode body = isJson ? Json.parse(response.body()) : Json.object();
        if (response.isSuccessful() && isJson && body instanceof ObjectNode object) {
            return object;
        }
        throw ApiException.of(response.code(), body, retryAfter(response));
    }

    private static Duration retryAfter(HttpResponse<?> response) {
        String seconds = requireNonNullElse(response.header("Retry-After"), "");
        return seconds.matches("\\d{1,4}") ? Duration.ofSeconds(Long.parseLong(seconds)) : Duration.ZERO;
    }

    private ApiException explain(Request request, Throwable error) {
        ApiException failure = error instanceof ApiException known
                ? known
                : ApiException.noAnswer("cannot reach the API server at " + server + ": " + Failures.cause(error));
        boolean answersAQuestion = request.readsOneObject() && failure.code() == 404;
        if (!answersAQuestion) {
            metrics.counter("warrener.api.errors", "code", Integer.toString(failure.code()))
                    .increment();
        }
        return failure;
    }
}
