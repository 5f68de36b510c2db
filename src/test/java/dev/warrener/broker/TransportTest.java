package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.warrener.limit.MemoryBudget;
import dev.warrener.testing.Commands;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClosedException;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.rxjava3.RxHelper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransportTest {
    private record Heard(String host, String sni) {}

    private static final String DIALLED = "127.0.0.1";

    private final Vertx vertx = Vertx.vertx();
    private final Scheduler loop = RxHelper.scheduler(vertx.getOrCreateContext());
    private final Transport transport = new Transport(vertx, loop, MemoryBudget.ofHeap());
    private final List<Heard> heard = new CopyOnWriteArrayList<>();

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @ParameterizedTest
    @CsvSource({
        "DNS:*.mq.invalid, mq-server-0.mq.invalid, mq-server-0.mq.invalid",
        "DNS:mq, mq, mq",
        "IP:127.0.0.9, 127.0.0.9,",
        "IP:::1, [0:0:0:0:0:0:0:1],"
    })
    void aBrokerIsReachedWhateverItsCertificateIsFor(String name, String hostHeader, String sni, @TempDir Path folder)
            throws IOException {
        Path certificate = folder.resolve("tls.crt");
        Path key = folder.resolve("tls.key");
        Commands.succeed(
                "openssl",
                "req",
                "-x509",
                "-nodes",
                "-newkey",
                "rsa:2048",
                "-subj",
                "/CN=test",
                "-addext",
                "subjectAltName=" + name,
                "-keyout",
                key.toString(),
                "-out",
                certificate.toString());
        int port = serve(certificate, key);
        String pem = Files.readString(certificate);
        String host = Certificates.validName(pem, "mq-server-0").orElseThrow();

        Reply answer = new Transport(vertx, Schedulers.single(), MemoryBudget.ofHeap())
                .send(
                        new Endpoint(
                                "",
                                DIALLED,
                                port,
                                host,
                                "",
                                true,
                                pem,
                                new Credentials("user", "password"),
                                Optional.empty()),
                        new Transport.Request(HttpMethod.GET, "/", Map.of(), null, Duration.ofMinutes(1)))
                .blockingGet();

        assertThat(answer.status()).isEqualTo(204);
        assertThat(heard).containsExactly(new Heard(hostHeader + ":" + port, sni));
    }

    private int serve(Path certificate, Path key) {
        var pair = new PemKeyCertOptions().setCertPath(certificate.toString()).setKeyPath(key.toString());
        return vertx.createHttpServer(
                        new HttpServerOptions().setSsl(true).setSni(true).setKeyCertOptions(pair))
                .requestHandler(request -> {
                    heard.add(new Heard(
                            request.getHeader("Host"), request.connection().indicatedServerName()));
                    request.response().setStatusCode(204).end();
                })
                .listen(0, DIALLED)
                .await()
                .actualPort();
    }

    @Test
    void aRequestHasOurHeadersAndItsRedirectIsNotFollowed() {
        List<String> headers = new CopyOnWriteArrayList<>();
        int port = servePlain(request -> {
            request.headers().forEach((name, value) -> headers.add(name.toLowerCase(Locale.ROOT) + ": " + value));
            request.response()
                    .setStatusCode(302)
                    .putHeader("Location", "/elsewhere")
                    .end();
        });

        assertThat(get(port, Optional.empty()).blockingGet().status()).isEqualTo(302);
        assertThat(headers)
                .containsExactlyInAnyOrder(
                        "host: mq:" + port,
                        "user-agent: warrener",
                        "content-type: application/json",
                        "content-length: 0",
                        "x-token: t");
    }

    @Test
    void aLongListingArrivesRowByRowOverOneConnection() {
        Set<HttpConnection> connections = ConcurrentHashMap.newKeySet();
        int port = servePlain(request -> {
            connections.add(request.connection());
            json(request).end("[" + "{\"name\": \"queue\"},".repeat(199_999) + "{}]");
        });
        AtomicInteger rows = new AtomicInteger();

        get(port, Optional.of(row -> rows.incrementAndGet())).repeat(2).blockingSubscribe();

        assertThat(rows).hasValue(400_000);
        assertThat(connections).hasSize(1);
    }

    @Test
    void aResponseThatBreaksOffIsAFailure() {
        int port = servePlain(request ->
                json(request).write("[]").onSuccess(sent -> request.connection().close()));

        assertThatThrownBy(get(port, Optional.empty())::blockingGet).isInstanceOf(HttpClosedException.class);
    }

    @Test
    void aRequestThatIsGivenUpFreesItsConnectionOrStaysUnsent() {
        int poolSize = PoolOptions.DEFAULT_MAX_POOL_SIZE;
        AtomicInteger received = new AtomicInteger();
        AtomicInteger closed = new AtomicInteger();
        int port = servePlain(request -> {
            if (received.incrementAndGet() > poolSize) {
                json(request).end("{}");
            } else {
                request.connection().closeHandler(gone -> closed.incrementAndGet());
                json(request).write("[");
            }
        });
        var hung = Stream.generate(() -> get(port, Optional.empty()).test())
                .limit(poolSize)
                .toList();
        await().until(() -> received.get() == poolSize);

        var queued = get(port, Optional.empty()).test();
        // The loop runs its tasks in order, so the request is in the pool's queue after this.
        Completable.complete().subscribeOn(loop).blockingAwait();
        queued.dispose();
        hung.forEach(Disposable::dispose);

        await().until(() -> closed.get() == poolSize);
        assertThat(get(port, Optional.empty()).blockingGet().status()).isEqualTo(200);
        assertThat(received).hasValue(poolSize + 1);
    }

    private Single<Reply> get(int port, Optional<Rows> rows) {
        var endpoint = new Endpoint(
                "", DIALLED, port, "mq", "", false, "", new Credentials("user", "password"), Optional.empty());
        var request = new Transport.Request(HttpMethod.GET, "/", Map.of("X-Token", "t"), null, Duration.ofMinutes(1));
        return transport.send(endpoint, request, rows).subscribeOn(loop).unsubscribeOn(loop);
    }

    private static HttpServerResponse json(HttpServerRequest request) {
        return request.response().setChunked(true).putHeader("Content-Type", "application/json");
    }

    private int servePlain(Handler<HttpServerRequest> handler) {
        return vertx.createHttpServer()
                .requestHandler(handler)
                .listen(0, DIALLED)
                .await()
                .actualPort();
    }
}
