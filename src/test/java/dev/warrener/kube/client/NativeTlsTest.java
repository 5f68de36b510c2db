package dev.warrener.kube.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.testing.Certificates;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.vertx.core.Vertx;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.nio.file.Path;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The API server is checked, and the client is known to it, with BoringSSL as with the JDK. */
class NativeTlsTest {
    private final Vertx vertx = Vertx.vertx();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theLibraryLoads() {
        assertThat(OpenSSLEngineOptions.isAvailable()).isTrue();
    }

    @Test
    void theClientPresentsItsCertificate() throws Exception {
        assertThat(call("IP:127.0.0.1", folder)).isEqualTo("CN=client");
    }

    @Test
    void aServerOfAnotherNameIsRefused() {
        assertThatThrownBy(() -> call("DNS:elsewhere", folder)).hasStackTraceContaining("No subject alternative names");
    }

    @Test
    void aServerOfAnotherAuthorityIsRefused(@TempDir Path other) {
        new Certificates(other);
        assertThatThrownBy(() -> call("IP:127.0.0.1", other)).hasStackTraceContaining("PKIX path");
    }

    private String call(String serverNames, Path trusted) throws Exception {
        Certificates authority = new Certificates(folder);
        authority.pem("server", "basicConstraints=CA:FALSE", "subjectAltName=" + serverNames);
        authority.pem("client", "basicConstraints=CA:FALSE");
        HttpServerOptions options = new HttpServerOptions()
                .setSsl(true)
                .setClientAuth(ClientAuth.REQUIRED)
                .setTrustOptions(new PemTrustOptions().addCertPath(file("ca.crt")))
                .setKeyCertOptions(
                        new PemKeyCertOptions().setCertPath(file("server.crt")).setKeyPath(file("server.key")));
        int port = vertx.createHttpServer(options)
                .requestHandler(request -> request.response().end(peerOf(request)))
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        String server = "https://127.0.0.1:" + port;
        Config config = new ConfigBuilder(Config.empty())
                .withMasterUrl(server)
                .withCaCertFile(trusted.resolve("ca.crt").toString())
                .withClientCertFile(file("client.crt"))
                .withClientKeyFile(file("client.key"))
                .build();
        HttpClient http =
                ApiConnection.of(config, vertx, Schedulers.trampoline()).http();
        return http.sendAsync(http.newHttpRequestBuilder().uri(server).build(), String.class)
                .get()
                .body();
    }

    private static String peerOf(HttpServerRequest request) {
        try {
            return request.sslSession().getPeerPrincipal().getName();
        } catch (SSLPeerUnverifiedException e) {
            return "nobody";
        }
    }

    private String file(String name) {
        return folder.resolve(name).toString();
    }
}
