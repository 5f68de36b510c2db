package dev.warrener.kube.cache;

import dev.warrener.kube.Kind;
import dev.warrener.kube.client.ApiClient;
import io.micrometer.core.instrument.Gauge;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.disposables.CompositeDisposable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** All the informers of the process. They start, sync and stop together, and a trouble that they share is logged once. */
public final class Informers {
    /** Long enough for a watch to be renewed only after the server's bookmark, which comes every minute. */
    public static final Duration SILENCE_LIMIT = Duration.ofSeconds(90);

    private final ApiClient api;

    private final List<String> namespaces;
    private final Shard shard;
    private final Informer.Shared shared;
    private final List<Informer> informers = new ArrayList<>();
    private final List<Informer> optional = new ArrayList<>();
    private final Map<Selection, Cache> caches = new HashMap<>();
    private final WatchHealth health;
    private final CompositeDisposable running = new CompositeDisposable();
    private final CompositeDisposable runningOptional = new CompositeDisposable();

    /** Looks in the given namespaces, or everywhere if there are none. */
    public Informers(ApiClient api, Scheduler loop, List<String> namespaces, Shard shard, Duration silenceLimit) {
        this.shard = shard;
        this.api = api;

        health = new WatchHealth(loop);
        this.namespaces = namespaces.isEmpty() ? List.of("") : namespaces;
        shared = new Informer.Shared(api, loop, health, silenceLimit);
    }

    /**
     * Controllers that ask for the same selection share one cache.
     *
     * @param trim removes from each object, in place, what nobody reads
     */
    public Cache cache(Selection selection, Consumer<ObjectNode> trim) {
        if (caches.containsKey(selection)) {
            return caches.get(selection);
        }
        Cache cache = new Cache(selection, trim, api.budget());
        namespaces.forEach(namespace -> add(selection, namespace, cache.feed(namespace)));
        caches.put(selection, cache);
        Kind kind = selection.kind();
        Supplier<Number> setAside =
                () -> cachesOf(kind).mapToInt(Cache::setAsideCount).sum();
        gauge("warrener.objects.set.aside", kind, setAside);
        return cache;
    }

    public Cache cache(Selection selection) {
        return cache(selection, object -> {});
    }

    /** A cache that stays empty, and holds nothing up, while the operator lacks the right to fill it. */
    public Cache cacheOncePermitted(Selection selection) {
        Cache cache = new Cache(selection, object -> {}, api.budget());
        namespaces.forEach(
                namespace -> optional.add(new Informer(shared, selection, namespace, cache.feed(namespace))));
        caches.put(selection, cache);
        return cache;
    }

    /** Follows single objects of a kind that has too many to cache, and no label to select them by. */
    public References references(Kind kind) {
        References references = new References(kind, api);
        namespaces.forEach(namespace -> add(Selection.changesOf(kind), namespace, references.sink()));
        return references;
    }

    /** Informers for the same namespaces that start, fail and stop apart from these, for a feature that may be absent. */
    public Informers separate() {
        return new Informers(api, shared.loop(), namespaces, shard, shared.silenceLimit());
    }

    /** Starts the informers that do not run yet, and completes when every cache has been filled. */
    public Completable start() {
        informers.stream().skip(running.size()).forEach(informer -> running.add(informer.start()));
        optional.stream()
                .skip(runningOptional.size())
                .forEach(informer -> runningOptional.add(informer.startOncePermitted()));
        return Completable.merge(Stream.concat(informers.stream(), optional.stream())
                .map(Informer::synced)
                .toList());
    }

    public boolean watches(String namespace) {
        return namespaces.contains("") || namespaces.contains(namespace);
    }

    /** Which of the brokers in the caches are this process's to act on. */
    public Shard shard() {
        return shard;
    }

    public void stop() {
        running.dispose();
        runningOptional.dispose();
    }

    /** What currently keeps a cache from being up to date. */
    public Optional<String> trouble() {
        return health.summary();
    }

    /** The trouble, once a watch has made no progress for longer than the renewal of a healthy one can take. */
    public Optional<String> lastingTrouble() {
        boolean lasts = health.longestStall(kind -> true)
                        .compareTo(shared.silenceLimit().dividedBy(3))
                > 0;
        return trouble().filter(cause -> lasts);
    }

    /** The namespaces of which a cache lacks objects for want of memory, so that not finding one proves nothing. */
    public Stream<String> incompleteNamespaces() {
        return caches.values().stream().flatMap(cache -> cache.evictions().incomplete());
    }

    public Stream<Cache> cachesOf(Kind kind) {
        return caches.values().stream().filter(cache -> cache.kind().equals(kind));
    }

    public ApiClient api() {
        return api;
    }

    private void add(Selection selection, String namespace, Sink sink) {
        Informer informer = new Informer(shared, selection, namespace, sink);
        informers.add(informer);
        health.expect(informer);
        Kind kind = selection.kind();
        Supplier<Number> stalled = () -> health.longestStall(kind::equals).toSeconds();
        gauge("warrener.watch.stalled.seconds", kind, stalled);
    }

    private void gauge(String name, Kind kind, Supplier<Number> value) {
        if (api.metrics().find(name).tag("kind", kind.name()).gauge() == null) {
            Gauge.builder(name, value).tag("kind", kind.name()).register(api.metrics());
        }
    }
}
