package dev.warrener.kube.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.BufferUtil;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.ObservableEmitter;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.Vertx;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The adapter from fabric8's HTTP client, which brings credentials and TLS, to RxJava on the event loop. fabric8's DSL
 * is not used, because it blocks.
 */
public record ApiConnection(HttpClient http, String server, Scheduler loop) {
    /** What a response says before its body. */
    record Head(int code, boolean isJson, Duration retryAfter) {
        boolean isSuccess() {
            return code / 100 == 2;
        }
    }

    /** The next chunk is asked for only when the last has been taken in, so that none pile up. */
    private record Arrival(@Nullable Head head, List<ByteBuffer> chunk, AsyncBody source) {}

    public static ApiConnection of(Config config, Vertx vertx, Scheduler loop) {
        // fabric8's own retries repeat POSTs and ignore Retry-After: retrying is left to the callers.
        config.setRequestRetryBackoffLimit(0);
        HttpClient http = new NativeTlsFactory(vertx).newBuilder(config).build();
        return new ApiConnection(http, config.getMasterUrl().replaceAll("/$", ""), loop);
    }

    /** Emits once for each thing that arrives, so that the caller can time silences. Disposing ends the request. */
    Observable<?> receive(Request request, Function<Head, BodyReader> bodyFor) {
        return Observable.defer(() -> {
            AtomicReference<BodyReader> body = new AtomicReference<>();
            return Observable.<Arrival>create(emitter -> open(request, emitter))
                    .observeOn(loop, true)
                    .doOnNext(arrival -> {
                        if (arrival.head() != null) {
                            body.set(bodyFor.apply(arrival.head()));
                        } else {
                            requireNonNull(body.get()).onChunk().accept(BufferUtil.toArray(arrival.chunk()));
                        }
                        arrival.source().consume();
                    })
                    .doOnComplete(() -> requireNonNull(body.get()).onEnd().run());
        });
    }

    Single<WebSocket> openSocket(String pathAndQuery, String protocol, WebSocket.Listener listener) {
        return Single.defer(() -> Single.fromCompletionStage(http.newWebSocketBuilder()
                .uri(URI.create(server + pathAndQuery))
                .subprotocol(protocol)
                .connectTimeout(Request.TIMEOUT.toMillis(), MILLISECONDS)
                .buildAsync(listener)));
    }

    private void open(Request request, ObservableEmitter<Arrival> emitter) {
        AsyncBody.Consumer<List<ByteBuffer>> chunks =
                (buffers, source) -> emitter.onNext(new Arrival(null, buffers, source));
        Single.fromCompletionStage(http.consumeBytes(build(request), chunks))
                .flatMapCompletable(response -> {
                    AsyncBody source = response.body();
                    emitter.setCancellable(() -> {
                        if (!source.done().isDone()) {
                            source.cancel();
                        }
                    });
                    emitter.onNext(new Arrival(headOf(response), List.of(), source));
                    return Completable.fromCompletionStage(source.done());
                })
                .doOnComplete(emitter::onComplete)
                // The error goes to the caller, unless that has cancelled the call.
                .doOnError(emitter::tryOnError)
                .onErrorComplete()
                .subscribe();
    }

    private HttpRequest build(Request request) {
        HttpRequest.Builder builder = http.newHttpRequestBuilder()
                .uri(server + request.pathAndQuery())
                .header("Accept", request.accept())
                // One small chunk of a compressed list can become many megabytes at once.
                .header("Accept-Encoding", "identity")
                .timeout(request.timeout().toMillis(), MILLISECONDS);
        JsonNode body = request.body();
        if (body != null) {
            builder.method(request.method(), request.contentType(), body.toString());
        }
        return builder.build();
    }

    private static Head headOf(HttpResponse<?> response) {
        String seconds = requireNonNullElse(response.header("Retry-After"), "");
        return new Head(
                response.code(),
                requireNonNullElse(response.header("Content-Type"), "").startsWith(Request.JSON),
                seconds.matches("\\d{1,4}") ? Duration.ofSeconds(Long.parseLong(seconds)) : Duration.ZERO);
    }
}
