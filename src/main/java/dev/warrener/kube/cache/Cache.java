package dev.warrener.kube.cache;

import static java.util.Objects.requireNonNull;

import dev.warrener.kube.Failures;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SetAside;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.Received;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.limit.Reservation;
import io.reactivex.rxjava3.core.Completable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The objects of one selection, as the watch and our own writes have shown them. An object that is missing here may
 * still exist, since it may have lost the selected label or not have arrived yet.
 *
 * <p>When the memory budget revokes an object, the cache sets it aside. When even that is too much, the cache drops it,
 * and its namespace is {@linkplain #isIncomplete incomplete} until a list has brought it back.
 */
public final class Cache {
    private record Entry(KubeObject object, Reservation memory) {}

    private static final Logger LOG = LoggerFactory.getLogger(Cache.class);

    private final Selection selection;
    private final Kind kind;
    private final Consumer<ObjectNode> trim;
    private final MemoryBudget budget;
    private final Map<Ref, Entry> entries = new HashMap<>();
    private final Map<String, Feed> feeds = new HashMap<>();
    private final Set<String> deletedByUs = new HashSet<>();
    private final List<Consumer<Change>> listeners = new ArrayList<>();
    private final Evictions evictions;
    private Predicate<KubeObject> isWanted = object -> true;

    Cache(Selection selection, Consumer<ObjectNode> trim, MemoryBudget budget) {
        this.selection = selection;
        this.kind = selection.kind();
        this.trim = trim;
        this.budget = budget;
        evictions = new Evictions(kind, budget);
    }

    public Kind kind() {
        return kind;
    }

    public Optional<KubeObject> get(Ref ref) {
        return Optional.ofNullable(entries.get(ref)).map(Entry::object);
    }

    public Collection<KubeObject> all() {
        return entries.values().stream().map(Entry::object).toList();
    }

    /** Our own writes are reported too, once: their responses may carry what somebody else has changed. */
    public void onChange(Consumer<Change> listener) {
        listeners.add(listener);
    }

    /** A lookup by the key that each object belongs to. Make it before the informers start. */
    public Function<Ref, List<KubeObject>> index(Function<KubeObject, Optional<Ref>> keyOf) {
        Map<Ref, Set<KubeObject>> index = new HashMap<>();
        listeners.add(0, change -> {
            change.before()
                    .flatMap(keyOf)
                    .ifPresent(key -> index.computeIfPresent(key, (unused, members) -> {
                        members.remove(change.before().orElseThrow());
                        return members.isEmpty() ? null : members;
                    }));
            change.after()
                    .flatMap(keyOf)
                    .ifPresent(key -> index.computeIfAbsent(key, unused -> new LinkedHashSet<>(4))
                            .add(change.latest()));
        });
        return key -> List.copyOf(index.getOrDefault(key, Set.of()));
    }

    /** Leaves out what fails the test when it arrives. When the test changes, call {@link #remove} or {@link #reload}. */
    public void keepOnly(Predicate<KubeObject> test) {
        isWanted = test;
    }

    /** Lists the selection's objects that have those labels too, to bring back what was left out. */
    public Completable reload(ApiClient api, String namespace, String labels) {
        return Completable.defer(() -> {
            Feed.Reload listing = requireNonNull(feedOf(namespace)).reload();
            String selector = selection.labels().isEmpty() ? labels : selection.labels() + "," + labels;
            return api.pages(selection.request(namespace).with("labelSelector", selector), kind, listing::item)
                    .doOnSuccess(listing::end)
                    .ignoreElement()
                    .doFinally(listing::close);
        });
    }

    /** Whether objects of the namespace have been dropped for lack of memory. */
    public boolean isIncomplete(String namespace) {
        return evictions.isIncomplete(namespace);
    }

    int setAsideCount() {
        return Math.toIntExact(
                all().stream().flatMap(object -> object.setAside().stream()).count());
    }

    Evictions evictions() {
        return evictions;
    }

    /** What takes in the lists and the watch of one namespace, or of all for "". */
    Feed feed(String namespace) {
        return feeds.computeIfAbsent(namespace, unused -> new Feed(this, namespace));
    }

    /** Takes in the response to a write, but only if the watch selects the object and so will report its end. */
    public void wrote(Received response) {
        Feed feed = feedOf(response.ref(kind).namespace());
        if (feed != null && selection.selects(response.json())) {
            feed.wrote(new Received(response.json().deepCopy(), response.excess()));
        }
    }

    /** Shows the object as being deleted until the watch has it gone. */
    public void deleted(KubeObject target) {
        get(target.ref())
                .filter(cached -> cached.meta().uid().equals(target.meta().uid()))
                .ifPresent(cached -> {
                    deletedByUs.add(cached.meta().uid());
                    replace(cached.ref(), cached.asDeleting());
                });
    }

    /** Replaces whatever is cached under that name. */
    void put(Received received) {
        KubeObject object = read(received);
        if (!isWanted.test(object)) {
            remove(object.ref());
            return;
        }
        if (object.setAside().isEmpty() && staysAside(object)) {
            evictions.setAside(object.ref().namespace());
            object = object.setAside(SetAside.OVER_SHARE);
        }
        replace(object.ref(), deletedByUs.contains(object.meta().uid()) ? object.asDeleting() : object);
    }

    public void remove(Ref ref) {
        if (entries.containsKey(ref)) {
            replace(ref, null);
        }
    }

    private @Nullable Feed feedOf(String namespace) {
        return feeds.getOrDefault(namespace, feeds.get(""));
    }

    private KubeObject read(Received received) {
        try {
            if (received.excess().isEmpty()) {
                trim.accept(received.json());
            }
            return received.as(kind);
        } catch (RuntimeException unforeseen) {
            LOG.error("{} cannot be read: {}", received.ref(kind), Failures.origin(unforeseen));
            return KubeObject.setAside(kind, received.json(), SetAside.UNREADABLE);
        }
    }

    /** Otherwise writing the status of an object that is set aside would bring it back, at the cost of another. */
    private boolean staysAside(KubeObject object) {
        Meta meta = object.meta();
        Optional<Meta> cached =
                get(object.ref()).filter(KubeObject::isOverShare).map(KubeObject::meta);
        return !budget.hasRoomFor(object.ref().namespace())
                && cached.filter(old -> old.uid().equals(meta.uid()) && old.generation() == meta.generation())
                        .isPresent();
    }

    private void revoked(KubeObject object) {
        Ref ref = object.ref();
        if (object.setAside().isEmpty()) {
            evictions.setAside(ref.namespace());
            replace(ref, object.setAside(SetAside.OVER_SHARE));
        } else {
            evictions.dropped(ref.namespace());
            remove(ref);
        }
    }

    private void replace(Ref ref, @Nullable KubeObject object) {
        Entry after =
                object == null ? null : new Entry(object, budget.forObject(ref.namespace(), () -> revoked(object)));
        Entry before = after == null ? entries.remove(ref) : entries.put(ref, after);
        if (before != null) {
            before.memory().release();
            String uid = before.object().meta().uid();
            if (object == null || !object.meta().uid().equals(uid)) {
                deletedByUs.remove(uid);
            }
        }
        Change change = new Change(Optional.ofNullable(before).map(Entry::object), Optional.ofNullable(object));
        logSetAside(change);
        notifyListeners(change);
        if (after != null) {
            after.memory().resize(after.object().weight());
        }
    }

    private void logSetAside(Change change) {
        Optional<SetAside> before = change.before().flatMap(KubeObject::setAside);
        Optional<SetAside> after = change.after().flatMap(KubeObject::setAside);

        // A lack of memory is logged once for the whole namespace.
        if (after.isPresent() && !after.equals(before) && !change.latest().isOverShare()) {
            LOG.warn("{} is set aside: {}", change.latest(), after.get().message());
        }
    }

    /** A listener that fails on one object must not end the watch of all the others. */
    private void notifyListeners(Change change) {
        for (Consumer<Change> listener : listeners) {
            try {
                listener.accept(change);
            } catch (RuntimeException unforeseen) {
                LOG.error("A change of {} was not taken in: {}", change.latest(), Failures.origin(unforeseen));
            }
        }
    }
}
