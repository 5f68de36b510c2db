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
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The probes, the metrics and the insights. They are served by the event loop, so an answer shows that it is turning. */
final class HttpEndpoints {
    private final Vertx vertx;
    private final PrometheusMeterRegistry metrics;
    private final Supplier<Optional<String>> notReadyBecause;
    private final Function<Ref, Optional<Diagnostics>> insights;

    HttpEndpoints(
            Vertx vertx,
            PrometheusMeterRegistry metrics,
            Supplier<Optional<String>> notReadyBecause,
            Function<Ref, Optional<Diagnostics>> insights) {
        this.vertx = vertx;
        this.metrics = metrics;
        this.notReadyBecause = notReadyBecause;
        this.insights = insights;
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

    private void answerInsight(HttpServerRequest request, String[] namespaceAndName) {
        Optional<Diagnostics> insight = namespaceAndName.length == 2
                ? insights.apply(Kind.RABBITMQ_CLUSTER.ref(namespaceAndName[0], namespaceAndName[1]))
                : Optional.empty();
        insight.ifPresentOrElse(
                found -> request.response()
                        .putHeader("Content-Type", "application/json")
                        .end(Json.tree(found).put("version", Main.Release.version()) + "\n"),
                () -> request.response().setStatusCode(404).end());
    }

    private void answer(HttpServerRequest request, boolean servesHealth, boolean servesMetrics) {
        String path = request.path();
        if (servesMetrics && path.equals("/metrics")) {
            request.response()
                    .putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
                    .end(metrics.scrape());
        } else if (servesMetrics && path.startsWith(Diagnostics.PATH)) {
            answerInsight(request, path.substring(Diagnostics.PATH.length()).split("/", -1));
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
