package dev.warrener.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Stands between the operator and a real broker, on the loopback address: it notes each request and can spoil answers. */
final class BrokerProxy implements AutoCloseable {
    /** An answer given in the broker's place. Status 0 passes the request on, and then drops the connection. */
    record Fault(int status, String contentType, String body) {
        static final Fault LOST_ANSWER = new Fault(0, "", "");

        static Fault json(int status, String body) {
            return new Fault(status, "application/json", body);
        }
    }

    static {
        // Otherwise each answer waits for a delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final String target;
    private final HttpServer server;
    private volatile Function<String, Optional<Fault>> faults = request -> Optional.empty();

    BrokerProxy(String target) throws IOException {
        this.target = target;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    String uri() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Each as in {@code GET /api/queues}, with no query. */
    List<String> requests() {
        return List.copyOf(requests);
    }

    void forgetRequests() {
        requests.clear();
    }

    /** From now on, and in place of any earlier fault. */
    void spoil(String requestPattern, Fault fault) {
        faults = request -> Optional.of(fault).filter(unused -> request.matches(requestPattern));
    }

    void heal() {
        faults = request -> Optional.empty();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String request =
                    exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
            requests.add(request);
            Optional<Fault> fault = faults.apply(request);
            Fault answer = fault.filter(found -> found.status() != 0).isPresent() ? fault.get() : pass(exchange);
            if (!fault.equals(Optional.of(Fault.LOST_ANSWER))) {
                byte[] body = answer.body().getBytes(UTF_8);
                exchange.getResponseHeaders().add("Content-Type", answer.contentType());
                exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Fault pass(HttpExchange exchange) throws IOException {
        var request = HttpRequest.newBuilder(URI.create(target + exchange.getRequestURI()))
                .header("Authorization", exchange.getRequestHeaders().getFirst("Authorization"))
                .header("Content-Type", "application/json")
                .method(
                        exchange.getRequestMethod(),
                        HttpRequest.BodyPublishers.ofByteArray(
                                exchange.getRequestBody().readAllBytes()));
        var response = client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Fault(
                response.statusCode(),
                response.headers().firstValue("Content-Type").orElse(""),
                response.body());
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
