package dev.warrener.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import dev.warrener.kube.Failures;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.client.HttpRequest;
import io.vertx.ext.web.client.HttpResponse;
import io.vertx.ext.web.client.WebClient;
import io.vertx.ext.web.client.WebClientOptions;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Calls RabbitMQ's management API, over pooled connections and with a deadline. Use it on the event loop only. */
public final class ManagementClient {
    private static final Duration DEADLINE = Duration.ofSeconds(10);
    private static final int MOST_TRUST_SETS = 64;
    private static final JsonMapper JSON = JsonMapper.shared();

    private final Vertx vertx;
    private final Scheduler loop;
    private final Map<String, WebClient> clientsByTrust = new LinkedHashMap<>(16, 0.75f, true);

    public ManagementClient(Vertx vertx, Scheduler loop) {
        this.vertx = vertx;
        this.loop = loop;
    }

    public Single<Reply> get(Endpoint endpoint, String... path) {
        return call(endpoint, HttpMethod.GET, List.of(path), null);
    }

    /**
     * Fails with a {@link BrokerException} only if there is no answer.
     *
     * @param path the segments after {@code /api}, not yet encoded
     */
    public Single<Reply> call(Endpoint endpoint, HttpMethod method, List<String> path, @Nullable JsonNode body) {
        return Single.defer(() -> {
                    HttpRequest<Buffer> request = request(endpoint, method, path);
                    var sent = body == null ? request.send() : request.sendBuffer(Buffer.buffer(body.toString()));
                    return Single.fromCompletionStage(sent.toCompletionStage());
                })
                .timeout(DEADLINE.toMillis(), MILLISECONDS, loop)
                .observeOn(loop)
                .map(ManagementClient::reply)
                .onErrorResumeNext(error -> Single.error(
                        new BrokerException("cannot reach the broker at " + endpoint + ": " + Failures.cause(error))));
    }

    private HttpRequest<Buffer> request(Endpoint endpoint, HttpMethod method, List<String> path) {
        String uri = path.stream()
                .map(segment -> URLEncoder.encode(segment, UTF_8).replace("+", "%20"))
                .collect(joining("/", endpoint.pathPrefix() + "/api/", ""));
        RequestOptions options = new RequestOptions()
                .setMethod(method)
                .setServer(SocketAddress.inetSocketAddress(endpoint.port(), endpoint.address()))
                .setHost(endpoint.hostName())
                .setPort(endpoint.port())
                .setSsl(endpoint.tls())
                .setURI(uri)
                .setTimeout(DEADLINE.toMillis());
        Credentials user = endpoint.credentials();
        byte[] login = (user.username() + ":" + user.password()).getBytes(UTF_8);
        return clientTrusting(endpoint.trustedPem())
                .request(options)
                .followRedirects(false)
                .putHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(login))
                .putHeader("Content-Type", "application/json");
    }

    private WebClient clientTrusting(String pem) {
        WebClient client = clientsByTrust.computeIfAbsent(pem, this::newClient);
        if (clientsByTrust.size() > MOST_TRUST_SETS) {
            Iterator<WebClient> leastRecent = clientsByTrust.values().iterator();
            WebClient retired = leastRecent.next();
            leastRecent.remove();
            loop.scheduleDirect(retired::close, DEADLINE.toMillis(), MILLISECONDS);
        }
        return client;
    }

    private WebClient newClient(String pem) {
        WebClientOptions options =
                new WebClientOptions().setUserAgent("warrener").setForceSni(true);
        // Shorter than the broker's own idle time, so that it never closes a connection that we are about to use.
        options.setKeepAliveTimeout(30);
        if (!pem.isEmpty()) {
            options.setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(pem)));
        }
        return WebClient.create(vertx, options);
    }

    private static Reply reply(HttpResponse<Buffer> response) {
        Buffer body = response.body();
        boolean isJson =
                requireNonNullElse(response.getHeader("Content-Type"), "").startsWith("application/json");
        return new Reply(
                response.statusCode(),
                body != null && isJson ? JSON.readTree(body.getBytes()) : MissingNode.getInstance());
    }
}
