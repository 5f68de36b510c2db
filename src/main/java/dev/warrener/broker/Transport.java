package dev.warrener.broker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.warrener.limit.Allowance;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.limit.TimeShares;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.client.HttpRequest;
import io.vertx.ext.web.client.WebClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * HTTP over pooled connections, a few for each server, with a deadline. Each response is read within limits, and within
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

    /** Reads a token or a certificate that a request needs. */
    public Single<String> readFile(Path file) {
        return Single.defer(() -> Single.fromCompletionStage(
                        vertx.fileSystem().readFile(file.toString()).toCompletionStage()))
                .map(Buffer::toString)
                .observeOn(loop);
    }

    /** Fails only if there is no whole response that can be read. */
    public Single<Reply> send(Endpoint endpoint, Request request) {
        return send(endpoint, request, Optional.empty());
    }

    /** @param rows see {@link ResponseReader} */
    Single<Reply> send(Endpoint endpoint, Request request, Optional<Rows> rows) {
        String namespace = endpoint.namespace();
        Function<Allowance, Single<Reply>> call = memory -> clients.of(endpoint)
                .flatMap(client -> Single.create(reply -> new HttpExchange(vertx, time, namespace, memory, rows, reply)
                        .send(prepare(client, endpoint, request), request.body())));
        return Allowance.during(budget, namespace, call)
                .timeout(request.deadline().toMillis(), MILLISECONDS, loop)
                .observeOn(loop);
    }

    private static HttpRequest<Buffer> prepare(WebClient client, Endpoint endpoint, Request request) {
        SocketAddress server = SocketAddress.inetSocketAddress(endpoint.port(), endpoint.address());
        String uri = endpoint.pathPrefix() + request.target();
        HttpRequest<Buffer> http = client.request(request.method(), server, endpoint.port(), endpoint.hostName(), uri)
                .ssl(endpoint.tls())
                .followRedirects(false)
                .connectTimeout(request.deadline().toMillis())
                .putHeader("User-Agent", "warrener")
                .putHeader("Content-Type", "application/json");
        if (endpoint.hostName().contains(":")) {
            // Vert.x leaves out the brackets of an IPv6 address.
            http.putHeader("Host", "[%s]:%d".formatted(endpoint.hostName(), endpoint.port()));
        }
        request.headers().forEach(http::putHeader);
        return http;
    }
}
