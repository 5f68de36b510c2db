package dev.warrener.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.warrener.limit.Allowance;
import dev.warrener.limit.JsonLimits;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.limit.TimeShares;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.core.SingleEmitter;
import io.reactivex.rxjava3.functions.Action;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * HTTP over pooled connections, a few for each server, with a deadline. Each answer is read within limits, and within
 * its namespace's share of memory and of the event loop. It follows no redirect. Use it on the event loop only.
 */
public final class Transport {
    /**
     * One request.
     *
     * @param target the path and query after the endpoint's prefix, already encoded
     */
    public record Request(
            HttpMethod method,
            String target,
            Map<String, String> headers,
            @Nullable JsonNode body,
            Duration deadline) {
        @Override
        public String toString() {
            return method + " " + target;
        }
    }

    /** RabbitMQ closes a connection that is idle for 5 s, and a request sent at that moment would be lost. */
    public static final int KEEP_ALIVE_SECONDS = 3;

    /** An answer that is shorter never has to wait for its namespace's turn. */
    private static final int SHORT_ANSWER = 32 * JsonLimits.KIB;

    /** What Vert.x and Netty may have read ahead on the connection of a long answer. */
    private static final int READ_AHEAD = 256 * JsonLimits.KIB;

    private final Vertx vertx;
    private final Scheduler loop;
    private final MemoryBudget budget;
    private final TimeShares time = new TimeShares(System::nanoTime);
    private final HttpClients clients;

    public Transport(Vertx vertx, Scheduler loop, MemoryBudget budget) {
        this.vertx = vertx;
        this.loop = loop;
        this.budget = budget;
        clients = new HttpClients(vertx, loop, budget, time);
    }

    /** One path segment, whatever it holds. */
    public static String encode(String segment) {
        return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
    }

    /** Reads a token or a certificate that a request needs. */
    public Single<String> readFile(Path file) {
        return Single.defer(() -> Single.fromCompletionStage(
                        vertx.fileSystem().readFile(file.toString()).toCompletionStage()))
                .map(Buffer::toString)
                .observeOn(loop);
    }

    /** Fails only if there is no whole answer that can be read. */
    public Single<Reply> send(Endpoint endpoint, Request request) {
        return send(endpoint, request, Optional.empty());
    }

    /** @param rows see {@link ResponseReader} */
    Single<Reply> send(Endpoint endpoint, Request request, Optional<Rows> rows) {
        return Allowance.during(
                        budget,
                        endpoint.namespace(),
                        memory -> clients.of(endpoint)
                                .flatMap(client ->
                                        Single.<Reply>create(emitter -> client.request(options(endpoint, request))
                                                .onSuccess(open -> new Exchange(endpoint, open, rows, memory, emitter)
                                                        .begin(request))
                                                .onFailure(emitter::tryOnError))))
                .timeout(request.deadline().toMillis(), MILLISECONDS, loop)
                .observeOn(loop);
    }

    private static RequestOptions options(Endpoint endpoint, Request request) {
        RequestOptions options = new RequestOptions()
                .setMethod(request.method())
                .setServer(SocketAddress.inetSocketAddress(endpoint.port(), endpoint.address()))
                .setHost(endpoint.hostName())
                .setPort(endpoint.port())
                .setSsl(endpoint.tls())
                .setURI(endpoint.pathPrefix() + request.target())
                .setConnectTimeout(request.deadline().toMillis())
                .putHeader("User-Agent", "warrener")
                .putHeader("Content-Type", "application/json");
        if (endpoint.hostName().contains(":")) {
            // Vert.x leaves out the brackets of an IPv6 address.
            options.putHeader("Host", "[%s]:%d".formatted(endpoint.hostName(), endpoint.port()));
        }
        request.headers().forEach(options::putHeader);
        return options;
    }

    /** One request on an open connection, and its answer. */
    private final class Exchange {
        private final String namespace;
        private final HttpClientRequest open;
        private final Optional<Rows> rows;
        private final Allowance memory;
        private final SingleEmitter<Reply> emitter;
        private boolean ended;

        Exchange(
                Endpoint endpoint,
                HttpClientRequest open,
                Optional<Rows> rows,
                Allowance memory,
                SingleEmitter<Reply> emitter) {
            this.namespace = endpoint.namespace();
            this.open = open;
            this.rows = rows;
            this.memory = memory;
            this.emitter = emitter;
        }

        void begin(Request request) {
            open.response().onSuccess(this::read).onFailure(emitter::tryOnError);
            // A request that is given up must free its connection, and one that is still unsent must stay so.
            emitter.setCancellable(() -> {
                if (!ended) {
                    open.reset();
                }
            });
            JsonNode json = request.body();
            Buffer body = Buffer.buffer(json == null ? "" : json.toString());
            memory.resize(body.length());
            if (!emitter.isDisposed()) {
                open.end(body);
            }
        }

        private void read(HttpClientResponse response) {
            boolean isJson =
                    requireNonNullElse(response.getHeader("Content-Type"), "").startsWith("application/json");
            ResponseReader reader = new ResponseReader(response.statusCode(), isJson, rows);
            response.handler(chunk -> attempt(() -> {
                time.spend(namespace, () -> reader.feed(chunk.getBytes())).ifPresent(emitter::onSuccess);
                boolean isLong = reader.bytes() > SHORT_ANSWER;
                memory.resize(reader.weight() + (isLong ? READ_AHEAD : 0));
                long pause = time.pauseFor(namespace).toMillis();
                if (isLong && pause > 0 && !emitter.isDisposed()) {
                    response.pause();
                    vertx.setTimer(pause, timer -> response.resume());
                }
            }));
            response.end().onFailure(emitter::tryOnError).onSuccess(whole -> {
                ended = true;
                attempt(() -> emitter.onSuccess(reader.end()));
            });
        }

        private void attempt(Action step) {
            if (!emitter.isDisposed()) {
                Completable.fromAction(step)
                        .doOnError(emitter::tryOnError)
                        .onErrorComplete()
                        .subscribe();
            }
        }
    }
}
