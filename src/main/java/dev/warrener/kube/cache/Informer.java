package dev.warrener.kube.cache;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.warrener.kube.Failures;
import dev.warrener.kube.Meta;
import dev.warrener.kube.cache.Sink.Listing;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.ApiException;
import dev.warrener.kube.client.Request;
import dev.warrener.kube.client.WatchEvent;
import dev.warrener.pipeline.Backoff;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.subjects.CompletableSubject;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists one selection in one namespace, then watches it, for ever.
 *
 * <p>fabric8's informer is not used: it cannot watch metadata alone, does not notice a watch that has gone silent, and
 * does not tell a cache how far it has read, which reading our own writes depends on.
 */
final class Informer {
    /** What all informers of a process have in common. */
    record Shared(ApiClient api, Scheduler loop, WatchHealth health, Duration silenceLimit) {}

    private enum Step {
        LIST,
        /** Follows a broken watch. After a restore of etcd, a watch from a version that is too new would hang. */
        COMPARE_VERSIONS,
        WATCH
    }

    private static final Logger LOG = LoggerFactory.getLogger(Informer.class);
    private static final int PAGE_SIZE = 100;
    private static final int SMALLEST_PAGE = 5;
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(15));
    private static final long SHORTEST_WATCH_SECONDS = 2;
    private static final long SECONDS_BETWEEN_REFILLS = 5;
    private static final long SECONDS_BETWEEN_ASKING = 60;

    private static final long SECONDS_AFTER_A_FAILURE = 2;
    private static final String AS_METADATA = Request.JSON + ";g=meta.k8s.io;v=v1;as=PartialObjectMetadata";

    private final Shared shared;
    private final Selection selection;
    private final String namespace;
    private final Sink sink;
    private final CompletableSubject synced = CompletableSubject.create();
    private long version;
    private Step next = Step.LIST;
    private int pageSize = PAGE_SIZE;
    private int failures;
    private boolean open;

    /** After a silence, a watch that merely opens proves nothing: a proxy may hold back all but the headers. */
    private boolean wasSilent;

    Informer(Shared shared, Selection selection, String namespace, Sink sink) {
        this.shared = shared;
        this.selection = selection;
        this.namespace = namespace;
        this.sink = sink;
    }

    /** The stream never fails, since {@link #pauseAfter} reports each error and goes on. */
    Disposable start() {
        return run().subscribe();
    }

    /** Counts as synced while its list is forbidden. The other informers report any other failure. */
    Disposable startOncePermitted() {
        return Completable.defer(() -> currentVersion().ignoreElement())
                .retryWhen(errors -> errors.flatMap(error -> {
                    boolean isForbidden = ApiException.hasCode(error, 403);
                    if (isForbidden) {
                        synced.onComplete();
                    }
                    return Flowable.timer(
                            isForbidden ? SECONDS_BETWEEN_ASKING : SECONDS_AFTER_A_FAILURE, SECONDS, shared.loop());
                }))
                .andThen(run())
                .subscribe();
    }

    private Completable run() {
        Completable step = Completable.defer(() -> switch (next) {
            case LIST -> list();
            case COMPARE_VERSIONS -> compareVersions();
            case WATCH -> watch();
        });
        return step.onErrorResumeNext(this::pauseAfter).repeat();
    }

    Completable synced() {
        return synced;
    }

    private Completable list() {
        Listing listing = sink.list();
        return (selection.changesOnly() ? currentVersion() : pages(listing))
                .doOnSuccess(listed -> {
                    version = listed;
                    next = Step.WATCH;
                    listing.end(listed);
                    shared.health().heardFrom(this);
                    synced.onComplete();
                })
                .ignoreElement();
    }

    /** Gives the version of the list. */
    private Single<Long> pages(Listing listing) {
        Request request = selection.request(listing.namespace()).with("limit", Integer.toString(pageSize));
        return shared.api().pages(request, selection.kind(), listing::item).doOnError(this::shrinkPagesAfter);
    }

    /** A page of the largest objects can be more than the server will send in the time that it allows itself. */
    private void shrinkPagesAfter(Throwable error) {
        if (error instanceof ApiException failure && (failure.code() == 0 || failure.code() >= 500)) {
            pageSize = Math.max(SMALLEST_PAGE, pageSize / 2);
        }
    }

    private Single<Long> currentVersion() {
        Request request = selection.request(namespace).with("limit", "1").accepting(AS_METADATA + "List");
        return shared.api()
                .page(request, selection.kind(), item -> {})
                .map(rest -> Meta.versionOf(rest.path("metadata")));
    }

    private Completable compareVersions() {
        return currentVersion()
                .doOnSuccess(current -> next = current < version ? Step.LIST : Step.WATCH)
                .ignoreElement();
    }

    /**
     * The server is asked to end the watch well within the silence limit. So a longer silence is a dead connection,
     * whether or not this kind gets bookmarks, and the watch is opened again from where it stopped.
     */
    private Completable watch() {
        long limit = shared.silenceLimit().toMillis();
        long usual = ThreadLocalRandom.current().nextLong(limit * 7 / 10, limit * 9 / 10) / 1000;
        long lifetime = wasSilent ? SHORTEST_WATCH_SECONDS : Math.max(SHORTEST_WATCH_SECONDS, usual);
        long expectedEnd = shared.loop().now(SECONDS) + lifetime;
        Request request = selection
                .request(namespace)
                .with("watch", "true")
                .with("allowWatchBookmarks", "true")
                .with("resourceVersion", Long.toString(version))
                .with("timeoutSeconds", Long.toString(lifetime))
                .accepting(selection.changesOnly() ? AS_METADATA : Request.JSON);
        next = Step.COMPARE_VERSIONS;
        return shared.api()
                .watch(request, selection.kind())
                .timeout(limit, MILLISECONDS, shared.loop())
                .doOnComplete(() -> open = false)
                .flatMapCompletable(this::accept)
                .doOnComplete(() -> {
                    if (shared.loop().now(SECONDS) >= expectedEnd - 1) {
                        next = Step.WATCH;
                        markHealthy();
                    }
                })
                .ambWith(refills());
    }

    private Completable accept(WatchEvent event) {
        switch (event.type()) {
            case OPENED -> {
                open = true;
                return Completable.timer(1, SECONDS, shared.loop()).doOnComplete(this::requireStillOpen);
            }
            case CHANGED -> sink.changed(event.object());
            case DELETED -> sink.deleted(event.object());
            case BOOKMARK -> {}
        }
        version = event.object().version();
        markHealthy();
        return Completable.complete();
    }

    /** A watch that ends as soon as it is open makes no progress, and must not be opened again without a pause. */
    private void requireStillOpen() {
        if (!open) {
            throw ApiException.noAnswer(
                    "the API server, or a proxy, ends the watch of " + WatchHealth.KINDS + " at once");
        }
        if (!wasSilent) {
            markHealthy();
        }
    }

    private void markHealthy() {
        wasSilent = false;
        failures = 0;
        pageSize = PAGE_SIZE;
        shared.health().recovered(this);
    }

    /** Never ends. A refill that fails is tried again, and does not disturb the watch. */
    private Completable refills() {
        Completable refill = Completable.defer(() -> sink.refill()
                .map(listing -> pages(listing).doOnSuccess(listing::end).ignoreElement())
                .orElse(Completable.complete()));
        return Completable.timer(SECONDS_BETWEEN_REFILLS, SECONDS, shared.loop())
                .andThen(refill.doOnError(error ->
                                LOG.debug("A refill of {} failed: {}", selection.kind(), Failures.cause(error)))
                        .onErrorComplete())
                .repeat();
    }

    private Completable pauseAfter(Throwable error) {
        long pause = BACKOFF.pauseAfter(++failures).toMillis();
        if (error instanceof ApiException failure) {
            pause = Math.max(pause, failure.retryAfter().toMillis());
            if (failure.code() != 0 && failure.code() != 429) {
                next = Step.LIST;
            }
            if (failure.code() == 404) {
                shared.health().missing(this, selection.kind(), describe(failure));
            } else if (failure.code() != 410) {
                report(describe(failure));
            }
        } else if (error instanceof TimeoutException) {
            wasSilent = true;
            report("the watch of " + WatchHealth.KINDS + " has gone silent");
        } else {
            LOG.error("Cannot take in a change of {}: {}", selection.kind().plural(), Failures.origin(error));
            report("a fault in the operator keeps it from reading " + WatchHealth.KINDS);
            next = Step.LIST;
        }
        long jitter = ThreadLocalRandom.current().nextLong(pause / 4 + 1);
        return Completable.timer(pause + jitter, MILLISECONDS, shared.loop());
    }

    private void report(String cause) {
        shared.health().failed(this, selection.kind(), cause);
    }

    private String describe(ApiException failure) {
        String where = namespace.isEmpty() ? "all namespaces" : "namespace " + namespace;
        return switch (failure.code()) {
            case 401 -> "the API server does not accept the operator's credentials";
            case 403 ->
                "missing rights to list and watch %s in %s: grant the ClusterRole of k8s/rbac"
                        .formatted(WatchHealth.KINDS, where);
            case 429 -> "the API server is not ready, or too busy, to serve " + WatchHealth.KINDS;
            case 404 -> "no CRD is installed for " + WatchHealth.KINDS + ": apply k8s/crds";
            default -> failure.getMessage();
        };
    }
}
