package dev.warrener.cluster;

import dev.warrener.broker.ManagementClient;
import dev.warrener.cluster.health.HealthPoller;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.PreviousReconciles;
import dev.warrener.cluster.rollout.RolloutState;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.task.PodBrokers;
import dev.warrener.cluster.task.TaskRunner;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.job.JobWatch;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Change;
import dev.warrener.pipeline.Outcome;
import dev.warrener.pipeline.Pacing;
import dev.warrener.pipeline.Pipeline;
import dev.warrener.pipeline.Trigger;
import dev.warrener.pipeline.Triggers;
import dev.warrener.pipeline.Urgency;
import dev.warrener.runtime.Controller;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Events;
import dev.warrener.runtime.Upstream;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.subjects.PublishSubject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Feeds the changes in the caches to the pipeline, and reconciles the clusters that come out of it. */
public final class ClusterController implements Controller {
    /** What this process keeps about one cluster between its reconciles. */
    private record State(ClusterMemory memory, ReconcileHistory history) {}

    private static final Duration RECONCILE_TIMEOUT = Duration.ofMinutes(1);

    /** A reconcile writes one object at a time, and an API server gains nothing from more writes in flight than this. */
    private static final int RECONCILES_AT_ONCE = 16;

    private final ControllerContext context;
    private final ClusterSettings settings;
    private final ClusterCaches caches;
    private final Pipeline<Ref> pipeline;
    private final TaskRunner tasks;
    private final HealthPoller poller;
    private final RolloutLimiter limiter;
    private final ClusterMetrics gauges;
    private final Events events;
    private final Map<Ref, State> states = new HashMap<>();
    private final ModelCacheBudget modelCaches;
    private final BrokerStateBudget brokerStates;
    private boolean started;

    public ClusterController(ControllerContext context, ManagementClient management, ClusterSettings settings) {
        this.context = context;
        this.settings = settings;
        caches = new ClusterCaches(context.informers(), context.loop());
        modelCaches = new ModelCacheBudget(context.api().budget());
        brokerStates = new BrokerStateBudget(context.api().budget(), this::brokerAnswered);
        gauges = new ClusterMetrics(context.metrics());
        events = new Events(context.writer(), context.clock(), "rabbitmqcluster-controller");
        PodBrokers brokers = new PodBrokers(context, management);
        tasks = new TaskRunner(brokers, this::brokerAnswered);
        poller = new HealthPoller(brokers, this::brokerAnswered);
        limiter = new RolloutLimiter(settings.mostRollsAtOnce(), context.clock(), this::slotFreed);
        pipeline = context.pipeline("cluster", Pacing.standard(RECONCILE_TIMEOUT, RECONCILES_AT_ONCE), this::reconcile);
        PublishSubject<Change> changes = PublishSubject.create();
        caches.onChange(changes::onNext);
        // The stream lasts as long as the process. Changes before the start are covered by the first sweep.
        pipeline.watch(changes.filter(change -> started), ClusterController::kindOf, this::clustersOf, this::causeOf);
        context.secrets().onChange(this::secretChanged);
        caches.onArrival(this::arrived);
        JobWatch.listen(context.informers(), Kind.RABBITMQ_CLUSTER, this::jobChanged);
    }

    @Override
    public void start() {
        started = true;
        for (KubeObject cluster : caches.clusters()) {
            pipeline.submit(cluster.ref(), trigger(cluster.ref(), "was listed"), Urgency.SWEEP);
        }
    }

    @Override
    public Optional<Upstream> replaces() {
        return Optional.of(Upstream.CLUSTER);
    }

    /** Says so in events, since the other operator would undo a status. Events reports its own failures. */
    @Override
    public void standAside(String why) {
        Flowable.fromIterable(caches.clusters())
                .concatMapCompletable(
                        cluster -> events.record(cluster, Events.Notice.warning(StatusReasons.UPSTREAM_RUNNING, why)))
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
                notices.add(events.record(cluster, Events.Notice.warning(StatusReasons.UPSTREAM_RUNNING, why)));
            }
        }
        // Events reports its own failures, and passes none on.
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
        return caches.get(ref)
                .flatMap(cluster -> stateOf(cluster).map(state -> diagnosticsOf(cluster, state)))
                .or(() -> Optional.of(Diagnostics.ofUnknown(started, settings)));
    }

    private Diagnostics diagnosticsOf(KubeObject cluster, State state) {
        return Diagnostics.of(
                settings,
                cluster.meta().uid(),
                state.history(),
                state.memory().brokers().polls().statuses());
    }

    /** Empty if what is kept belongs to an earlier cluster of the same name. */
    private Optional<State> stateOf(KubeObject cluster) {
        return Optional.ofNullable(states.get(cluster.ref()))
                .filter(state -> state.memory().isOf(cluster));
    }

    private static String kindOf(Change change) {
        return change.latest().ref().kind().name();
    }

    /** Both sides of the change count, since it may be to the very label that names the object's cluster. */
    private List<Ref> clustersOf(Change change) {
        return Stream.concat(change.before().stream(), change.after().stream())
                .flatMap(caches::concernedBy)
                .filter(cluster ->
                        caches.get(cluster).isPresent() || (isOfCluster(change) && states.containsKey(cluster)))
                .distinct()
                .toList();
    }

    private Optional<Pipeline.Cause> causeOf(Change change, List<Ref> clusters) {
        State state = states.get(clusters.get(0));
        PreviousReconciles previous =
                state == null ? new PreviousReconciles() : state.memory().previous();
        // New clusters come by the hundred, and an edit must not wait for them all.
        Urgency urgency = isOfCluster(change) && change.before().isPresent() ? Urgency.EDIT : Urgency.CHANGE;
        Ref changed = change.latest().ref();
        return EventFilter.of(change, previous).map(what -> new Pipeline.Cause(trigger(changed, what), urgency));
    }

    private static boolean isOfCluster(Change change) {
        return change.latest().ref().kind().equals(Kind.RABBITMQ_CLUSTER);
    }

    private void secretChanged(Ref follower, Ref secret) {
        if (follower.kind().equals(Kind.RABBITMQ_CLUSTER)) {
            pipeline.submit(follower, trigger(secret, "changed"), Urgency.CHANGE);
        }
    }

    private void arrived(Ref cluster) {
        if (started && caches.get(cluster).isPresent()) {
            pipeline.submit(cluster, trigger(cluster, "came to this shard"), Urgency.CHANGE);
        }
    }

    private void jobChanged(Ref cluster) {
        if (started && states.containsKey(cluster)) {
            pipeline.submit(cluster, new Trigger(Kind.JOB.name(), "", "changed"), Urgency.CHANGE);
        }
    }

    private void brokerAnswered(Ref cluster) {
        pipeline.submit(cluster, new Trigger("Broker", "", "answered"), Urgency.CHANGE);
    }

    /** "Turn" is the metrics' name for a rollout slot. */
    private void slotFreed(Ref cluster) {
        pipeline.submit(cluster, new Trigger("Turn", "", "is free"), Urgency.CHANGE);
    }

    private Single<Outcome> reconcile(Ref ref, Triggers triggers) {
        Optional<KubeObject> cluster = caches.get(ref);
        if (cluster.isEmpty()) {
            states.remove(ref);
            modelCaches.drop(ref);
            brokerStates.release(ref);
            tasks.cancel(ref);
            poller.cancel(ref);
            gauges.remove(ref);
            limiter.settle(ref, RolloutState.Slot.NOT_NEEDED);
            context.secrets().keepOnly(ref, Set.of());
            return Single.just(Outcome.DONE);
        }
        State state = stateOf(cluster.get())
                .orElseGet(
                        () -> new State(new ClusterMemory(cluster.get().meta().uid()), new ReconcileHistory()));
        states.put(ref, state);
        ClusterMemory memory = state.memory();
        ReconcileHistory history = state.history();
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
