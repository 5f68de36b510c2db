package dev.warrener.topology;

import dev.warrener.broker.ManagementClient;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.cache.Change;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.client.Selection;
import dev.warrener.pipeline.Outcome;
import dev.warrener.pipeline.Triggers;
import dev.warrener.runtime.Controller;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Events;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.access.VaultClient;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.reconcile.Dependencies;
import dev.warrener.topology.schedule.BrokerScheduler;
import dev.warrener.topology.schedule.BrokerWorkQueue;
import dev.warrener.topology.stream.SuperStreamController;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Connects the watches of the topology kinds to the scheduler, and the scheduler to {@link TopologyReconciler}. */
final class TopologyController implements Controller {
    private final Informers informers;
    private final Dependencies dependencies;
    private final BrokerScheduler scheduler;
    private final SuperStreamController superStreams;
    private final List<Function<Ref, List<KubeObject>>> indexesByUser = new ArrayList<>();

    TopologyController(ControllerContext context, ManagementClient client, TopologySettings settings) {
        informers = context.informers();
        Events events = new Events(context.writer(), context.clock(), "warrener");
        VaultClient vault = new VaultClient(settings.access().vault(), client.transport());
        BrokerResolver resolver = new BrokerResolver(context, settings.access(), vault);
        scheduler = new BrokerScheduler(context, resolver, this::reconcile);
        scheduler.setKindsOff(Set.copyOf(TopologyKinds.CRDS));
        dependencies = new Dependencies(context, events, client, resolver, vault, scheduler, settings.syncPeriod());
        superStreams = new SuperStreamController(context, events, resolver);
        resolver.onChange(scheduler::brokerChanged);
        context.secrets().onChange(scheduler::inputChanged);
        // Repairs are rare, and a rate would miss the first one if the series did not start at zero.
        TopologyKinds.ALL.forEach(kind ->
                dependencies.counter("drift.repairs", "kind", kind.kind().name()));
    }

    /** Watches kinds that were off, and serves them once their caches are filled. */
    Completable turnOn(List<Kind> kinds) {
        for (Kind kind : kinds) {
            Cache cache = informers.cache(Selection.all(kind));
            TopologyKinds.of(kind).ifPresent(found -> watch(found, cache));
            superStreams.watch(cache);
        }
        return informers.start().doOnComplete(() -> {
            Set<Kind> off = new HashSet<>(scheduler.kindsOff());
            kinds.forEach(off::remove);
            scheduler.setKindsOff(off);
            superStreams.setKindsOff(off);
        });
    }

    @Override
    public void start() {
        scheduler.start();
        superStreams.start();
    }

    @Override
    public void leaveAlone(Map<String, String> whyByNamespace) {
        scheduler.leaveAlone(whyByNamespace.keySet());
        superStreams.leaveAlone(whyByNamespace.keySet());
    }

    @Override
    public Completable stop() {
        return scheduler.stop().mergeWith(superStreams.stop());
    }

    private Single<Outcome> reconcile(BrokerWorkQueue queue, Triggers triggers) {
        return TopologyReconciler.reconcile(dependencies, queue, triggers);
    }

    private void watch(TopologyKind<?> kind, Cache cache) {
        cache.onChange(change -> scheduler.resourceChanged(kind, change));
        if (kind.has(TopologyKind.Trait.REFERS_TO_USER)) {
            indexesByUser.add(cache.index(TopologyKinds::userOf));
        }
        if (kind.equals(TopologyKinds.USER)) {
            cache.onChange(this::userChanged);
        }
    }

    /** A permission with a {@code userReference} follows the name in that User's status. */
    private void userChanged(Change change) {
        Function<KubeObject, String> username = user -> Json.text(user.status(), "/username");
        if (!change.before().map(username).equals(change.after().map(username))) {
            Ref user = change.latest().ref();
            for (Function<Ref, List<KubeObject>> index : indexesByUser) {
                index.apply(user).forEach(permission -> scheduler.inputChanged(permission.ref(), user));
            }
        }
    }
}
