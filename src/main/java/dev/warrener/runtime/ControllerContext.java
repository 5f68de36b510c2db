package dev.warrener.runtime;

import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Writer;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.cache.References;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.Fence;
import dev.warrener.kube.exec.Exec;
import dev.warrener.pipeline.Pacing;
import dev.warrener.pipeline.Pipeline;
import dev.warrener.pipeline.PipelineMetrics;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.reactivex.rxjava3.core.Scheduler;
import java.time.Clock;
import java.util.Random;

/**
 * What every controller is built from. All of it belongs to one event loop.
 *
 * @param secrets users' Secrets, which have no label to select them by
 */
public record ControllerContext(
        Scheduler loop,
        Clock clock,
        PrometheusMeterRegistry metrics,
        ApiClient api,
        Informers informers,
        References secrets,
        Fence fence,
        Writer writer,
        Exec exec) {

    /** A work queue that serves namespaces in rotation. The name labels its metrics. */
    public Pipeline<Ref> pipeline(String name, Pacing pacing, Pipeline.Worker<Ref> worker) {
        return new Pipeline<>(pacing, loop, new Random(), new PipelineMetrics(metrics, name), Ref::namespace, worker);
    }
}
