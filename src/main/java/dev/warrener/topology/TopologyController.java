package dev.warrener.topology;

import dev.warrener.broker.ManagementClient;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.client.Selection;
import dev.warrener.runtime.Controller;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Events;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.access.VaultClient;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.reconcile.Dependencies;
import dev.warrener.topology.schedule.BrokerScheduler;
import dev.warrener.topology.stream.SuperStreamController;
import io.reactivex.rxjava3.core.Completable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Connects the watches of the topology kinds to the engine. */
final class TopologyController implements Controller {
    private final BrokerScheduler engine;
    private final SuperStreamController superStreams;

    TopologyController(ControllerContext context, ManagementClient client, TopologySettings settings) {
        Informers informers = context.informers();
        Events events = new Events(context.writer(), context.clock(), "warrener");
        VaultClient vault = new VaultClient(settings.access().vault(), client.transport());
        BrokerResolver resolver = new BrokerResolver(context, settings.access(), vault);
        Cache users = informers.cache(Selection.all(TopologyKinds.USER.kind()));
        Cache streams = informers.cache(Selection.all(TopologyKinds.SUPER_STREAM));
        engine = new BrokerScheduler(
                new Dependencies(context, events, client, resolver, vault, users, streams, settings.syncPeriod()));
        superStreams = new SuperStreamController(context, events, resolver);

        resolver.onChange(engine::brokerChanged);
        context.secrets().onChange(engine::inputChanged);
        for (TopologyKind<?> kind : TopologyKinds.ALL) {
            Cache cache = informers.cache(Selection.all(kind.kind()));
            cache.onChange(change -> engine.resourceChanged(kind, change));
            if (kind.table() == ObjectType.PERMISSIONS || kind.table() == ObjectType.TOPIC_PERMISSIONS) {
                followUsers(cache, users);
            }
        }
    }

    @Override
    public void start() {
        engine.start();
        superStreams.start();
    }

    @Override
    public void leaveAlone(Map<String, String> whyByNamespace) {
        engine.leaveAlone(whyByNamespace.keySet());
        superStreams.leaveAlone(whyByNamespace);
    }

    @Override
    public Completable stop() {
        return engine.stop().mergeWith(superStreams.stop());
    }

    private void followUsers(Cache permissions, Cache users) {
        Function<Ref, List<KubeObject>> byUser =
                permissions.index(permission -> Optional.of(Json.text(permission.tree(), "/spec/userReference/name"))
                        .filter(name -> !name.isEmpty())
                        .map(name -> users.kind().ref(permission.ref().namespace(), name)));
        Function<KubeObject, String> username = user -> Json.text(user.tree(), "/status/username");
        users.onChange(change -> {
            if (!change.before().map(username).equals(change.after().map(username))) {
                Ref user = change.latest().ref();
                byUser.apply(user).forEach(permission -> engine.inputChanged(permission.ref(), user));
            }
        });
    }
}
