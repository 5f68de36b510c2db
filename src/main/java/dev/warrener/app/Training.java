package dev.warrener.app;

import dev.warrener.runtime.Installation;
import io.fabric8.kubernetes.client.Config;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;

/**
 * Starts the operator against a made-up, empty API server, and ends when it asks for its Lease. The classes that have
 * been loaded by then are those that the image's class archive holds.
 */
public final class Training {

    private static final String EMPTY_LIST = "{\"metadata\": {\"resourceVersion\": \"1\"}, \"items\": []}";

    private Training() {}

    public static void main(String[] args) {
        int port = Vertx.vertx()
                .createHttpServer()
                .requestHandler(Training::answer)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        System.setProperty(Config.KUBERNETES_MASTER_SYSTEM_PROPERTY, "http://127.0.0.1:" + port);
        System.setProperty(Config.KUBERNETES_AUTH_TRYKUBECONFIG_SYSTEM_PROPERTY, "false");
        System.setProperty(Config.KUBERNETES_AUTH_TRYSERVICEACCOUNT_SYSTEM_PROPERTY, "false");
        Main.main(new String[] {"--metrics-bind-address=0", "--health-probe-bind-address=0"});
    }

    private static void answer(HttpServerRequest request) {
        HttpServerResponse response = request.response().putHeader("Content-Type", "application/json");
        if (request.path().endsWith("/leases/" + Installation.LEASE)) {
            System.exit(0);
        } else if (request.getParam("watch") != null) {
            response.setChunked(true).write("");
        } else {
            response.end(EMPTY_LIST);
        }
    }
}
