package dev.warrener.topology.delete;

import static java.util.stream.Collectors.toSet;

import dev.warrener.kube.Failures;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.ownership.Protections;
import dev.warrener.topology.reconcile.BrokerSnapshot;
import dev.warrener.topology.reconcile.ReconcileContext;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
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

    private final ReconcileContext context;
    private final Set<ObjectKey> failedVhosts = new HashSet<>();

    public ProtectionRecorder(ReconcileContext context) {
        this.context = context;
    }

    /** Updates the vhosts in which a resource has changed. */
    public Completable record() {
        List<ObjectKey> vhosts = List.copyOf(context.queue.vhostsToRecord);
        context.queue.vhostsToRecord.clear();
        return record(vhosts, object -> false);
    }

    /** Drops the protections of objects that no resource claims, and that are no longer in the broker. */
    public Completable prune(BrokerSnapshot snapshot) {
        ObjectOwners owners = context.ownerLookup.owners();
        List<ObjectKey> vhosts = context.queue.resources().all().stream()
                .filter(resource -> resource.kind().type() == ObjectType.VHOSTS)
                .flatMap(resource -> resource.claimed().stream())
                .distinct()
                .toList();
        Set<ObjectKey> unclaimed = vhosts.stream()
                .flatMap(vhost -> owners.of(vhost).stream()
                        .flatMap(resource -> Protections.of(resource.object()).objects())
                        // Whether a forged entry is dropped would show what another vhost has.
                        .filter(object -> object.vhost().equals(Optional.of(vhost))))
                .filter(object -> owners.of(object).isEmpty() && object.flaw().isEmpty())
                .collect(toSet());
        if (unclaimed.isEmpty()) {
            return Completable.complete();
        }
        Predicate<ObjectKey> gone = object -> unclaimed.contains(object)
                && snapshot.failureAmong(List.of(object)).isEmpty()
                && snapshot.row(object).isEmpty();
        return snapshot.load(unclaimed.stream())
                .andThen(snapshot.confirmAbsences(List.copyOf(unclaimed)))
                .andThen(record(vhosts, gone));
    }

    /** Whether the resource's retention and guards are recorded, so that they will outlast it. */
    boolean hasRecorded(Resource resource) {
        return !resource.protects() || resource.vhosts().stream().noneMatch(failedVhosts::contains);
    }

    private Completable record(List<ObjectKey> vhosts, Predicate<ObjectKey> gone) {
        return Flowable.fromIterable(vhosts).concatMapCompletable(vhost -> {
            List<Resource> resources = context.ownerLookup.owners().of(vhost);
            return Flowable.fromIterable(resources).concatMapCompletable(resource -> record(resource, vhost, gone));
        });
    }

    /** A failed write is repeated by the next reconcile. A deletion that waits for it says so in its status. */
    private Completable record(Resource resource, ObjectKey vhost, Predicate<ObjectKey> gone) {
        ObjectOwners owners = context.ownerLookup.ownersToRecordOn(resource, vhost);
        Protections before = Protections.of(resource.object());
        Optional<String> text = before.without(gone).updated(owners, vhost).text();
        boolean isTakenAway = resource.broker().equals(context.queue.ref())
                && !context.admission.tenants().mayHold(resource.namespace(), vhost);
        if (text.equals(before.text()) || isTakenAway) {
            return Completable.complete();
        }
        Single<Resource> written = context.writer.annotate(resource, Protections.ANNOTATION, text.orElse(null));
        return written.ignoreElement().onErrorResumeNext(error -> {
            LOG.debug("{}: protections not recorded: {}", resource, Failures.cause(error));
            failedVhosts.add(vhost);
            context.queue.vhostsToRecord.add(vhost);
            return Completable.complete();
        });
    }
}
