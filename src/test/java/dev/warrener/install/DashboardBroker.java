package dev.warrener.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Just enough of the management API for one vhost to drift, and for calls to fail. */
final class DashboardBroker implements AutoCloseable {
    static final String VHOST = "shop";

    private static final String ROW = "{\"name\": \"" + VHOST + "\", \"tracing\": false, \"tags\": []}";

    volatile boolean hasVhost;
    volatile boolean failing;

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    DashboardBroker() throws IOException {
        server.createContext("/api/", this::answer);
        server.start();
    }

    String uri() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        if (failing) {
            send(exchange, 500, "{}");
        } else if (exchange.getRequestMethod().equals("PUT")) {
            hasVhost = true;
            send(exchange, 201, "{}");
        } else if (!path.equals("/api/vhosts/" + VHOST)) {
            send(exchange, 200, hasVhost && path.equals("/api/vhosts") ? "[" + ROW + "]" : "[]");
        } else if (hasVhost) {
            send(exchange, 200, ROW);
        } else {
            send(exchange, 404, "{\"error\": \"Object Not Found\"}");
        }
    }

    private static void send(HttpExchange exchange, int status, String json) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(json.getBytes(UTF_8));
        }
    }
}
