package dev.warrener.topology.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.warrener.broker.Answer;
import dev.warrener.topology.model.Identity;
import dev.warrener.topology.model.Observed;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Standing;
import dev.warrener.topology.model.Table;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a pass has read from its broker: whole listings in a sweep or for many objects, else just the objects. */
final class View implements Observed {
    private static final int FEW = 8;

    /** A read by name costs about as much as this many rows of a listing. */
    private static final int ROWS_PER_READ = 25;

    private final BrokerApi api;
    private final int mostSingleReads;
    private final Map<Table, Single<Answer>> listings = new EnumMap<>(Table.class);
    private final Map<Identity, Optional<JsonNode>> rows = new HashMap<>();
    private final Map<Identity, Standing> failures = new HashMap<>();
    /** A listing shows only what the user may see and the node can reach, so it proves no absence. */
    private final Set<Identity> merelyUnlisted = new HashSet<>();

    private final Map<Identity, Completable> confirmations = new HashMap<>();

    View(BrokerApi api, int mostSingleReads) {
        this.api = api;
        this.mostSingleReads = mostSingleReads;
    }

    /** It grows with the broker's resources, or filling a broker in small batches would list it whole for each. */
    static int worthSingleReads(int resources) {
        return Math.max(FEW, resources / ROWS_PER_READ);
    }

    /** Fails unless the broker answers, takes the login, and speaks the management API. */
    Completable probe() {
        return listing(Table.VHOSTS)
                .doOnSuccess(answer -> answer.forEachRow(row -> {}))
                .ignoreElement();
    }

    /** Never fails: what could not be read is a problem only for whoever asks for it. */
    Completable load(Stream<Identity> objects) {
        Map<Table, Set<Identity>> unread = objects.filter(
                        object -> !rows.containsKey(object) && !failures.containsKey(object))
                .collect(groupingBy(Identity::table, toSet()));
        return Flowable.fromIterable(unread.entrySet())
                .flatMapCompletable(entry -> load(entry.getKey(), entry.getValue()), false, 2);
    }

    /** Asks by name for each of the objects that a listing lacked. */
    Completable confirmAbsences(List<Identity> objects) {
        return Flowable.fromIterable(objects)
                .filter(merelyUnlisted::contains)
                .concatMapCompletable(object -> confirmations.computeIfAbsent(
                        object, unlisted -> readOne(unlisted).cache()));
    }

    @Override
    public Optional<JsonNode> row(Identity object) {
        Standing failure = failures.get(object);
        if (failure != null) {
            throw new Problem(failure);
        }
        return requireNonNull(rows.get(object));
    }

    Optional<Standing> failureAmong(List<Identity> objects) {
        return objects.stream().map(failures::get).filter(Objects::nonNull).findFirst();
    }

    /** After a write. */
    void clear() {
        listings.clear();
        rows.clear();
        failures.clear();
        merelyUnlisted.clear();
        confirmations.clear();
    }

    private Completable load(Table table, Set<Identity> wanted) {
        // Only an administrator may ask for a vhost by name.
        if (wanted.size() > mostSingleReads || table == Table.VHOSTS || listings.containsKey(table)) {
            return list(table, wanted);
        }
        // Each read that fails may take until its deadline, so a listing soon answers for the rest.
        Set<Identity> unasked = new HashSet<>(wanted);
        return Flowable.fromIterable(wanted)
                .takeWhile(object -> failures.size() < FEW)
                .doOnNext(unasked::remove)
                .flatMapCompletable(this::readOne, false, 2)
                .andThen(Completable.defer(() -> unasked.isEmpty() ? Completable.complete() : list(table, unasked)));
    }

    private Completable list(Table table, Set<Identity> wanted) {
        return listing(table)
                .doOnSuccess(answer -> takeIn(table, answer, wanted))
                .doOnError(error -> wanted.forEach(object -> failures.put(object, Problem.standingOf(error))))
                .ignoreElement()
                .onErrorComplete();
    }

    private void takeIn(Table table, Answer answer, Set<Identity> wanted) {
        answer.forEachRow(row -> {
            Identity object = table.identify(row);
            if (wanted.contains(object)) {
                rows.put(object, Optional.of(row));
            }
        });
        for (Identity object : wanted) {
            // Most vhosts have no limits, and setting one again does no harm.
            if (rows.putIfAbsent(object, Optional.empty()) == null && table != Table.VHOST_LIMITS) {
                merelyUnlisted.add(object);
            }
        }
    }

    private Single<Answer> listing(Table table) {
        return listings.computeIfAbsent(table, unlisted -> api.list(unlisted).cache());
    }

    private Completable readOne(Identity object) {
        return api.read(object)
                .doOnSuccess(row -> rows.put(object, row))
                .doOnError(error -> failures.put(object, Problem.standingOf(error)))
                .ignoreElement()
                .onErrorComplete();
    }
}
