package dev.warrener.topology.access;

import dev.warrener.api.Condition;
import dev.warrener.broker.Endpoint;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.cache.Selection;
import dev.warrener.kube.cache.Shard;
import dev.warrener.kube.client.ApiException;
import dev.warrener.runtime.Conditions;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Tenants;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Resolves a reference to a broker and its login, from the caches. It follows the Secrets that it reads for a broker. */
public final class BrokerResolver {

    // The cluster controller follows Secrets too, under the cluster's own name.
    private static final Kind CLUSTER_FOLLOWER = new Kind("", "ClusterBroker", "");
    private static final Kind SECRET_FOLLOWER = new Kind("", "SecretBroker", "");

    private final ControllerContext context;
    private final Shard shard;
    private final Cache clusters;
    private final Cache services;
    private final AccessSettings settings;
    private final VaultClient vault;

    public BrokerResolver(ControllerContext context, AccessSettings settings, VaultClient vault) {
        this.context = context;
        this.settings = settings;
        this.vault = vault;
        shard = context.informers().shard();
        clusters = context.informers().cache(Selection.all(Kind.RABBITMQ_CLUSTER));
        services = context.informers().cache(Selection.labelled(Kind.SERVICE, "app.kubernetes.io/part-of=rabbitmq"));
    }

    /** The listener gets a broker whose address, login or availability may have changed, and the cause. */
    public void onChange(BiConsumer<Ref, Ref> listener) {
        Function<KubeObject, List<Object>> relevantFields =
                cluster -> List.of(ClusterAccess.relevantFields(cluster), cluster.setAside(), shard.includes(cluster));
        clusters.onChange(change -> {
            if (!change.before().map(relevantFields).equals(change.after().map(relevantFields))) {
                listener.accept(change.latest().ref(), change.latest().ref());
            }
        });
        services.onChange(change -> {
            Ref service = change.latest().ref();
            Function<KubeObject, JsonNode> spec = object -> object.tree().path("spec");
            if (!change.before().map(spec).equals(change.after().map(spec))) {
                boolean isInternal = service.name().endsWith(ClusterAccess.INTERNAL);
                Optional<String> owner = change.latest().meta().controller().map(Meta.Owner::name);
                String cluster = owner.filter(unused -> isInternal).orElse(service.name());
                listener.accept(Kind.RABBITMQ_CLUSTER.ref(service.namespace(), cluster), service);
            }
        });
        context.secrets().onChange((follower, secret) -> {
            if (follower.kind().equals(CLUSTER_FOLLOWER)) {
                listener.accept(Kind.RABBITMQ_CLUSTER.ref(follower.namespace(), follower.name()), secret);
            } else if (follower.kind().equals(SECRET_FOLLOWER)) {
                listener.accept(secret, secret);
            }
        });
    }

    public void forget(Ref broker) {
        context.secrets().keepOnly(follower(broker), Set.of());
    }

    /**
     * Looks a reference up, and starts to follow it if it is a Secret.
     *
     * @param fresh whether to read past the caches, as a deletion must
     */
    public Single<Target> resolve(Ref broker, boolean fresh) {
        if (!broker.isValid()) {
            return Single.just(absent(Problem.stateOf(Problem.invalidName(broker)), true));
        }
        if (!context.informers().watches(broker.namespace())) {
            String message = broker + " is outside the namespaces that the operator watches";
            return Single.just(absent(ReadyState.refused("NamespaceNotWatched", message), true));
        }
        if (broker.kind().equals(Kind.SECRET)) {
            ReadyState missing = ReadyState.waiting("SecretMissing", "the connection " + broker + " does not exist");
            return context.secrets()
                    .follow(follower(broker), broker)
                    .flatMap(cached -> fresh ? context.api().read(broker) : Single.just(cached))
                    .map(found -> found.<Target>map(Target.Present::new).orElse(absent(missing, true)))
                    .onErrorResumeNext(error -> error instanceof ApiException failure && failure.isUnreadable()
                            ? Single.just(absent(ReadyState.refused("TooLarge", Failures.cause(error)), true))
                            : Single.error(error));
        }
        if (!broker.kind().equals(Kind.RABBITMQ_CLUSTER)) {
            return Single.just(absent(ReadyState.refused("InvalidSpec", Resource.BAD_REFERENCE), true));
        }
        if (!fresh) {
            return Single.just(cluster(broker, clusters.get(broker), false));
        }
        Single<Optional<KubeObject>> read = context.api().readOrSetAside(broker);
        return read.zipWith(isBeingDeleted(broker.namespace()), (found, deleted) -> cluster(broker, found, deleted));
    }

    /**
     * A resource belongs to the shard of its broker, so that one process decides everything in that broker. An absent broker
     * has no labels and belongs to every shard, or its resources could never be deleted.
     */
    public boolean isInOurShard(Target target) {
        return !(target instanceof Target.Present present) || shard.includes(present.object());
    }

    public Single<Boolean> isInOurShard(Ref broker) {
        return shard.isEverything() ? Single.just(true) : resolve(broker, false).map(this::isInOurShard);
    }

    /** Fails with a {@link Problem} that says what is lacking. */
    public Single<Endpoint> endpoint(KubeObject target) {
        return Single.defer(() -> {
            if (target.ref().kind().equals(Kind.SECRET)) {
                return Single.just(ConnectionSecret.of(target).endpoint());
            }
            Problem.requireWhole(target);
            ClusterAccess cluster = ClusterAccess.of(target);
            return secretsOf(cluster).flatMap(secrets -> endpoint(cluster, secrets));
        });
    }

    /** Where applications reach the broker. Fails with a {@link Problem} that says what is lacking. */
    public Single<ClientAddress.Choice> clientAddress(KubeObject target) {
        return Single.defer(() -> {
            if (target.ref().kind().equals(Kind.SECRET)) {
                return Single.just(
                        new ClientAddress.Choice(ConnectionSecret.of(target).clientAddress(), Optional.empty()));
            }
            ClusterAccess cluster = ClusterAccess.of(clusters.get(target.ref()).orElse(target));
            Optional<KubeObject> service = cluster.amqpService(services::get);
            return secretsOf(cluster).map(secrets -> cluster.clientAddress(service, secrets, settings));
        });
    }

    private Single<Map<String, SecretData>> secretsOf(ClusterAccess cluster) {
        Ref follower = follower(cluster.object().ref());
        Set<Ref> needed = cluster.secrets();
        context.secrets().keepOnly(follower, needed);
        return Flowable.fromIterable(needed)
                .flatMapSingle(secret -> context.secrets().follow(follower, secret))
                .mapOptional(found -> found)
                .toMap(KubeObject::name, SecretData::of);
    }

    /** A hash that is equal for all references that are known to lead to one broker; "" if this one leads nowhere. */
    public String brokerId(Ref broker, Target target) {
        if (broker.kind().equals(Kind.RABBITMQ_CLUSTER)) {
            return brokerIdOf(broker);
        }
        try {
            return target instanceof Target.Present present
                    ? hash(ConnectionSecret.of(present.object()).uri().brokerId(settings.clusterDomains()))
                    : "";
        } catch (Problem unusable) {
            // The same problem is reported when the endpoint is needed.
            return "";
        }
    }

    public static String brokerIdOf(Ref cluster) {
        return hash(cluster.name() + "." + cluster.namespace());
    }

    /** Whether the cluster exists and lets the namespace in, as far as the cache knows. */
    public boolean allows(Ref cluster, String namespace) {
        Optional<Target> target = clusters.get(cluster).map(Target.Present::new);
        return target.isPresent() && target.get().denialFor(namespace).isEmpty();
    }

    /** The tenants of a cluster, as far as the cache knows. */
    public Tenants tenantsOf(Ref broker) {
        return clusters.get(broker).map(Tenants::of).orElse(Tenants.NONE);
    }

    private static String hash(String brokerId) {
        return Json.digest(Json.array().add(brokerId));
    }

    /** Whether the cluster itself says that no node is ready. */
    public static boolean isKnownToBeDown(KubeObject target) {
        return target.ref().kind().equals(Kind.RABBITMQ_CLUSTER)
                && Conditions.has(target.status(), ClusterAccess.AVAILABLE, Condition.Status.False);
    }

    private Single<Endpoint> endpoint(ClusterAccess cluster, Map<String, SecretData> secrets) {
        Ref ref = cluster.object().ref();
        Optional<KubeObject> service = cluster.managementService(services::get);
        service.ifPresent(Problem::requireWhole);
        return cluster.vaultPath()
                .map(path -> vault.credentials(ref.namespace(), path))
                .orElseGet(() -> Single.just(cluster.credentials(secrets)))
                .map(login -> cluster.endpoint(service, secrets, login, settings));
    }

    /** An operator that is confined to some namespaces may not read them. It then relies on the cluster's own deletion. */
    private Single<Boolean> isBeingDeleted(String namespace) {
        return context.api()
                .readOrSetAside(Kind.NAMESPACE.ref("", namespace))
                .map(found -> found.map(object -> object.meta().deleting()).orElse(true))
                .onErrorResumeNext(
                        error -> ApiException.hasCode(error, 403) ? Single.just(false) : Single.error(error));
    }

    private static Target cluster(Ref ref, Optional<KubeObject> found, boolean namespaceDeleted) {
        if (found.isEmpty()) {
            return absent(ReadyState.waiting("ClusterMissing", "waiting for " + ref + ", which does not exist"), false);
        }
        return namespaceDeleted || found.get().meta().deleting()
                ? absent(ReadyState.waiting("ClusterMissing", ref + " is being deleted"), false)
                : new Target.Present(found.get());
    }

    private static Target absent(ReadyState state, boolean brokerMayExist) {
        return new Target.Absent(new Target.Denial(state, brokerMayExist));
    }

    private static Ref follower(Ref broker) {
        return (broker.kind().equals(Kind.SECRET) ? SECRET_FOLLOWER : CLUSTER_FOLLOWER)
                .ref(broker.namespace(), broker.name());
    }
}
