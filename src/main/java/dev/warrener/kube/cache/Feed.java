package dev.warrener.kube.cache;

import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Sink.Listing;
import dev.warrener.kube.client.ApiException;
import dev.warrener.kube.client.Received;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of the versions that reach a {@link Cache} counts. The newer one does, except that a list outranks all
 * that was known before it began, since versions go back when etcd is restored.
 */
final class Feed implements Sink {
    private final Cache cache;
    private final String namespace;

    /** The watch has reported every change up to this version. */
    private long version;

    private @Nullable FullList listing;
    private @Nullable Refill refill;

    private final Set<Reload> reloads = new HashSet<>();

    Feed(Cache cache, String namespace) {
        this.cache = cache;
        this.namespace = namespace;
    }

    /** A response that the watch has already passed could bring back an object that is gone. */
    void wrote(Received response) {
        if (response.version() > version && putIfNewer(response) && listing != null) {
            listing.wrote(response.ref(cache.kind()));
        }
    }

    @Override
    public Listing list() {
        refill = null;
        reloads.clear();
        listing = new FullList();
        return listing;
    }

    @Override
    public Optional<Listing> refill() {
        refill = cache.evictions().toRefill(this::covers).map(Refill::new).orElse(null);
        return Optional.ofNullable(refill);
    }

    /** A list of a few objects, to run beside the watch. */
    Reload reload() {
        Reload reload = new Reload();
        if (listing == null) {
            reloads.add(reload);
        }
        return reload;
    }

    @Override
    public void changed(Received object) {
        watched(object);
        putRead(object, false);
    }

    @Override
    public void deleted(Received object) {
        watched(object);
        removeUnlessNewer(object.ref(cache.kind()), object.version());
    }

    private void watched(Received object) {
        version = object.version();
        reloads.forEach(reload -> reload.watchedMeanwhile.add(object.ref(cache.kind())));
        if (refill != null) {
            refill.watched(object.ref(cache.kind()));
        }
    }

    private boolean covers(String other) {
        return namespace.isEmpty() || namespace.equals(other);
    }

    private boolean putIfNewer(Received object) {
        boolean isNewer = cache.get(object.ref(cache.kind()))
                .filter(cached -> cached.meta().resourceVersion() >= object.version())
                .isEmpty();
        if (isNewer) {
            cache.put(object);
        }
        return isNewer;
    }

    /** The same version again brings back the rest of an object that was set aside for lack of memory. */
    private void putRead(Received object, boolean outranksNewer) {
        boolean keepCached = cache.get(object.ref(cache.kind()))
                .filter(cached -> cached.meta().resourceVersion() == object.version()
                        ? cached.meta().uid().equals(object.uid()) && !cached.isOverShare()
                        : cached.meta().resourceVersion() > object.version() && !outranksNewer)
                .isPresent();
        if (!keepCached) {
            cache.put(object);
        }
    }

    private void removeUnlessNewer(Ref ref, long goneAt) {
        if (cache.get(ref)
                .filter(cached -> cached.meta().resourceVersion() > goneAt)
                .isEmpty()) {
            cache.remove(ref);
        }
    }

    private final class FullList implements Listing {
        private final Runnable cleared = cache.evictions().clearedBy(Feed.this::covers);
        private final Set<Ref> writtenMeanwhile = new HashSet<>();
        private final Set<Ref> unconfirmed = cache.all().stream()
                .map(KubeObject::ref)
                .filter(ref -> covers(ref.namespace()))
                .collect(Collectors.toCollection(HashSet::new));

        void wrote(Ref ref) {
            unconfirmed.remove(ref);
            writtenMeanwhile.add(ref);
        }

        @Override
        public String namespace() {
            return namespace;
        }

        @Override
        public void item(Received object) {
            Ref ref = object.ref(cache.kind());
            writtenMeanwhile.remove(ref);
            putRead(object, unconfirmed.remove(ref));
        }

        @Override
        public void end(long listVersion) {
            listing = null;
            version = listVersion;
            cleared.run();
            unconfirmed.forEach(cache::remove);
            writtenMeanwhile.forEach(ref -> removeUnlessNewer(ref, listVersion));
        }
    }

    /** It fails if it overlaps a full list, since no watch then says which of its objects have gone. */
    final class Reload implements Listing {
        private final Set<Ref> watchedMeanwhile = new HashSet<>();

        @Override
        public void item(Received object) {
            if (reloads.contains(this) && !watchedMeanwhile.contains(object.ref(cache.kind()))) {
                putRead(object, false);
            }
        }

        @Override
        public void end(long listVersion) {
            if (!reloads.contains(this)) {
                throw ApiException.stale("the " + cache.kind().plural() + " are being listed");
            }
        }

        void close() {
            reloads.remove(this);
        }
    }

    private final class Refill implements Listing {
        private final String refilled;
        private final Runnable cleared;

        /** The list is ignored for these, since the watch has reported something newer, perhaps their deletion. */
        private final Set<Ref> watchedMeanwhile = new HashSet<>();

        Refill(String refilled) {
            this.refilled = refilled;
            cleared = cache.evictions().clearedBy(refilled::equals);
        }

        void watched(Ref ref) {
            if (ref.namespace().equals(refilled)) {
                watchedMeanwhile.add(ref);
            }
        }

        @Override
        public String namespace() {
            return refilled;
        }

        @Override
        public void item(Received object) {
            if (!watchedMeanwhile.contains(object.ref(cache.kind()))) {
                putRead(object, false);
            }
        }

        @Override
        public void end(long listVersion) {
            refill = null;
            cleared.run();
        }
    }
}
