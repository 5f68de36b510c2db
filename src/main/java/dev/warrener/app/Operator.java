package dev.warrener.app;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.warrener.backup.BackupController;
import dev.warrener.broker.BrokerErrors;
import dev.warrener.broker.ManagementClient;
import dev.warrener.broker.Transport;
import dev.warrener.cluster.ClusterController;
import dev.warrener.cluster.WarmUp;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Writer;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.cache.References;
import dev.warrener.kube.cache.Shard;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.ApiConnection;
import dev.warrener.kube.client.Fence;
import dev.warrener.kube.client.KubeConfigs;
import dev.warrener.kube.exec.Exec;
import dev.warrener.kube.lease.LeaderElection;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.runtime.BackgroundErrors;
import dev.warrener.runtime.Controller;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.shard.ShardCheck;
import dev.warrener.topology.Topology;
import dev.warrener.upstream.UpstreamDetector;
import dev.warrener.upstream.UpstreamHandover;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.subjects.CompletableSubject;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.rxjava3.RxHelper;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires the process together and runs its life cycle: fill the caches, win the Lease, work, and stop cleanly. */
final class Operator {
    private static final Logger LOG = LoggerFactory.getLogger(Operator.class);
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(8);

    /** This equals the probes' time-out. On a busy node, loading classes alone exceeds Vert.x's own limit of 2 seconds. */
    private static final Duration LONGEST_TICK = Duration.ofSeconds(5);

    private final Settings settings;
    private final Completable warmedUp;
    private final Scheduler loop;
    private final Informers informers;
    private final Optional<LeaderElection> election;
    private final List<Controller> controllers = new ArrayList<>();
    private final UpstreamHandover handover;
    private final HttpEndpoints endpoints;
    private final AtomicInteger leading = new AtomicInteger();
    private final CompletableSubject askedToStop = CompletableSubject.create();
    private boolean synced;

    private Operator(Settings settings, Config kubeConfig, Completable warmedUp) {
        this.settings = settings;
        this.warmedUp = warmedUp;
        // One event loop: all state is confined to it, and needs no locks.
        FileSystemOptions files =
                new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false);
        VertxOptions options = new VertxOptions().setEventLoopPoolSize(1).setFileSystemOptions(files);
        Vertx vertx = Vertx.vertx(options.setMaxEventLoopExecuteTime(LONGEST_TICK.toNanos()));
        loop = RxHelper.scheduler(vertx.getOrCreateContext());
        PrometheusMeterRegistry metrics = metrics(leading);
        MemoryBudget budget = budget(metrics);
        ApiClient api = new ApiClient(ApiConnection.of(kubeConfig, vertx, loop), loop, metrics, budget);
        informers = new Informers(api, loop, settings.namespaces(), settings.shard(), Informers.SILENCE_LIMIT);

        String namespace = requireNonNullElse(
                settings.operatorNamespace, requireNonNullElse(kubeConfig.getNamespace(), "default"));
        settings.operatorNamespace = namespace;
        String identity = settings.podName + "_" + UUID.randomUUID();
        Ref lease = Kind.LEASE.ref(namespace, settings.leaseName());
        election = settings.leaderElect
                ? Optional.of(new LeaderElection(api, loop, lease, identity, settings.leaseTiming()))
                : Optional.empty();
        Fence fence = election.map(Fence.class::cast).orElse(Fence.OPEN);
        References secrets = informers.references(Kind.SECRET);
        Writer writer = new Writer(informers, fence, metrics);
        ControllerContext context = new ControllerContext(
                loop, Clock.systemUTC(), metrics, api, informers, secrets, fence, writer, new Exec(api, fence, loop));
        var management = new ManagementClient(new Transport(vertx, loop, budget), new BrokerErrors(metrics));
        ClusterController clusters = new ClusterController(context, management, settings.clusterSettings());
        controllers.add(clusters);
        settings.topology.settings().ifPresent(chosen -> controllers.add(new Topology(context, management, chosen)));

        if (settings.backup) {
            controllers.add(
                    new BackupController(context, settings.clusterSettings().backupImage()));
        }
        election.ifPresent(own -> {
            own.annotate(ShardCheck.SELECTOR, settings.shard().selector());
            own.annotate(ShardCheck.NAMESPACES, String.join(",", settings.namespaces()));
        });
        if (election.isPresent() && !settings.shard().isEverything()) {
            controllers.add(
                    new ShardCheck(context, lease, settings.leaseTiming().leaseDuration()));
        }
        UpstreamDetector detector = new UpstreamDetector(api, context.clock(), settings.upstreamNamespaces(namespace));
        handover = new UpstreamHandover(detector, controllers, context, !settings.besideUpstream);
        endpoints = new HttpEndpoints(vertx, metrics, this::notReadyBecause, clusters::diagnostics);
    }

    /** Returns the exit code. */
    static int run(Settings settings) {
        // Pacing and back-off must not jump when the wall clock is set.
        System.setProperty("rx3.scheduler.use-nanotime", "true");
        HeapGrowth.limit();
        RxJavaPlugins.setErrorHandler(error -> BackgroundErrors.log("A cancelled or background task", error));
        Completable warmedUp = Completable.fromCompletionStage(
                CompletableFuture.runAsync(() -> WarmUp.run(settings.clusterSettings())));
        Operator operator;
        try {
            operator = new Operator(settings, KubeConfigs.load(settings.kubeconfig, null, Main.version()), warmedUp);
        } catch (IOException e) {
            LOG.error("Cannot start: {}", e.getMessage());
            return 1;
        } catch (KubernetesClientException e) {
            LOG.error("Cannot start: the kubeconfig's keys or certificates are not usable");
            return 1;
        }
        Single<Integer> lifeCycle = operator.lifeCycle().cache();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            operator.askedToStop.onComplete();
            // Otherwise the JVM would report the signal, though stopping when asked is no failure.
            Runtime.getRuntime().halt(lifeCycle.blockingGet());
        }));
        return lifeCycle.blockingGet();
    }

    private Single<Integer> lifeCycle() {
        Single<Integer> lostLease = election.map(LeaderElection::lost)
                .orElse(Completable.never())
                .doOnComplete(() -> LOG.error("Lost the Lease; ending, so that a standby can take over"))
                .toSingleDefault(1);
        Single<Integer> stopped = Completable.defer(this::start)
                .andThen(handover.upstreamReturned())
                .toSingleDefault(1)
                .ambWith(askedToStop.observeOn(loop).toSingleDefault(0))
                .flatMap(code -> stop().toSingleDefault(code));
        return stopped.ambWith(lostLease)
                .subscribeOn(loop)
                .doOnError(error -> LOG.error("Cannot start: {}", error.getMessage()))
                .onErrorReturnItem(1);
    }

    private Completable start() {
        List<String> namespaces = settings.namespaces();
        String scope = namespaces.isEmpty() ? "all namespaces" : String.join(", ", namespaces);
        Shard shard = settings.shard();
        String share = shard.isEverything() ? "" : ", for the clusters with " + shard.selector();
        LOG.info("Warrener {} serves {}{}", Main.version(), scope, share);
        return endpoints
                .listen(settings.healthAddress, settings.metricsAddress)
                .andThen(Completable.defer(() -> informers.start().mergeWith(handover.watch())))
                .andThen(warmedUp)
                .observeOn(loop)
                .doOnComplete(() -> synced = true)
                .doOnComplete(() -> controllers.forEach(Controller::watch))
                .andThen(Completable.defer(
                        () -> election.map(LeaderElection::campaign).orElse(Completable.complete())))
                .doOnComplete(() -> {
                    handover.lead();
                    leading.set(1);
                });
    }

    /** The Lease is freed only if all work has ended. Otherwise it must run out, as after a crash. */
    private Completable stop() {
        LOG.info("Stopping");
        return handover.stop()
                .andThen(Completable.defer(
                        () -> election.map(LeaderElection::resign).orElse(Completable.complete())))
                .timeout(TIME_TO_FINISH.toMillis(), MILLISECONDS, loop)
                .doOnError(error -> LOG.warn("Stopping with work unfinished: {}", Failures.cause(error)))
                .onErrorComplete()
                .doOnComplete(informers::stop);
    }

    private Optional<String> notReadyBecause() {
        return synced
                ? informers.lastingTrouble()
                : Optional.of(informers.trouble().orElse("the caches are being filled"));
    }

    private static MemoryBudget budget(PrometheusMeterRegistry metrics) {
        MemoryBudget budget = MemoryBudget.ofHeap();
        Gauge.builder("warrener.memory.budget.bytes", budget::limit).register(metrics);
        Gauge.builder("warrener.memory.used.bytes", budget::objectBytes)
                .tag("by", "objects")
                .register(metrics);
        Gauge.builder("warrener.memory.used.bytes", budget::workBytes)
                .tag("by", "work")
                .register(metrics);
        return budget;
    }

    private static PrometheusMeterRegistry metrics(AtomicInteger leading) {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Stream.of(new JvmMemoryMetrics(), new JvmGcMetrics(), new JvmThreadMetrics())
                .forEach(jvm -> jvm.bindTo(registry));
        new ProcessorMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
        Gauge.builder("warrener.leader", leading::get).register(registry);
        return registry;
    }
}
