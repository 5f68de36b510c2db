package dev.warrener.cluster;

import dev.warrener.broker.ManagementClient;
import dev.warrener.cluster.health.HealthPoller;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.PreviousReconciles;
import dev.warrener.cluster.rollout.RolloutState;
import dev.warrener.cluster.task.PodBrokers;
import dev.warrener.cluster.task.TaskRunner;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Change;
import dev.warrener.pipeline.Outcome;
import dev.warrener.pipeline.Pacing;
import dev.warrener.pipeline.Pipeline;
import dev.warrener.pipeline.PipelineMetrics;
import dev.warrener.pipeline.Trigger;
import dev.warrener.pipeline.Triggers;
import dev.warrener.pipeline.Urgency;
import dev.warrener.runtime.Controller;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Events;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Connects the caches, the pipeline and the passes. */
public final class ClusterController implements Controller {
    private static final Duration RECONCILE_TIMEOUT = Duration.ofMinutes(1);

    /** A pass writes one object at a time, and an API server gains nothing from more writes in flight than this. */
    private static final int RECONCILES_AT_ONCE = 16;

    private final ControllerContext context;
    private final ClusterSettings settings;
    private final ClusterCaches caches;
    private final PipelineMetrics metrics;
    private final Pipeline<Ref> pipeline;
    private final TaskRunner tasks;
    private final HealthPoller poller;
    private final RolloutLimiter limiter;
    private final ClusterMetrics gauges;
    private final Events events;
    private final Map<Ref, ClusterMemory> memories = new HashMap<>();
    private final Map<Ref, ReconcileHistory> histories = new HashMap<>();
    private final ModelCacheBudget modelCaches;
    private final BrokerStateBudget brokerStates;
    private boolean started;

    public ClusterController(ControllerContext context, ManagementClient management, ClusterSettings settings) {
        this.context = context;
        this.settings = settings;
        caches = new ClusterCaches(context.informers());
        modelCaches = new ModelCacheBudget(context.api().budget());
        brokerStates = new BrokerStateBudget(context.api().budget(), this::brokerAnswered);
        metrics = new PipelineMetrics(context.metrics(), "cluster");
        gauges = new ClusterMetrics(context.metrics());
        events = new Events(context.writer(), context.clock(), "rabbitmqcluster-controller");
        PodBrokers brokers = new PodBrokers(context, management);
        tasks = new TaskRunner(brokers, this::brokerAnswered);
        poller = new HealthPoller(brokers, this::brokerAnswered);
        limiter = new RolloutLimiter(settings.mostRollsAtOnce(), context.clock(), this::slotFreed);
        pipeline = new Pipeline<>(
                Pacing.standard(RECONCILE_TIMEOUT, RECONCILES_AT_ONCE),
                context.loop(),
                new Random(),
                metrics,
                Ref::namespace,
                this::reconcile);
        caches.onChange(this::changed);
        context.secrets().onChange(this::secretChanged);
    }

    @Override
    public void start() {
        started = true;
        for (KubeObject cluster : caches.clusters()) {
            pipeline.submit(cluster.ref(), trigger(cluster.ref(), "was listed"), Urgency.SWEEP);
        }
    }

    /** In events, since the other operator would undo a status. */
    @Override
    public void standAside(String why) {
        Flowable.fromIterable(caches.clusters())
                .concatMapCompletable(cluster -> events.record(cluster, Events.Notice.warning("UpstreamRunning", why)))
                .subscribe();
    }

    @Override
    public void leaveAlone(Map<String, String> whyByNamespace) {
        Set<String> before = caches.leaveAlone(whyByNamespace.keySet());
        List<Completable> notices = new ArrayList<>();
        for (KubeObject cluster : caches.clusters()) {
            String why = whyByNamespace.get(cluster.ref().namespace());
            boolean changesHands = before.contains(cluster.ref().namespace()) == (why == null);
            if (changesHands && started) {
                pipeline.submit(cluster.ref(), trigger(cluster.ref(), "changed operators"), Urgency.SWEEP);
            }
            if (changesHands && why != null) {
                notices.add(events.record(cluster, Events.Notice.warning("UpstreamRunning", why)));
            }
        }
        Completable.concat(notices).subscribe();
    }

    @Override
    public Completable stop() {
        poller.stop();
        return pipeline.stop().mergeWith(tasks.stop());
    }

    /** Empty if the namespace is not one that this process serves. */
    public Optional<Diagnostics> diagnostics(Ref ref) {
        if (!context.informers().watches(ref.namespace())) {
            return Optional.empty();
        }
        ClusterMemory memory = memories.get(ref);
        ReconcileHistory history = histories.get(ref);
        Optional<KubeObject> cluster = caches.get(ref);
        if (memory == null || history == null || cluster.filter(memory::isOf).isEmpty()) {
            return Optional.of(Diagnostics.ofUnknown(started, settings));
        }
        return Optional.of(Diagnostics.of(
                settings, cluster.get().meta().uid(), history, memory.brokers().statuses()));
    }

    private void changed(Change change) {
        if (!started) {
            return;
        }
        Ref changed = change.latest().ref();
        boolean isCluster = changed.kind().equals(Kind.RABBITMQ_CLUSTER);
        // Both sides, since the change may be to the very label that says whose the object is.
        List<Ref> clusters = Stream.concat(change.before().stream(), change.after().stream())
                .flatMap(caches::concernedBy)
                .filter(cluster -> caches.get(cluster).isPresent() || (isCluster && memories.containsKey(cluster)))
                .distinct()
                .toList();
        Optional<String> what =
                clusters.stream().findFirst().flatMap(cluster -> EventFilter.of(change, previousOf(cluster)));
        if (what.isEmpty()) {
            metrics.filtered(changed.kind().name());
            return;
        }
        // New clusters come by the hundred, and an edit must not wait for them all.
        Urgency urgency = isCluster && change.before().isPresent() ? Urgency.EDIT : Urgency.CHANGE;
        clusters.forEach(cluster -> pipeline.submit(cluster, trigger(changed, what.get()), urgency));
    }

    private void secretChanged(Ref follower, Ref secret) {
        if (follower.kind().equals(Kind.RABBITMQ_CLUSTER)) {
            pipeline.submit(follower, trigger(secret, "changed"), Urgency.CHANGE);
        }
    }

    private void brokerAnswered(Ref cluster) {
        pipeline.submit(cluster, new Trigger("Broker", "", "answered"), Urgency.CHANGE);
    }

    private void slotFreed(Ref cluster) {
        pipeline.submit(cluster, new Trigger("Turn", "", "is free"), Urgency.CHANGE);
    }

    private PreviousReconciles previousOf(Ref cluster) {
        ClusterMemory memory = memories.get(cluster);
        return memory == null ? new PreviousReconciles() : memory.previous();
    }

    private Single<Outcome> reconcile(Ref ref, Triggers triggers) {
        Optional<KubeObject> cluster = caches.get(ref);
        if (cluster.isEmpty()) {
            memories.remove(ref);
            histories.remove(ref);
            modelCaches.drop(ref);
            brokerStates.release(ref);
            tasks.cancel(ref);
            poller.cancel(ref);
            gauges.remove(ref);
            limiter.settle(ref, RolloutState.Slot.NOT_NEEDED);
            context.secrets().keepOnly(ref, Set.of());
            return Single.just(Outcome.DONE);
        }
        ClusterMemory before = memories.get(ref);
        ClusterMemory memory = memories.compute(
                ref,
                (unused, known) -> known != null && known.isOf(cluster.get())
                        ? known
                        : new ClusterMemory(cluster.get().meta().uid()));
        ReconcileHistory history = histories.compute(
                ref, (unused, known) -> known != null && memory.equals(before) ? known : new ReconcileHistory());
        gauges.reconcileStarted(ref);
        ReconcileLog log = new ReconcileLog(cluster.get(), triggers, events, gauges);
        ClusterReconciler reconcile = new ClusterReconciler(
                ref,
                new ClusterReconciler.Shared(context, settings, caches, tasks, poller, limiter, gauges),
                memory,
                log);
        modelCaches.lend(ref);
        brokerStates.keep(ref, memory.brokers());
        return reconcile
                .run()
                .doFinally(() -> modelCaches.keep(cluster.get(), memory.models()))
                .doFinally(() -> brokerStates.keep(ref, memory.brokers()))
                .doOnSuccess(outcome -> history.add(
                        context.clock().instant(), triggers.toString(), log.done(), outcome instanceof Outcome.Failed));
    }

    private static Trigger trigger(Ref changed, String what) {
        return new Trigger(changed.kind().name(), changed.name(), what);
    }
}
