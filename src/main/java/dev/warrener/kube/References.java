package dev.warrener.kube;

import static java.util.Objects.requireNonNull;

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
import tools.jackson.databind.node.ObjectNode;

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
            entry.read = api.read(target).doOnError(error -> entry.read = null).cache();
        }
        return entry.read;
    }

    /** Stops following all that the follower no longer needs. */
    public void keepOnly(Ref follower, Set<Ref> needed) {
        Set<Ref> targets = targetsByFollower.getOrDefault(follower, new HashSet<>());
        for (Ref target : List.copyOf(targets)) {
            if (!needed.contains(target)) {
                targets.remove(target);
                Set<Ref> followers = requireNonNull(entries.get(target)).followers;
                followers.remove(follower);
                if (followers.isEmpty()) {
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

    Informer.Sink sink() {
        return new Informer.Sink() {
            @Override
            public void changed(ObjectNode object) {
                forget(Informer.refOf(kind, object));
            }

            @Override
            public void deleted(ObjectNode object) {
                changed(object);
            }

            @Override
            public void listed(Set<Ref> present, long version) {
                // The watch had a gap, in which anything may have changed.
                List.copyOf(entries.keySet()).forEach(References.this::forget);
            }
        };
    }

    private void forget(Ref target) {
        Entry entry = entries.get(target);
        if (entry != null) {
            entry.read = null;
            for (Ref follower : List.copyOf(entry.followers)) {
                listeners.forEach(listener -> listener.accept(follower, target));
            }
        }
    }
}
