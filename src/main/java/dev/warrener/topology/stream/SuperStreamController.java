package dev.warrener.topology.stream;

import static dev.warrener.topology.kinds.TopologyKinds.SUPER_STREAM;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.cache.Change;
import dev.warrener.pipeline.Outcome;
import dev.warrener.pipeline.Pacing;
import dev.warrener.pipeline.Pipeline;
import dev.warrener.pipeline.Trigger;
import dev.warrener.pipeline.Triggers;
import dev.warrener.pipeline.Urgency;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Events;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.ResourceWriter;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Has a SuperStream reconciled when it or one of its parts changes. It is off without its parts' kinds. */
public final class SuperStreamController {
    private static final int AT_ONCE = 4;

    private final ControllerContext context;
    private final BrokerResolver resolver;
    private final SuperStreamReconciler reconciler;
    private final Map<Kind, Cache> caches = new HashMap<>();
    private final List<Function<Ref, List<KubeObject>>> partsByStream = new ArrayList<>();
    private final Pipeline<Ref> pipeline;
    private Set<String> leftAlone = Set.of();
    private boolean hasAllKinds;
    private boolean started;

    public SuperStreamController(ControllerContext context, Events events, BrokerResolver resolver) {
        this.context = context;
        this.resolver = resolver;
        reconciler = new SuperStreamReconciler(context, new ResourceWriter(context, events), caches, partsByStream);
        pipeline = context.pipeline("superstream", Pacing.standard(Duration.ofMinutes(2), AT_ONCE), this::reconcile);
    }

    /** Call this with the cache of each topology kind, before the cache is filled. */
    public void watch(Cache cache) {
        caches.put(cache.kind(), cache);
        if (SuperStreamReconciler.PARTS.contains(cache.kind())) {
            cache.onChange(change -> partChanged(change.latest().ref()));
            partsByStream.add(cache.index(part -> Layout.streamOf(part.ref())));
        } else if (cache.kind().equals(SUPER_STREAM)) {
            cache.onChange(this::streamChanged);
            if (!context.informers().shard().isEverything()) {
                Function<Ref, List<KubeObject>> streamsOf = cache.index(SuperStreamController::brokerOf);
                resolver.onChange((broker, cause) ->
                        streamsOf.apply(broker).forEach(stream -> submit(stream.ref(), cause, Urgency.CHANGE)));
            }
        }
    }

    public void start() {
        started = true;
        sweep(namespace -> true);
    }

    public void setKindsOff(Set<Kind> kinds) {
        if (!hasAllKinds && !kinds.contains(SUPER_STREAM) && Collections.disjoint(kinds, SuperStreamReconciler.PARTS)) {
            hasAllKinds = true;
            sweep(namespace -> true);
        }
    }

    /** Replaces the namespaces whose resources belong to another operator. */
    public void leaveAlone(Set<String> namespaces) {
        Set<String> before = leftAlone;
        leftAlone = namespaces;
        sweep(namespace -> before.contains(namespace) && !namespaces.contains(namespace));
    }

    public Completable stop() {
        return pipeline.stop();
    }

    private void sweep(Predicate<String> inNamespace) {
        Stream.ofNullable(caches.get(SUPER_STREAM))
                .flatMap(cache -> cache.all().stream())
                .filter(stream -> inNamespace.test(stream.ref().namespace()))
                .forEach(stream -> submit(stream.ref(), stream.ref(), Urgency.SWEEP));
    }

    private void streamChanged(Change change) {
        Function<KubeObject, List<?>> relevant =
                stream -> List.of(stream.meta().uid(), stream.meta().generation(), stream.setAside());
        if (!change.before().map(relevant).equals(change.after().map(relevant))) {
            submit(change.latest().ref(), change.latest().ref(), Urgency.EDIT);
        }
    }

    /** The stream is found by the part's name and not by its owner, so it also learns when a name that it needs is freed. */
    private void partChanged(Ref part) {
        Layout.streamOf(part).flatMap(reconciler::find).ifPresent(stream -> submit(stream.ref(), part, Urgency.CHANGE));
    }

    private void submit(Ref stream, Ref cause, Urgency urgency) {
        if (started && hasAllKinds) {
            pipeline.submit(stream, new Trigger(cause.kind().name(), cause.name(), "changed"), urgency);
        }
    }

    private Single<Outcome> reconcile(Ref ref, Triggers unused) {
        Ref broker =
                reconciler.find(ref).flatMap(SuperStreamController::brokerOf).orElse(ref);
        return resolver.isInOurShard(broker)
                .filter(ours -> ours && !leftAlone.contains(ref.namespace()))
                .mapOptional(ours -> reconciler.find(ref))
                .flatMapSingle(reconciler::reconcile)
                .defaultIfEmpty(Outcome.DONE);
    }

    private static Optional<Ref> brokerOf(KubeObject stream) {
        return Resource.brokerIn(
                SuperStreamReconciler.specOf(stream), stream.ref().namespace());
    }
}
