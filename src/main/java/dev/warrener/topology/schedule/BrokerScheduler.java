package dev.warrener.topology.schedule;

import static java.util.Objects.requireNonNull;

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
import dev.warrener.topology.TopologyReconciler;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.ownership.DroppedClaims;
import dev.warrener.topology.reconcile.Dependencies;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.disposables.Disposable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** Sorts resources by the broker that they refer to, and runs a pass for each broker that has work. */
public final class BrokerScheduler {
    private static final Duration LONGEST_PASS = Duration.ofMinutes(5);
    // A pass mostly waits, and one for a hung broker holds its place until the deadline: so there are many places.
    private static final int BROKERS_AT_ONCE = 64;
    private static final int BYTES_PER_BROKER = 5_000;
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(20));

    private final Dependencies tools;
    private final Pipeline<Ref> pipeline;
    private final PipelineMetrics metrics;
    private final LoopThrottle breaks;
    private final Map<Ref, BrokerWorkQueue> brokers = new HashMap<>();
    private final Map<Ref, BrokerWorkQueue> brokerOfResource = new HashMap<>();

    /** The namespace that is charged for each broker with resources: that of the first which referred to it. */
    private final Map<BrokerWorkQueue, String> payers = new HashMap<>();

    private final BrokerAliases aliases;
    private final DroppedClaims dropped;
    private Disposable locating = Disposable.disposed();
    private boolean started;
    private Set<String> leftAlone = Set.of();

    public BrokerScheduler(Dependencies tools) {
        this.tools = tools;
        aliases = new BrokerAliases(tools, brokers);
        dropped = new DroppedClaims(tools.context().informers()::incompleteNamespaces);
        breaks = new LoopThrottle(tools.context().loop(), System::nanoTime);
        Pacing usual = Pacing.standard(LONGEST_PASS, BROKERS_AT_ONCE);
        Pacing pacing = new Pacing(
                usual.debounce(),
                usual.debounceCap(),
                5,
                Duration.ofMillis(250),
                BACKOFF,
                usual.timeout(),
                usual.concurrency());
        metrics = new PipelineMetrics(tools.context().metrics(), "topology");
        pipeline = new Pipeline<>(pacing, tools.context().loop(), new Random(), metrics, this::turnOwner, this::run);
        TopologyKinds.ALL.forEach(
                kind -> tools.startAtZero("drift.repairs", "kind", kind.kind().name()));
    }

    public void start() {
        started = true;
        locating = aliases.locate();
        brokers.values().forEach(broker -> submit(broker, broker.ref(), "at the start", Urgency.SWEEP));
    }

    /** The resources of these namespaces are another operator's. They get no work, but their claims still count. */
    public void leaveAlone(Set<String> namespaces) {
        leftAlone = namespaces;
        for (BrokerWorkQueue broker : brokers.values()) {
            if (broker.leaveAlone(namespaces)) {
                submit(broker, broker.ref(), "has resources that changed operators", Urgency.SWEEP);
            }
        }
    }

    public Completable stop() {
        locating.dispose();
        return pipeline.stop();
    }

    public void resourceChanged(TopologyKind<?> kind, Change change) {
        Ref ref = change.latest().ref();
        Optional<Resource> after = change.after().map(object -> Resource.of(kind, object));
        Optional<Resource> before =
                Optional.ofNullable(brokerOfResource.get(ref)).flatMap(broker -> broker.get(ref));
        Optional<Resource> earlier =
                before.filter(old -> after.filter(next -> continues(old, next)).isPresent());
        if (after.isEmpty()) {
            before.ifPresent(dropped::left);
        }
        if (earlier.isEmpty()) {
            before.ifPresent(this::remove);
        }
        after.ifPresent(resource -> {
            BrokerWorkQueue broker = brokers.computeIfAbsent(resource.broker(), BrokerWorkQueue::new);
            broker.leaveAlone(leftAlone);
            broker.put(resource);
            if (payers.putIfAbsent(broker, ref.namespace()) == null) {
                tools.budget().addOverhead(ref.namespace(), BYTES_PER_BROKER);
            }
            brokerOfResource.put(ref, broker);
            if (earlier.isEmpty()) {
                wake(ref, ref, "created", Urgency.CHANGE);
            } else if (wasEdited(earlier.get(), resource)) {
                wake(ref, ref, resource.deleting() ? "deleted" : "edited", Urgency.EDIT);
            } else if (resource.claims().lostAccess() && !earlier.get().claims().lostAccess()) {
                // It no longer decides, so the next claimant does.
                broker.departed(resource);
                submit(broker, ref, "lost access", Urgency.CHANGE);
            } else {
                metrics.filtered(kind.kind().name());
            }
        });
    }

    /** Something that the resource takes values from has changed. */
    public void inputChanged(Ref resource, Ref input) {
        wake(resource, input, "changed", Urgency.CHANGE);
    }

    /** It counts as an edit, which cuts a back-off short: it may well be the cure. */
    public void brokerChanged(Ref ref, Ref cause) {
        BrokerWorkQueue broker = brokers.get(ref);
        if (broker != null) {
            broker.changed();
            submit(broker, cause, "changed", Urgency.EDIT);
        }
    }

    public LoopThrottle breaks() {
        return breaks;
    }

    /** Has a pass look at the resources, of any reference to this broker, that claim or need one of the objects. */
    public void objectsChanged(BrokerWorkQueue broker, Map<ObjectKey, Ref> changed) {
        broker.wake(changed);
        for (BrokerWorkQueue alias : aliases.working(broker)) {
            if (alias.wake(changed)) {
                submit(alias, broker.ref(), "changed an object", Urgency.CHANGE);
            }
        }
    }

    public BrokerAliases aliases() {
        return aliases;
    }

    public DroppedClaims dropped() {
        return dropped;
    }

    private static boolean continues(Resource before, Resource after) {
        return before.object().meta().uid().equals(after.object().meta().uid())
                && before.broker().equals(after.broker());
    }

    private static boolean wasEdited(Resource before, Resource after) {
        boolean lostFinalizer = before.hasFinalizer() && !after.hasFinalizer() && !after.deleting();
        return before.generation() != after.generation()
                || before.deleting() != after.deleting()
                || !before.object().setAside().equals(after.object().setAside())
                || before.redirected() != after.redirected()
                || lostFinalizer;
    }

    private void remove(Resource resource) {
        BrokerWorkQueue broker = requireNonNull(brokerOfResource.remove(resource.ref()));
        broker.remove(resource.ref());
        if (broker.resources().isEmpty()) {
            tools.budget().addOverhead(requireNonNull(payers.remove(broker)), -BYTES_PER_BROKER);
        }
        tools.context().secrets().keepOnly(resource.ref(), Set.of());
        if (started) {
            broker.departed(resource);
            submit(broker, resource.ref(), "gone", Urgency.CHANGE);
        } else {
            dropIfEmpty(broker);
        }
    }

    private void wake(Ref resource, Ref cause, String how, Urgency urgency) {
        BrokerWorkQueue broker = brokerOfResource.get(resource);
        if (broker != null && started) {
            broker.mark(resource, urgency);
            submit(broker, cause, how, urgency);
        }
    }

    private void submit(BrokerWorkQueue broker, Ref cause, String how, Urgency urgency) {
        if (started) {
            pipeline.submit(broker.ref(), new Trigger(cause.kind().name(), cause.name(), how), urgency);
        }
    }

    private String turnOwner(Ref key) {
        BrokerWorkQueue broker = brokers.get(key);
        return broker == null ? key.namespace() : broker.turnOwner();
    }

    private Single<Outcome> run(Ref key, Triggers triggers) {
        BrokerWorkQueue broker = brokers.get(key);
        if (broker == null) {
            return Single.just(Outcome.DONE);
        }
        Map<ObjectKey, Ref> unclaimed = broker.takeDepartures();
        if (!unclaimed.isEmpty()) {
            objectsChanged(broker, unclaimed);
        }
        return dropIfEmpty(broker)
                ? Single.just(Outcome.DONE)
                : new TopologyReconciler(tools, this, broker).run(triggers);
    }

    private boolean dropIfEmpty(BrokerWorkQueue broker) {
        if (broker.resources().isEmpty()) {
            brokers.remove(broker.ref());
            broker.clearQueues.clear();
            tools.resolver().forget(broker.ref());
        }
        return broker.resources().isEmpty();
    }
}
