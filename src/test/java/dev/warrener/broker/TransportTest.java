package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.limit.MemoryBudget;
import dev.warrener.testing.Commands;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransportTest {
    private record Heard(String host, String sni) {}

    private static final String DIALLED = "127.0.0.1";

    private final Vertx vertx = Vertx.vertx();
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
                        new Endpoint("", DIALLED, port, host, "", true, pem, new Credentials("user", "password")),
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
}
