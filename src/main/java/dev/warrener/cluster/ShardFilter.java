package dev.warrener.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.function.Predicate.not;

import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.Selectors;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.cache.Change;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.client.ApiException;
import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.subjects.PublishSubject;
import io.reactivex.rxjava3.subjects.Subject;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the children, pods and claims of other shards' clusters out of the caches. A cluster that comes to this shard is
 * not planned until those have been listed again, since a pod or a claim that is missing would change its plan.
 */
final class ShardFilter {
    private static final Logger LOG = LoggerFactory.getLogger(ShardFilter.class);
    private static final long SECONDS_BETWEEN_TRIES = 2;
    private static final int RELOADS_AT_ONCE = 4;

    private final Informers informers;
    private final Scheduler loop;
    private final Cache clusters;
    private final Map<Kind, Cache> filtered;
    private final Function<Ref, Stream<KubeObject>> objectsOf;
    private final Set<Ref> leftOut = new HashSet<>();
    private final Subject<Ref> toReload = PublishSubject.create();

    /** How many reloads each cluster waits for. It may leave and come back while one is under way. */
    private final Map<Ref, Integer> reloading = new HashMap<>();

    private Consumer<Ref> onArrival = cluster -> {};

    /** @param objectsOf what the caches have of a cluster */
    ShardFilter(
            Informers informers,
            Scheduler loop,
            Map<Kind, Cache> caches,
            Function<KubeObject, Optional<Ref>> clusterOf,
            Function<Ref, Stream<KubeObject>> objectsOf) {
        this.informers = informers;
        this.loop = loop;
        this.objectsOf = objectsOf;
        clusters = requireNonNull(caches.get(Kind.RABBITMQ_CLUSTER));
        filtered = new HashMap<>(caches);
        // Other controllers read the clusters and Services. A budget may be a user's own, and events are few.
        filtered.keySet().removeAll(Set.of(Kind.RABBITMQ_CLUSTER, Kind.SERVICE, Kind.DISRUPTION_BUDGET, Kind.EVENT));
        if (!informers.shard().isEverything()) {
            filtered.values()
                    .forEach(cache -> cache.keepOnly(object ->
                            clusterOf.apply(object).filter(leftOut::contains).isEmpty()));
            clusters.onChange(this::clusterChanged);
            // A reload never fails, and the stream lasts as long as the process.
            toReload.toFlowable(BackpressureStrategy.BUFFER)
                    .flatMapCompletable(this::reload, false, RELOADS_AT_ONCE)
                    .subscribe();
        }
    }

    /** Whether the cluster is this shard's, and the caches have all of it. */
    boolean serves(KubeObject cluster) {
        return informers.shard().includes(cluster) && !reloading.containsKey(cluster.ref());
    }

    void onArrival(Consumer<Ref> listener) {
        onArrival = listener;
    }

    /** What a deleted cluster has left behind is reloaded too, since its successor may be this shard's. */
    private void clusterChanged(Change change) {
        Ref cluster = change.latest().ref();
        if (change.after().filter(not(informers.shard()::includes)).isPresent()) {
            if (leftOut.add(cluster)) {
                objectsOf.apply(cluster).map(KubeObject::ref).toList().forEach(this::drop);
            }
        } else if (leftOut.remove(cluster)) {
            reloading.merge(cluster, 1, Integer::sum);
            toReload.onNext(cluster);
        }
    }

    private void drop(Ref object) {
        Optional.ofNullable(filtered.get(object.kind())).ifPresent(cache -> cache.remove(object));
    }

    /** A failure gives up its place, so that one namespace cannot keep the clusters of others waiting. */
    private Completable reload(Ref cluster) {
        String labels = ChildMetadata.selectorText(Names.of(cluster));
        // A name that no label can hold has no objects, and the server would refuse the selector.
        Collection<Cache> caches = Selectors.isLabelSelector(labels) ? filtered.values() : List.of();
        return Flowable.fromIterable(caches)
                .concatMapCompletable(cache -> cache.reload(informers.api(), cluster.namespace(), labels)
                        .onErrorComplete(
                                error -> cache.kind().equals(Kind.NETWORK_POLICY) && ApiException.hasCode(error, 403)))
                .doOnComplete(() -> {
                    ended(cluster);
                    onArrival.accept(cluster);
                })
                .doOnError(error -> retry(cluster, error))
                .onErrorComplete();
    }

    private void retry(Ref cluster, Throwable error) {
        if (clusters.get(cluster).isEmpty() && ApiException.hasCode(error, 403)) {
            // The rights have gone with the namespace, and so have the objects.
            ended(cluster);
        } else {
            LOG.warn("{}: waits for its objects to be listed: {}", cluster, Failures.cause(error));
            loop.scheduleDirect(() -> toReload.onNext(cluster), SECONDS_BETWEEN_TRIES, SECONDS);
        }
    }

    private void ended(Ref cluster) {
        reloading.computeIfPresent(cluster, (unused, count) -> count == 1 ? null : count - 1);
    }
}
