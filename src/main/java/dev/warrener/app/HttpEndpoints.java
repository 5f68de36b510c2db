package dev.warrener.app;

import dev.warrener.kube.Failures;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;

/** The probes and the metrics. They are served by the event loop, so an answer shows that it is turning. */
final class HttpEndpoints {
    private final Vertx vertx;
    private final PrometheusMeterRegistry metrics;
    private final Supplier<Optional<String>> notReadyBecause;

    HttpEndpoints(Vertx vertx, PrometheusMeterRegistry metrics, Supplier<Optional<String>> notReadyBecause) {
        this.vertx = vertx;
        this.metrics = metrics;
        this.notReadyBecause = notReadyBecause;
    }

    Completable listen(BindAddress health, BindAddress scrape) {
        return Observable.just(health, scrape)
                .filter(address -> !address.isOff())
                .distinct()
                .concatMapCompletable(address -> Completable.fromCompletionStage(vertx.createHttpServer()
                                .requestHandler(
                                        request -> answer(request, address.equals(health), address.equals(scrape)))
                                .listen(address.port(), address.host())
                                .toCompletionStage())
                        .onErrorResumeNext(error -> Completable.error(
                                new IOException("cannot listen on " + address + ": " + Failures.cause(error)))));
    }

    private void answer(HttpServerRequest request, boolean servesHealth, boolean servesMetrics) {
        String path = request.path();
        if (servesMetrics && path.equals("/metrics")) {
            request.response()
                    .putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
                    .end(metrics.scrape());
        } else if (servesHealth && path.equals("/healthz")) {
            request.response().end("ok\n");
        } else if (servesHealth && path.equals("/readyz")) {
            Optional<String> reason = notReadyBecause.get();
            request.response().setStatusCode(reason.isEmpty() ? 200 : 503).end(reason.orElse("ok") + "\n");
        } else {
            request.response().setStatusCode(404).end();
        }
    }
}
