package dev.warrener.broker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warrener.limit.Allowance;
import dev.warrener.limit.JsonLimits;
import dev.warrener.limit.TimeShares;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.SingleEmitter;
import io.reactivex.rxjava3.functions.Action;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.ext.web.client.HttpRequest;
import io.vertx.ext.web.client.impl.ClientPhase;
import io.vertx.ext.web.client.impl.HttpContext;
import io.vertx.ext.web.codec.BodyCodec;
import io.vertx.ext.web.codec.spi.BodyStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One request of a {@link Transport}. It is also the web client's codec for the response, whose body it reads chunk by
 * chunk within the namespace's share of memory and of the event loop.
 */
final class HttpExchange implements BodyCodec<Void>, BodyStream<Void> {
    /** A shorter response is never paused. */
    private static final int SHORT_RESPONSE = 32 * JsonLimits.KIB;

    /** What Vert.x and Netty may have read ahead on the connection of a long response. */
    private static final int READ_AHEAD = 256 * JsonLimits.KIB;

    private final Vertx vertx;
    private final TimeShares time;
    private final String namespace;
    private final Allowance memory;
    private final Optional<Rows> rows;
    private final SingleEmitter<Reply> reply;
    private @Nullable ResponseReader reader;
    private long pauseMillis;
    private boolean ended;

    HttpExchange(
            Vertx vertx,
            TimeShares time,
            String namespace,
            Allowance memory,
            Optional<Rows> rows,
            SingleEmitter<Reply> reply) {
        this.vertx = vertx;
        this.time = time;
        this.namespace = namespace;
        this.memory = memory;
        this.rows = rows;
        this.reply = reply;
    }

    /**
     * The web client has no way to cancel a request, and shows a response's status only after its body. Both need the
     * underlying request and response, which only an interceptor gets. Vert.x calls that hook internal, so
     * TransportTest covers what rests on it.
     */
    static void intercept(HttpContext<?> call) {
        HttpExchange exchange = (HttpExchange) call.request().bodyCodec();
        if (call.phase() == ClientPhase.SEND_REQUEST) {
            exchange.resetOnCancel(call.clientRequest());
            if (exchange.reply.isDisposed()) {
                // The request was given up while it waited for a connection, and must stay unsent.
                return;
            }
        } else if (call.phase() == ClientPhase.RECEIVE_RESPONSE) {
            HttpClientResponse head = call.clientResponse();
            boolean isJson =
                    requireNonNullElse(head.getHeader("Content-Type"), "").startsWith("application/json");
            exchange.reader = new ResponseReader(head.statusCode(), isJson, exchange.rows);
        }
        call.next();
    }

    void send(HttpRequest<Buffer> request, @Nullable JsonNode json) {
        Buffer body = Buffer.buffer(json == null ? "" : json.toString());
        memory.resize(body.length());
        request.as(this).sendBuffer(body).onFailure(reply::tryOnError).onSuccess(whole -> {
            ended = true;
            attempt(() -> reply.onSuccess(requireNonNull(reader).end()));
        });
    }

    @Override
    public Future<Void> write(Buffer chunk) {
        ResponseReader body = requireNonNull(reader);
        attempt(() -> {
            time.spend(namespace, () -> body.feed(chunk.getBytes())).ifPresent(reply::onSuccess);
            boolean isLong = body.bytes() > SHORT_RESPONSE;
            memory.resize(body.weight() + (isLong ? READ_AHEAD : 0));
            pauseMillis = isLong ? time.pauseFor(namespace).toMillis() : 0;
        });
        return Future.succeededFuture();
    }

    /** This pauses the response, until {@link #drainHandler} resumes it. */
    @Override
    public boolean writeQueueFull() {
        return pauseMillis > 0 && !reply.isDisposed();
    }

    @Override
    public HttpExchange drainHandler(@Nullable Handler<@Nullable Void> resume) {
        if (resume != null && writeQueueFull()) {
            vertx.setTimer(pauseMillis, timer -> resume.handle(null));
        }
        return this;
    }

    /** A response that breaks off ends its stream too, so the reply waits for the outcome of {@link #send}. */
    @Override
    public Future<Void> end() {
        return Future.succeededFuture();
    }

    @Override
    public Future<Void> result() {
        return Future.succeededFuture();
    }

    @Override
    public void handle(Throwable error) {
        reply.tryOnError(error);
    }

    @Override
    public HttpExchange stream() {
        return this;
    }

    @Override
    public HttpExchange exceptionHandler(@Nullable Handler<Throwable> handler) {
        return this;
    }

    @Override
    public HttpExchange setWriteQueueMaxSize(int size) {
        return this;
    }

    /** A request that is given up must free its connection. */
    private void resetOnCancel(HttpClientRequest request) {
        reply.setCancellable(() -> {
            if (!ended) {
                request.reset();
            }
        });
    }

    /** An error of the step fails the call. */
    private void attempt(Action step) {
        if (!reply.isDisposed()) {
            Completable attempt = Completable.fromAction(step).doOnError(reply::tryOnError);
            attempt.onErrorComplete().subscribe();
        }
    }
}
