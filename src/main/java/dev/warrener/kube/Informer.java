package dev.warrener.kube;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.subjects.CompletableSubject;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lists one selection in one namespace, then watches it, for ever.
 *
 * <p>fabric8's informer is not used: it cannot watch metadata alone, does not notice a watch that has gone silent, and
 * does not tell a cache how far it has read, which reading our own writes depends on.
 */
final class Informer {
    /** Receives everything in order, on the event loop. */
    interface Sink {
        void changed(ObjectNode object);

        void deleted(ObjectNode object);

        /** A list has ended. Whatever is older than its version and not among its names is gone. */
        void listed(Set<Ref> present, long version);
    }

    private static final Logger LOG = LoggerFactory.getLogger(Informer.class);
    private static final int PAGE_SIZE = 100;
    private static final long LONGEST_PAUSE_MILLIS = 15_000;
    private static final String AS_METADATA = Request.JSON + ";g=meta.k8s.io;v=v1;as=PartialObjectMetadata";

    private final Informers shared;
    private final Selection selection;
    private final String namespace;
    private final Sink sink;
    private final CompletableSubject synced = CompletableSubject.create();
    private long version;
    private boolean mustList = true;
    private int failures;

    Informer(Informers shared, Selection selection, String namespace, Sink sink) {
        this.shared = shared;
        this.selection = selection;
        this.namespace = namespace;
        this.sink = sink;
    }

    Disposable start() {
        return Completable.defer(() -> mustList ? list("", new HashSet<>()) : watch())
                .onErrorResumeNext(this::pauseAfter)
                .repeat()
                .subscribe();
    }

    Completable synced() {
        return synced;
    }

    /** The sink has heard of every change up to this version. */
    long version() {
        return version;
    }

    private Completable list(String continueToken, Set<Ref> present) {
        Request request = selection.request(namespace).with("continue", continueToken);
        Request page = selection.changesOnly()
                ? request.with("limit", "1").accepting(AS_METADATA + "List")
                : request.with("limit", Integer.toString(PAGE_SIZE));
        return shared.api().send(page).flatMapCompletable(list -> {
            if (!selection.changesOnly()) {
                for (ObjectNode item : Json.objects(list.path("items"))) {
                    present.add(refOf(selection.kind(), item));
                    sink.changed(item);
                }
                String next = Json.text(list, "/metadata/continue");
                if (!next.isEmpty()) {
                    return list(next, present);
                }
            }
            version = Meta.versionOf(list.path("metadata"));
            mustList = false;
            sink.listed(present, version);
            shared.troubles().heardFrom(this);
            synced.onComplete();
            return Completable.complete();
        });
    }

    /**
     * The server is asked to end the watch well within the silence limit. So a longer silence is a dead connection,
     * whether or not this kind gets bookmarks, and the watch is opened again from where it stopped.
     */
    private Completable watch() {
        long limit = shared.silenceLimit().toMillis();
        long lifetime = ThreadLocalRandom.current().nextLong(limit * 7 / 10, limit * 9 / 10);
        Request request = selection
                .request(namespace)
                .with("watch", "true")
                .with("allowWatchBookmarks", "true")
                .with("resourceVersion", Long.toString(version))
                .with("timeoutSeconds", Long.toString(Math.max(1, lifetime / 1000)))
                .accepting(selection.changesOnly() ? AS_METADATA : Request.JSON);
        Completable watch = shared.api().stream(request)
                .timeout(limit, MILLISECONDS, shared.loop())
                .doOnNext(this::accept)
                .ignoreElements()
                .doOnComplete(() -> failures = 0);
        // A proxy that closes every watch at once must not make this spin.
        return watch.mergeWith(Completable.timer(1, TimeUnit.SECONDS, shared.loop()));
    }

    private void accept(JsonNode event) {
        if (!(event.path("object") instanceof ObjectNode object)) {
            shared.troubles().recovered(this);
            return;
        }
        switch (Json.text(event, "/type")) {
            case "ADDED", "MODIFIED" -> sink.changed(object);
            case "DELETED" -> sink.deleted(object);
            default -> {}
        }
        version = Meta.versionOf(object.path("metadata"));
        failures = 0;
    }

    private Completable pauseAfter(Throwable error) {
        long pause = Math.min(LONGEST_PAUSE_MILLIS, 250L << Math.min(failures++, 10));
        if (error instanceof ApiException failure) {
            pause = Math.max(pause, failure.retryAfter().toMillis());
            mustList |= failure.code() != 0 && failure.code() != 429;
            if (failure.code() != 410) {
                report(describe(failure));
            }
        } else if (error instanceof TimeoutException) {
            report("the watch of " + Troubles.KINDS + " has gone silent");
        } else {
            LOG.error("Cannot take in a change of {}", selection.kind().plural(), error);
            shared.troubles().heardFrom(this);
            mustList = true;
        }
        long jitter = ThreadLocalRandom.current().nextLong(pause / 4 + 1);
        return Completable.timer(pause + jitter, MILLISECONDS, shared.loop());
    }

    private void report(String cause) {
        shared.troubles().failed(this, selection.kind(), cause);
    }

    private String describe(ApiException failure) {
        String where = namespace.isEmpty() ? "all namespaces" : "namespace " + namespace;
        return switch (failure.code()) {
            case 401 -> "the API server does not accept the operator's credentials";
            case 403 ->
                "missing rights to list and watch %s in %s: grant the ClusterRole of k8s/rbac"
                        .formatted(Troubles.KINDS, where);
            case 429 -> "the API server is not ready, or too busy, to serve " + Troubles.KINDS;
            case 404 -> "no CRD is installed for " + Troubles.KINDS + ": apply k8s/crds";
            default -> failure.getMessage();
        };
    }

    static Ref refOf(Kind kind, JsonNode object) {
        return kind.ref(Json.text(object, "/metadata/namespace"), Json.text(object, "/metadata/name"));
    }
}
