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

/** What a reconcile has read from its broker: whole listings where those are cheaper, and otherwise single objects. */
public final class BrokerSnapshot implements Observed {
    private static final int FEW = 8;
    private static final int READS_AT_ONCE = 4;

    /** A read by name costs about as much as this many rows of a listing. */
    private static final int ROWS_PER_READ = 25;

    private static final int BYTES_PER_ENTRY = 250;

    public final BrokerApi api;

    private final ReconcileContext context;
    private final Allowance memory;

    /** The rows are kept as text, which takes a fraction of the memory of a tree. */
    private final Map<ObjectKey, Optional<byte[]>> rows = new HashMap<>();

    private final Map<ObjectKey, ReadyState> failures = new HashMap<>();

    /** Objects that a listing lacked. They may exist: it shows only what the user may see and the node can reach. */
    private final Set<ObjectKey> unlisted = new HashSet<>();

    private final Map<ObjectKey, Completable> confirmations = new HashMap<>();
    private boolean hasEveryVhost;

    public BrokerSnapshot(ReconcileContext context, BrokerApi api, Allowance memory) {
        this.context = context;
        this.api = api;
        this.memory = memory;
    }

    /** Fails unless the broker answers, accepts the login, and speaks the management API. */
    public Completable probe() {
        return list(ObjectType.VHOSTS, Set.of());
    }

    /** Never fails. A failed read is kept, and goes into the status of each resource that needs the object. */
    public Completable load(Stream<ObjectKey> objects) {
        Stream<ObjectKey> unread = objects.filter(object -> !rows.containsKey(object) && !failures.containsKey(object));
        Map<ObjectType, Set<ObjectKey>> byType = unread.collect(groupingBy(ObjectKey::type, toSet()));
        return Flowable.fromIterable(byType.entrySet())
                .flatMapCompletable(entry -> load(entry.getKey(), entry.getValue()), false, 2);
    }

    /** Reads by name each of the objects that a listing lacked. */
    public Completable confirmAbsences(List<ObjectKey> objects) {
        return Flowable.fromIterable(objects)
                .filter(unlisted::contains)
                .concatMapCompletable(object -> confirmations.computeIfAbsent(
                        object, key -> readOne(key).cache()));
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

    /** Forgets everything, which a write may have made out of date. */
    public void clear() {
        hasEveryVhost = false;
        memory.resize(0);
        Stream.of(rows, failures, confirmations).forEach(Map::clear);
        unlisted.clear();
    }

    private Completable load(ObjectType type, Set<ObjectKey> wanted) {
        if (type == ObjectType.VHOSTS && hasEveryVhost) {
            return Completable.fromAction(() -> markUnlisted(type, wanted));
        }
        // Only an administrator may read a vhost by name.
        if (type == ObjectType.VHOSTS || wanted.size() > mostSingleReads(type)) {
            // A listing can be more than the broker is able to send in time. The objects are then read by name.
            return list(type, wanted)
                    .onErrorResumeNext(error -> type.growsWithUse() && error instanceof BrokerException
                            ? readEach(wanted).flatMapCompletable(unread -> fail(unread, error))
                            : fail(wanted, error));
        }
        return readEach(wanted)
                .filter(unread -> !unread.isEmpty())
                .flatMapCompletable(unread -> list(type, unread).onErrorResumeNext(error -> fail(unread, error)));
    }

    /** The limit grows with the broker. Otherwise each small batch of new resources would list the whole broker. */
    private int mostSingleReads(ObjectType type) {
        if (context.sweep && !type.growsWithUse()) {
            return 0;
        }
        int listed = context.queue.lastListingSizes.getOrDefault(type, 0);
        int resources = context.sweep ? 0 : context.queue.resources().all().size();
        return Math.max(FEW, Math.max(listed, resources) / ROWS_PER_READ);
    }

    /** Returns the objects that it did not read. It stops after a few failures, since each may last until its deadline. */
    private Single<Set<ObjectKey>> readEach(Set<ObjectKey> wanted) {
        Set<ObjectKey> unread = new HashSet<>(wanted);
        return Flowable.fromIterable(wanted)
                .takeWhile(object -> failures.size() < FEW)
                .doOnNext(unread::remove)
                .flatMapCompletable(this::readOne, false, READS_AT_ONCE)
                .toSingleDefault(unread);
    }

    /** Keeps the wanted rows, and those that a later stage is likely to want. */
    private Completable list(ObjectType type, Set<ObjectKey> wanted) {
        return Completable.defer(() -> {
            AtomicInteger size = new AtomicInteger();
            Consumer<JsonNode> reader = row -> {
                size.incrementAndGet();
                ObjectKey object = type.keyOf(row);
                if (type == ObjectType.VHOSTS || wanted.contains(object) || context.queue.isUsed(object)) {
                    keep(object, Optional.of(row));
                }
            };
            return api.list(type, reader).doOnComplete(() -> {
                context.queue.lastListingSizes.put(type, size.get());
                hasEveryVhost |= type == ObjectType.VHOSTS;
                markUnlisted(type, wanted);
            });
        });
    }

    private void markUnlisted(ObjectType type, Set<ObjectKey> wanted) {
        for (ObjectKey object : wanted) {
            // Missing limits need no confirmation: most vhosts have none, and setting one again does no harm.
            if (rows.putIfAbsent(object, Optional.empty()) == null && type != ObjectType.VHOST_LIMITS) {
                unlisted.add(object);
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
        // The row counts twice, because the key repeats a part of it.
        memory.add(BYTES_PER_ENTRY + 2L * text.map(bytes -> bytes.length).orElse(0));
    }

    private Completable fail(Set<ObjectKey> objects, Throwable error) {
        ReadyState state = Problem.stateOf(error);
        return Completable.fromAction(() -> objects.forEach(object -> failures.put(object, state)));
    }
}
