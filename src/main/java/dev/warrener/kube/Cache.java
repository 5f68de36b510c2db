package dev.warrener.kube;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The objects of one selection, as the watch and our own writes have shown them; whichever is newer counts. An object
 * that is missing here may still exist, since it may have lost the selected label or not have arrived yet.
 */
public final class Cache {
    private final Selection selection;
    private final Kind kind;
    private final Consumer<ObjectNode> trim;
    private final Map<Ref, KubeObject> objects = new HashMap<>();
    private final Map<String, LongSupplier> watchVersions = new HashMap<>();
    private final Set<String> deletedByUs = new HashSet<>();
    private final List<Consumer<Change>> listeners = new ArrayList<>();

    Cache(Selection selection, Consumer<ObjectNode> trim) {
        this.selection = selection;
        this.kind = selection.kind();
        this.trim = trim;
    }

    public Kind kind() {
        return kind;
    }

    public Optional<KubeObject> get(Ref ref) {
        return Optional.ofNullable(objects.get(ref));
    }

    public Collection<KubeObject> all() {
        return List.copyOf(objects.values());
    }

    /** Our own writes are reported too, once: their responses may carry what somebody else has changed. */
    public void onChange(Consumer<Change> listener) {
        listeners.add(listener);
    }

    /** A lookup by the key that each object belongs to. Make it before the informers start. */
    public Function<Ref, List<KubeObject>> index(Function<KubeObject, Optional<Ref>> keyOf) {
        Map<Ref, List<KubeObject>> index = new HashMap<>();
        listeners.add(0, change -> {
            change.before()
                    .flatMap(keyOf)
                    .ifPresent(key -> index.computeIfPresent(key, (unused, members) -> {
                        members.remove(change.before().orElseThrow());
                        return members.isEmpty() ? null : members;
                    }));
            change.after()
                    .flatMap(keyOf)
                    .ifPresent(key -> index.computeIfAbsent(key, unused -> new ArrayList<>())
                            .add(change.latest()));
        });
        return key -> List.copyOf(index.getOrDefault(key, List.of()));
    }

    /**
     * Takes in the response to a write, but only if the watch will report the object's end: not if it is already past
     * this version, and not if it does not select the object.
     */
    void wrote(ObjectNode response) {
        Ref ref = Informer.refOf(kind, response);
        LongSupplier watched = watchVersions.getOrDefault(ref.namespace(), watchVersions.get(""));
        if (watched != null
                && Meta.versionOf(response.path("metadata")) > watched.getAsLong()
                && selection.selects(response)) {
            put(response.deepCopy());
        }
    }

    /** Shows the object as being deleted until the watch has it gone. */
    void deleted(KubeObject target) {
        KubeObject cached = objects.get(target.ref());
        if (cached != null && cached.meta().uid().equals(target.meta().uid())) {
            deletedByUs.add(cached.meta().uid());
            replace(cached.ref(), cached.asDeleting());
        }
    }

    void fedBy(String namespace, LongSupplier watchVersion) {
        watchVersions.put(namespace, watchVersion);
    }

    Informer.Sink sink(String namespace) {
        return new Informer.Sink() {
            @Override
            public void changed(ObjectNode object) {
                put(object);
            }

            @Override
            public void deleted(ObjectNode object) {
                removeUnlessNewer(Informer.refOf(kind, object), Meta.versionOf(object.path("metadata")));
            }

            @Override
            public void listed(Set<Ref> present, long version) {
                List.copyOf(objects.keySet()).stream()
                        .filter(ref -> namespace.isEmpty() || namespace.equals(ref.namespace()))
                        .filter(ref -> !present.contains(ref))
                        .forEach(ref -> removeUnlessNewer(ref, version));
            }
        };
    }

    private void put(ObjectNode json) {
        KubeObject cached = objects.get(Informer.refOf(kind, json));
        if (cached != null && cached.meta().resourceVersion() >= Meta.versionOf(json.path("metadata"))) {
            return;
        }
        trim.accept(json);
        KubeObject object = KubeObject.of(kind, json);
        replace(object.ref(), deletedByUs.contains(object.meta().uid()) ? object.asDeleting() : object);
    }

    private void removeUnlessNewer(Ref ref, long version) {
        KubeObject cached = objects.get(ref);
        if (cached != null && cached.meta().resourceVersion() <= version) {
            replace(ref, null);
        }
    }

    private void replace(Ref ref, @Nullable KubeObject after) {
        KubeObject before = after == null ? objects.remove(ref) : objects.put(ref, after);
        if (before != null
                && (after == null || !after.meta().uid().equals(before.meta().uid()))) {
            deletedByUs.remove(before.meta().uid());
        }
        Change change = new Change(Optional.ofNullable(before), Optional.ofNullable(after));
        listeners.forEach(listener -> listener.accept(change));
    }
}
