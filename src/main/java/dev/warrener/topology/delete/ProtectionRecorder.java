package dev.warrener.topology.delete;

import static java.util.stream.Collectors.toSet;

import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.ownership.Protections;
import dev.warrener.topology.reconcile.BrokerSnapshot;
import dev.warrener.topology.reconcile.ReconcileContext;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each Vhost's {@link Protections} up to date, ahead of any deletion. */
public final class ProtectionRecorder {
    private static final Logger LOG = LoggerFactory.getLogger(ProtectionRecorder.class);

    private final ReconcileContext work;
    private final Set<ObjectKey> unrecorded = new HashSet<>();

    public ProtectionRecorder(ReconcileContext work) {
        this.work = work;
    }

    public Completable record() {
        return Completable.defer(() -> record(work.broker().takeStirredVhosts(), object -> false));
    }

    /** Drops the objects that have neither a resource nor an existence any more. */
    public Completable prune(BrokerSnapshot view) {
        ObjectOwners claims = work.claims();
        List<ObjectKey> vhosts = work.broker().resources().stream()
                .filter(resource -> resource.kind().table() == ObjectType.VHOSTS)
                .flatMap(resource -> resource.claimed().stream())
                .distinct()
                .toList();
        Set<ObjectKey> unclaimed = vhosts.stream()
                .flatMap(vhost -> claims.on(vhost).stream())
                .flatMap(vhost -> Protections.of(vhost.object()).objects())
                .filter(object -> claims.on(object).isEmpty() && object.flaw().isEmpty())
                .collect(toSet());
        if (unclaimed.isEmpty()) {
            return Completable.complete();
        }
        return view.load(unclaimed.stream())
                .andThen(view.confirmAbsences(List.copyOf(unclaimed)))
                .andThen(record(
                        vhosts,
                        object -> unclaimed.contains(object)
                                && view.failureAmong(List.of(object)).isEmpty()
                                && view.row(object).isEmpty()));
    }

    /** Whether the resource can go without its wishes being forgotten. */
    boolean covers(Resource resource) {
        return !resource.protects()
                || resource.claimed().stream()
                        .flatMap(object -> object.vhost().stream())
                        .noneMatch(unrecorded::contains);
    }

    private Completable record(List<ObjectKey> vhosts, Predicate<ObjectKey> gone) {
        return Flowable.fromIterable(vhosts).concatMapCompletable(key -> {
            return Flowable.fromIterable(work.claims().on(key)).concatMapCompletable(vhost -> {
                ObjectOwners claims = work.owners().claimsToRecordOn(vhost, key);
                Protections before = Protections.of(vhost.object());
                Optional<String> text =
                        before.without(gone).updated(claims, key).text();
                return text.equals(before.text()) ? Completable.complete() : write(vhost, key, text);
            });
        });
    }

    private Completable write(Resource vhost, ObjectKey key, Optional<String> text) {
        return work.writer()
                .annotate(vhost.object(), Protections.ANNOTATION, text.orElse(null))
                .ignoreElement()
                .doOnError(error -> {
                    LOG.debug(
                            "{}: protections not recorded: {}",
                            vhost,
                            Problem.stateOf(error).message());
                    unrecorded.add(key);
                    work.broker().stir(key);
                })
                .onErrorComplete();
    }
}
