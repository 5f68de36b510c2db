package dev.warrener.app;

import dev.warrener.cluster.Diagnostics;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The probes, the metrics and the diagnostics. The event loop serves them, so a response shows that it is running. */
record HttpEndpoints(
        Vertx vertx,
        PrometheusMeterRegistry metrics,
        Supplier<Optional<String>> notReadyBecause,
        Function<Ref, Optional<Diagnostics>> diagnostics) {

    Completable listen(BindAddress health, BindAddress scrape) {
        return Observable.just(health, scrape)
                .filter(address -> !address.isOff())
                .distinct()
                .concatMapCompletable(address -> Completable.fromCompletionStage(vertx.createHttpServer()
                                .requestHandler(
                                        request -> serve(request, address.equals(health), address.equals(scrape)))
                                .listen(address.port(), address.host())
                                .toCompletionStage())
                        .onErrorResumeNext(error -> Completable.error(
                                new IOException("cannot listen on " + address + ": " + Failures.cause(error)))));
    }

    private void serveDiagnostics(HttpServerResponse response, String[] names) {
        Optional<Diagnostics> found =
                names.length == 2 ? diagnostics.apply(Kind.RABBITMQ_CLUSTER.ref(names[0], names[1])) : Optional.empty();
        if (found.isEmpty()) {
            response.setStatusCode(404).end();
            return;
        }
        response.putHeader("Content-Type", "application/json");
        response.end(Json.tree(found.get()).put("version", Main.version()) + "\n");
    }

    private void serve(HttpServerRequest request, boolean servesHealth, boolean servesMetrics) {
        String path = request.path();
        HttpServerResponse response = request.response();
        if (servesMetrics && path.equals("/metrics")) {
            response.putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
                    .end(metrics.scrape());
        } else if (servesMetrics && path.startsWith(Diagnostics.PATH)) {
            serveDiagnostics(response, path.substring(Diagnostics.PATH.length()).split("/", -1));
        } else if (servesHealth && path.equals("/healthz")) {
            response.end("ok\n");
        } else if (servesHealth && path.equals("/readyz")) {
            Optional<String> reason = notReadyBecause.get();
            response.setStatusCode(reason.isEmpty() ? 200 : 503).end(reason.orElse("ok") + "\n");
        } else {
            response.setStatusCode(404).end();
        }
    }
}
