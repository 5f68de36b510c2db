package dev.warrener.topology.schedule;

import static java.util.Objects.requireNonNull;

import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Change;
import dev.warrener.pipeline.Backoff;
import dev.warrener.pipeline.Outcome;
import dev.warrener.pipeline.Pacing;
import dev.warrener.pipeline.Pipeline;
import dev.warrener.pipeline.PipelineMetrics;
import dev.warrener.pipeline.Trigger;
import dev.warrener.pipeline.Triggers;
import dev.warrener.pipeline.Urgency;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Rotation;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.ownership.DroppedClaims;
import dev.warrener.topology.schedule.BrokerWorkQueue.Exclusions;
import dev.warrener.topology.tenant.UserRules;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.disposables.Disposable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** Sorts resources into one work queue for each broker reference, and reconciles each queue that has work. */
public final class BrokerScheduler {
    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final Duration INTERVAL = Duration.ofMillis(250);

    /** Many, because a reconcile mostly waits, and one for a broker that hangs keeps its slot until the deadline. */
    private static final int BROKERS_AT_ONCE = 64;

    private static final int BYTES_PER_BROKER = 5_000;
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(20));

    public final LoopThrottle throttle;
    public final BrokerAliases aliases;
    public final DroppedClaims dropped;

    private final ControllerContext context;
    private final BrokerResolver resolver;
    private final Pipeline.Worker<BrokerWorkQueue> reconciler;
    private final Pipeline<Ref> pipeline;
    private final PipelineMetrics metrics;
    private final Map<Ref, BrokerWorkQueue> queues = new HashMap<>();
    private final Map<Ref, BrokerWorkQueue> queueOfResource = new HashMap<>();

    /** The namespace that is charged for the memory of each queue: that of its first resource. */
    private final Map<BrokerWorkQueue, String> payers = new HashMap<>();

    private Exclusions exclusions = new Exclusions(Set.of(), Set.of());
    private Disposable resolving = Disposable.disposed();
    private boolean started;

    public BrokerScheduler(
            ControllerContext context, BrokerResolver resolver, Pipeline.Worker<BrokerWorkQueue> reconciler) {
        this.context = context;
        this.resolver = resolver;
        this.reconciler = reconciler;
        aliases = new BrokerAliases(resolver, queues);
        dropped = new DroppedClaims(context.informers()::incompleteNamespaces);
        throttle = new LoopThrottle(context.loop(), System::nanoTime);
        Pacing usual = Pacing.standard(TIMEOUT, BROKERS_AT_ONCE);
        Pacing pacing =
                new Pacing(usual.debounce(), usual.debounceCap(), 5, INTERVAL, BACKOFF, TIMEOUT, BROKERS_AT_ONCE);
        metrics = new PipelineMetrics(context.metrics(), "topology");
        pipeline = new Pipeline<>(pacing, context.loop(), new Random(), metrics, this::groupOf, this::run);
    }

    public void start() {
        started = true;
        resolving = aliases.resolveSecrets(context.loop());
        queues.values().forEach(queue -> submit(queue, queue.ref(), "at the start", Urgency.SWEEP));
    }

    public Completable stop() {
        resolving.dispose();
        return pipeline.stop();
    }

    /** Replaces the namespaces whose resources belong to another operator. */
    public void leaveAlone(Set<String> namespaces) {
        exclude(new Exclusions(namespaces, exclusions.kinds()), "has resources that changed operators");
    }

    /** Replaces the kinds whose caches are not filled. Their resources wait, since an older owner may be unknown. */
    public void setKindsOff(Set<Kind> kinds) {
        if (started) {
            resolving.dispose();
            resolving = aliases.resolveSecrets(context.loop());
        }
        exclude(new Exclusions(exclusions.namespaces(), Set.copyOf(kinds)), "has resources of a new kind");
    }

    public Set<Kind> kindsOff() {
        return exclusions.kinds();
    }

    private void exclude(Exclusions next, String how) {
        exclusions = next;
        for (BrokerWorkQueue queue : queues.values()) {
            if (queue.exclude(next)) {
                submit(queue, queue.ref(), how, Urgency.SWEEP);
            }
        }
    }

    public void resourceChanged(TopologyKind<?> kind, Change change) {
        Ref ref = change.latest().ref();
        Optional<Resource> before = Optional.ofNullable(queueOfResource.get(ref))
                .flatMap(queue -> queue.resources().get(ref));
        if (change.after().isEmpty()) {
            before.ifPresent(dropped::left);
            before.ifPresent(this::remove);
            return;
        }
        Resource after = Resource.of(kind, change.latest());
        boolean isSame = before.isPresent()
                && before.get().uid().equals(after.uid())
                && before.get().broker().equals(after.broker());
        if (!isSame) {
            before.ifPresent(this::remove);
        }
        BrokerWorkQueue queue = add(after);
        if (!isSame) {
            enqueue(ref, ref, "created", Urgency.CHANGE);
        } else if (wasEdited(before.get(), after)) {
            enqueue(ref, ref, after.deleting() ? "deleted" : "edited", Urgency.EDIT);
        } else if (after.claims().lostAccess() && !before.get().claims().lostAccess()) {
            ownerLost(queue, after, "lost access");
        } else {
            metrics.filtered(kind.kind().name());
        }
    }

    /** A Secret or a User that the resource takes values from has changed. */
    public void inputChanged(Ref resource, Ref input) {
        enqueue(resource, input, "changed", Urgency.CHANGE);
    }

    /** A change of the broker counts as an edit, which ends a back-off: it may have cured the failure. */
    public void brokerChanged(Ref ref, Ref cause) {
        BrokerWorkQueue queue = queues.get(ref);
        if (queue != null) {
            queue.brokerChanged();
            submit(queue, cause, "changed", Urgency.EDIT);
        }
    }

    /** Enqueues the resources, of any reference to this broker, that claim one of the objects or depend on it. */
    public void objectsChanged(BrokerWorkQueue queue, Map<ObjectKey, Ref> changed) {
        if (changed.isEmpty()) {
            return;
        }
        queue.enqueueUsersOf(changed);
        for (BrokerWorkQueue alias : aliases.reachable(queue.resources())) {
            if (alias.enqueueUsersOf(changed)) {
                submit(alias, queue.ref(), "changed an object", Urgency.CHANGE);
            }
        }
    }

    /** The history of a resource of any reference. */
    public Optional<ResourceHistory> historyOf(Resource resource) {
        return Optional.ofNullable(queues.get(resource.broker())).map(queue -> queue.history(resource));
    }

    private static boolean wasEdited(Resource before, Resource after) {
        boolean lostFinalizer = before.hasFinalizer() && !after.hasFinalizer() && !after.deleting();
        return before.generation() != after.generation()
                || before.deleting() != after.deleting()
                || !before.object().setAside().equals(after.object().setAside())
                || before.redirected() != after.redirected()
                || !UserRules.meantFor(before).equals(UserRules.meantFor(after))
                || !before.object()
                        .meta()
                        .annotation(Rotation.REQUEST)
                        .equals(after.object().meta().annotation(Rotation.REQUEST))
                || lostFinalizer;
    }

    private BrokerWorkQueue add(Resource resource) {
        BrokerWorkQueue queue = queues.computeIfAbsent(resource.broker(), BrokerWorkQueue::new);
        queue.exclude(exclusions);
        queue.put(resource);
        if (payers.putIfAbsent(queue, resource.namespace()) == null) {
            context.api().budget().addOverhead(resource.namespace(), BYTES_PER_BROKER);
        }
        queueOfResource.put(resource.ref(), queue);
        return queue;
    }

    private void remove(Resource resource) {
        BrokerWorkQueue queue = requireNonNull(queueOfResource.remove(resource.ref()));
        queue.remove(resource);
        boolean wasLast = queue.resources().all().isEmpty();
        if (wasLast) {
            context.api().budget().addOverhead(requireNonNull(payers.remove(queue)), -BYTES_PER_BROKER);
        }
        context.secrets().keepOnly(resource.ref(), Set.of());
        if (started) {
            ownerLost(queue, resource, "gone");
        } else if (wasLast) {
            drop(queue);
        }
    }

    private void ownerLost(BrokerWorkQueue queue, Resource owner, String how) {
        // A resource that was never let in has decided nothing, and must not have other teams' objects read again.
        if (!owner.neverReachedBroker() || !owner.claims().lostAccess()) {
            owner.claimed().forEach(object -> queue.lostOwners.put(object, owner.ref()));
        }
        submit(queue, owner.ref(), how, Urgency.CHANGE);
    }

    private void enqueue(Ref resource, Ref cause, String how, Urgency urgency) {
        BrokerWorkQueue queue = queueOfResource.get(resource);
        if (queue != null && started) {
            queue.enqueue(resource, urgency);
            submit(queue, cause, how, urgency);
        }
    }

    private void submit(BrokerWorkQueue queue, Ref cause, String how, Urgency urgency) {
        if (started) {
            pipeline.submit(queue.ref(), new Trigger(cause.kind().name(), cause.name(), how), urgency);
        }
    }

    private String groupOf(Ref key) {
        BrokerWorkQueue queue = queues.get(key);
        return queue == null ? key.namespace() : queue.group();
    }

    private Single<Outcome> run(Ref key, Triggers triggers) {
        BrokerWorkQueue queue = queues.get(key);
        if (queue == null) {
            return Single.just(Outcome.DONE);
        }
        dropped.forgetCompleteNamespaces();
        objectsChanged(queue, queue.lostOwners);
        queue.lostOwners.clear();
        if (queue.resources().all().isEmpty()) {
            drop(queue);
            return Single.just(Outcome.DONE);
        }
        return reconciler.run(queue, triggers);
    }

    private void drop(BrokerWorkQueue queue) {
        queues.remove(queue.ref());
        queue.guardTimers.clear();
        resolver.forget(queue.ref());
    }
}
