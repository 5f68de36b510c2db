package dev.warrener.kube.cache;

import static java.util.Objects.requireNonNull;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.Received;
import dev.warrener.limit.Reservation;
import io.reactivex.rxjava3.core.Single;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Objects that resources refer to by name, such as users' Secrets. Each is read once and kept until a metadata watch
 * says that it changed. Objects that nobody refers to are never read or kept.
 */
public final class References {
    private static final class Entry {
        final Set<Ref> followers = new HashSet<>();

        /** Shared by everyone who asks, and replaced when the object changes or the read fails. */
        @Nullable
        Single<Optional<KubeObject>> read;

        @Nullable
        Reservation memory;

        void drop() {
            read = null;
            if (memory != null) {
                memory.release();
            }
        }
    }

    private final Kind kind;
    private final ApiClient api;
    private final Map<Ref, Entry> entries = new HashMap<>();
    private final Map<Ref, Set<Ref>> targetsByFollower = new HashMap<>();
    private final List<BiConsumer<Ref, Ref>> listeners = new ArrayList<>();

    References(Kind kind, ApiClient api) {
        this.kind = kind;
        this.api = api;
    }

    /** The listener gets the follower, then the object that changed. */
    public void onChange(BiConsumer<Ref, Ref> listener) {
        listeners.add(listener);
    }

    /** The object, if it exists. From now on the follower hears when that changes. */
    public Single<Optional<KubeObject>> follow(Ref follower, Ref target) {
        targetsByFollower.computeIfAbsent(follower, unused -> new HashSet<>()).add(target);
        Entry entry = entries.computeIfAbsent(target, unused -> new Entry());
        entry.followers.add(follower);
        if (entry.read == null) {
            entry.read = read(target, entry);
        }
        return entry.read;
    }

    /** Stops following all that the follower no longer needs. */
    public void keepOnly(Ref follower, Set<Ref> needed) {
        Set<Ref> targets = targetsByFollower.getOrDefault(follower, new HashSet<>());
        for (Ref target : List.copyOf(targets)) {
            if (!needed.contains(target)) {
                targets.remove(target);
                Entry entry = requireNonNull(entries.get(target));
                entry.followers.remove(follower);
                if (entry.followers.isEmpty()) {
                    entry.drop();
                    entries.remove(target);
                }
            }
        }
        if (targets.isEmpty()) {
            targetsByFollower.remove(follower);
        }
    }

    Set<Ref> followed() {
        return Set.copyOf(entries.keySet());
    }

    Sink sink() {
        return new Sink() {
            @Override
            public Listing list() {
                // The watch had a gap, in which anything may have changed.
                return version -> List.copyOf(entries.keySet()).forEach(References.this::forget);
            }

            @Override
            public void changed(Received object) {
                forget(object.ref(kind));
            }

            @Override
            public void deleted(Received object) {
                changed(object);
            }
        };
    }

    /** If the memory budget takes the object back, whoever asks next reads it again. */
    private Single<Optional<KubeObject>> read(Ref target, Entry entry) {
        Reservation memory = api.budget().forWork(target.namespace(), entry::drop);
        entry.memory = memory;
        return api.read(target)
                .doOnSuccess(
                        found -> memory.resize(found.map(KubeObject::weight).orElse(0L)))
                .doOnError(error -> entry.drop())
                .cache();
    }

    private void forget(Ref target) {
        Entry entry = entries.get(target);
        if (entry != null) {
            entry.drop();
            for (Ref follower : List.copyOf(entry.followers)) {
                listeners.forEach(listener -> listener.accept(follower, target));
            }
        }
    }
}
