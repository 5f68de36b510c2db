package dev.warrener.kube.client;

import io.fabric8.kubernetes.client.vertx5.TlsWarmup;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import io.vertx.core.Vertx;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.ext.web.client.WebClientOptions;

/** fabric8's client, with BoringSSL on the platforms that the jar has it for. The JDK checks certificates either way. */
final class NativeTlsFactory extends Vertx5HttpClientFactory {

    NativeTlsFactory(Vertx vertx) {
        super(vertx);
        if (OpenSSLEngineOptions.isAvailable()) {
            setTlsWarmup(TlsWarmup.OFF);
        }
    }

    @Override
    protected void additionalConfig(WebClientOptions requests, WebSocketClientOptions sockets, PoolOptions pool) {
        if (OpenSSLEngineOptions.isAvailable()) {
            requests.setSslEngineOptions(new OpenSSLEngineOptions());
            sockets.setSslEngineOptions(new OpenSSLEngineOptions());
        }
    }
}
