package dev.warrener.topology.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.warrener.broker.BrokerException;
import dev.warrener.kube.Json;
import dev.warrener.limit.Allowance;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Observed;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.schedule.BrokerWorkQueue;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a pass has read from its broker: whole listings where those are cheaper, else just the objects. */
public final class BrokerSnapshot implements Observed {
    private static final int FEW = 8;

    /** A read by name costs about as much as this many rows of a listing. */
    private static final int ROWS_PER_READ = 25;

    private static final int BYTES_PER_ENTRY = 250;

    private final BrokerApi api;
    private final BrokerWorkQueue broker;
    private final boolean sweep;
    private final Allowance memory;

    /** As text, which takes a fraction of the memory of a tree. */
    private final Map<ObjectKey, Optional<byte[]>> rows = new HashMap<>();

    private final Map<ObjectKey, ReadyState> failures = new HashMap<>();
    /** A listing shows only what the user may see and the node can reach, so it proves no absence. */
    private final Set<ObjectKey> merelyUnlisted = new HashSet<>();

    private final Map<ObjectKey, Completable> confirmations = new HashMap<>();
    private boolean hasEveryVhost;

    public BrokerSnapshot(BrokerApi api, BrokerWorkQueue broker, boolean sweep, Allowance memory) {
        this.api = api;
        this.broker = broker;
        this.sweep = sweep;
        this.memory = memory;
    }

    /** Fails unless the broker answers, takes the login, and speaks the management API. */
    public Completable probe() {
        return list(ObjectType.VHOSTS, Set.of());
    }

    /** Never fails: what could not be read is a problem only for whoever asks for it. */
    public Completable load(Stream<ObjectKey> objects) {
        Map<ObjectType, Set<ObjectKey>> unread = objects.filter(
                        object -> !rows.containsKey(object) && !failures.containsKey(object))
                .collect(groupingBy(ObjectKey::table, toSet()));
        return Flowable.fromIterable(unread.entrySet())
                .flatMapCompletable(entry -> load(entry.getKey(), entry.getValue()), false, 2);
    }

    /** Asks by name for each of the objects that a listing lacked. */
    public Completable confirmAbsences(List<ObjectKey> objects) {
        return Flowable.fromIterable(objects)
                .filter(merelyUnlisted::contains)
                .concatMapCompletable(object -> confirmations.computeIfAbsent(
                        object, unlisted -> readOne(unlisted).cache()));
    }

    @Override
    public Optional<JsonNode> row(ObjectKey object) {
        ReadyState failure = failures.get(object);
        if (failure != null) {
            throw new Problem(failure);
        }
        return requireNonNull(rows.get(object)).map(Json::parse);
    }

    public Optional<ReadyState> failureAmong(List<ObjectKey> objects) {
        return objects.stream().map(failures::get).filter(Objects::nonNull).findFirst();
    }

    /** After a write. */
    public void clear() {
        hasEveryVhost = false;
        memory.resize(0);
        rows.clear();
        failures.clear();
        merelyUnlisted.clear();
        confirmations.clear();
    }

    private Completable load(ObjectType table, Set<ObjectKey> wanted) {
        if (table == ObjectType.VHOSTS && hasEveryVhost) {
            return Completable.fromAction(() -> noteUnlisted(table, wanted));
        }
        // Only an administrator may ask for a vhost by name.
        if (table == ObjectType.VHOSTS || wanted.size() > mostSingleReads(table)) {
            // A listing can be more than the broker is able to give in time.
            return list(table, wanted)
                    .onErrorResumeNext(error -> table.growsWithUse() && error instanceof BrokerException
                            ? readEach(wanted).flatMapCompletable(unasked -> fail(unasked, error))
                            : fail(wanted, error));
        }
        return readEach(wanted)
                .filter(unasked -> !unasked.isEmpty())
                .flatMapCompletable(unasked -> list(table, unasked).onErrorResumeNext(error -> fail(unasked, error)));
    }

    /** It grows with the broker, or filling one in small batches would list it whole for each. */
    private int mostSingleReads(ObjectType table) {
        if (sweep && !table.growsWithUse()) {
            return 0;
        }
        int listed = broker.lastListingSizes.getOrDefault(table, 0);
        int expected = sweep ? listed : Math.max(listed, broker.resources().size());
        return Math.max(FEW, expected / ROWS_PER_READ);
    }

    /** Gives the objects that it did not get to. Each read that fails may take until its deadline, so a few end it. */
    private Single<Set<ObjectKey>> readEach(Set<ObjectKey> wanted) {
        Set<ObjectKey> unasked = new HashSet<>(wanted);
        return Flowable.fromIterable(wanted)
                .takeWhile(object -> failures.size() < FEW)
                .doOnNext(unasked::remove)
                .flatMapCompletable(this::readOne, false, 2)
                .toSingleDefault(unasked);
    }

    /** It keeps the rows that a later stage is likely to want, too. */
    private Completable list(ObjectType table, Set<ObjectKey> wanted) {
        return Completable.defer(() -> {
            AtomicInteger size = new AtomicInteger();
            Consumer<JsonNode> reader = row -> {
                size.incrementAndGet();
                ObjectKey object = table.keyOf(row);
                if (table == ObjectType.VHOSTS || wanted.contains(object) || broker.concerns(object)) {
                    keep(object, Optional.of(row));
                }
            };
            return api.list(table, reader).doOnComplete(() -> {
                broker.lastListingSizes.put(table, size.get());
                hasEveryVhost |= table == ObjectType.VHOSTS;
                noteUnlisted(table, wanted);
            });
        });
    }

    private void noteUnlisted(ObjectType table, Set<ObjectKey> wanted) {
        for (ObjectKey object : wanted) {
            // Most vhosts have no limits, and setting one again does no harm.
            if (rows.putIfAbsent(object, Optional.empty()) == null && table != ObjectType.VHOST_LIMITS) {
                merelyUnlisted.add(object);
            }
        }
    }

    private Completable readOne(ObjectKey object) {
        return api.read(object)
                .doOnSuccess(row -> keep(object, row))
                .ignoreElement()
                .onErrorResumeNext(error -> fail(Set.of(object), error));
    }

    private void keep(ObjectKey object, Optional<JsonNode> row) {
        Optional<byte[]> text = row.map(Json::bytes);
        rows.put(object, text);
        // The key repeats a part of the row.
        memory.add(BYTES_PER_ENTRY + 2L * text.map(bytes -> bytes.length).orElse(0));
    }

    private Completable fail(Set<ObjectKey> objects, Throwable error) {
        ReadyState state = Problem.stateOf(error);
        return Completable.fromAction(() -> objects.forEach(object -> failures.put(object, state)));
    }
}
