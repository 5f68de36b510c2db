package dev.warrener.kube;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.warrener.kube.apply.Writer;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.cache.Shard;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.ApiConnection;
import dev.warrener.kube.client.Fence;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.testing.TestCluster;
import dev.warrener.testing.TestNamespace;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.rxjava3.RxHelper;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** The Kubernetes layer on an event loop of its own, with an administrator's rights, in one namespace. */
public final class Rig implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));

    public final Scheduler loop = RxHelper.scheduler(vertx.getOrCreateContext());
    public final SimpleMeterRegistry metrics = new SimpleMeterRegistry();
    public final ApiClient api;
    public final Informers informers;
    public final Writer writer;

    public Rig(TestNamespace namespace) {
        this(namespace, TestCluster.admin().getConfiguration().getMasterUrl(), Informers.SILENCE_LIMIT);
    }

    public Rig(TestNamespace namespace, String server, Duration silenceLimit) {
        this(List.of(namespace.name()), server, silenceLimit, MemoryBudget.ofHeap());
    }

    public Rig(List<String> namespaces, String server, Duration silenceLimit, MemoryBudget budget) {
        Config config = new ConfigBuilder(TestCluster.admin().getConfiguration())
                .withMasterUrl(server)
                .withAutoConfigure(false)
                .build();
        api = new ApiClient(ApiConnection.of(config, vertx, loop), loop, metrics, budget);
        informers = new Informers(api, loop, namespaces, Shard.EVERYTHING, silenceLimit);
        writer = new Writer(informers, Fence.OPEN, metrics);
    }

    public void start() {
        await(() -> informers.start().toSingleDefault(true));
    }

    public <T> T await(Callable<Single<T>> call) {
        return Single.defer(call::call).subscribeOn(loop).timeout(2, MINUTES).blockingGet();
    }

    public <T> T onLoop(Callable<T> read) {
        return await(() -> Single.fromCallable(read));
    }

    public List<String> namesIn(Cache cache) {
        return onLoop(() -> cache.all().stream().map(KubeObject::name).sorted().toList());
    }

    @Override
    public void close() {
        informers.stop();
        vertx.close().await();
    }
}
