package dev.warrener.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** The real brokers of one RabbitmqCluster, reached as an application would: by its Service and its Secret. */
public final class Brokers {
    /** The image that every test cluster has. */
    public static final String IMAGE = "rabbitmq:4.2.5-management";

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final TestNamespace namespace;
    private final String cluster;

    Brokers(TestNamespace namespace, String cluster) {
        this.namespace = namespace;
        this.cluster = cluster;
    }

    /** The Service's ClusterIP. */
    public String address() {
        return namespace.get("Service", cluster).at("/spec/clusterIP").asString();
    }

    public String username() {
        return namespace.secretValue(cluster + "-default-user", "username");
    }

    public String password() {
        return namespace.secretValue(cluster + "-default-user", "password");
    }

    /** For a test that changes the port or adds TLS. Its connections do not recover by themselves. */
    public ConnectionFactory connectionFactory() {
        var factory = new ConnectionFactory();
        factory.setHost(address());
        factory.setUsername(username());
        factory.setPassword(password());
        factory.setConnectionTimeout(5_000);
        factory.setAutomaticRecoveryEnabled(false);
        return factory;
    }

    /** Tries until it connects: a Service routes to a pod a moment after the pod is ready. */
    public Connection connect() {
        ConnectionFactory factory = connectionFactory();
        return Wait.patiently("an AMQP connection opens")
                .ignoreExceptionsInstanceOf(SocketException.class)
                .until(factory::newConnection, Connection::isOpen);
    }

    /** Reads from the management API, as in {@code management("queues/%2F")}. */
    public JsonNode management(String path) {
        return management("GET", path, "");
    }

    public JsonNode management(String method, String path, String json) {
        byte[] credentials = (username() + ":" + password()).getBytes(StandardCharsets.UTF_8);
        var request = HttpRequest.newBuilder(URI.create("http://" + address() + ":15672/api/" + path))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(Duration.ofSeconds(30))
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(json))
                .build();
        HttpResponse<String> response = Wait.patiently("the management API answers")
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(() -> HTTP.send(request, HttpResponse.BodyHandlers.ofString()), answer -> true);
        assertThat(response.statusCode())
                .as("%s %s: %s", method, path, response.body())
                .isBetween(200, 299);
        return Manifests.JSON.readTree(response.body());
    }

    /** Runs a command in the broker of that ordinal, checks that it succeeds, and returns its output. */
    public String exec(int ordinal, String... command) {
        var output = new ByteArrayOutputStream();
        var errors = new ByteArrayOutputStream();
        try (ExecWatch exec = namespace
                .client()
                .pods()
                .withName(cluster + "-server-" + ordinal)
                .inContainer("rabbitmq")
                .writingOutput(output)
                .writingError(errors)
                .exec(command)) {
            Integer status = exec.exitCode().orTimeout(2, TimeUnit.MINUTES).join();
            assertThat(status)
                    .as("%s: %s", List.of(command), errors.toString(StandardCharsets.UTF_8))
                    .isZero();
            return output.toString(StandardCharsets.UTF_8);
        }
    }
}
