package dev.warrener.topology.apply;

import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Rotation;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.reconcile.BrokerSnapshot;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.tenant.Quota;
import dev.warrener.topology.tenant.UserRules;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies the tenant rules that need the broker's rows, during one reconcile. */
final class TenantGuard {
    private record Counted(String namespace, ObjectType type) {}

    private final ReconcileContext context;
    private final BrokerSnapshot snapshot;
    private final Map<Counted, Single<Quota>> quotas = new HashMap<>();

    TenantGuard(ReconcileContext context, BrokerSnapshot snapshot) {
        this.context = context;
        this.snapshot = snapshot;
    }

    /** Fails with a {@link Problem} if the declaration breaks a rule. Its objects must have been read. */
    Completable check(Resource resource, Declaration declaration, ObjectOwners owners) {
        ObjectKey object = declaration.key();
        if (object.type() != ObjectType.USERS
                || context.admission.tenantOf(resource).isEmpty()
                || snapshot.row(object).isPresent()) {
            return checkRows(resource, declaration, owners);
        }
        // A tenant may create a user only if the name of its twin is not taken.
        return snapshot.load(Stream.of(Rotation.twinOf(object)))
                .andThen(Completable.defer(() -> checkRows(resource, declaration, owners)));
    }

    private Completable checkRows(Resource resource, Declaration declaration, ObjectOwners owners) {
        ObjectKey object = declaration.key();
        List<Resource> others = object.type() == ObjectType.USERS
                ? owners.others(resource, object).toList()
                : List.of();
        Optional<ReadyState> refusal = new UserRules(context.admission.tenants(), context.brokerId, snapshot)
                .refusalOf(resource, declaration, others);
        if (refusal.isPresent()) {
            if (resource.claims().hasRead()) {
                // An earlier release's status names no broker. The one that reports this refusal does, and may prove
                // the claim.
                context.retryLater(resource);
            }
            return Completable.error(new Problem(refusal.get()));
        }
        Optional<Quota> unfilled =
                context.admission.tenantOf(resource).flatMap(tenant -> Quota.of(tenant, object.type()));
        if (unfilled.isEmpty() || snapshot.row(object).isPresent()) {
            return Completable.complete();
        }
        Single<Quota> quota = quotas.computeIfAbsent(
                new Counted(resource.namespace(), object.type()),
                counted -> snapshot.api
                        .list(counted.type(), unfilled.get()::count)
                        .toSingleDefault(unfilled.get())
                        .cache());
        return quota.mapOptional(filled -> filled.admit(resource, object)).flatMapCompletable(exceeded -> {
            // Nothing tells this resource when another object has gone.
            context.retryLater(resource);
            return Completable.error(new Problem(exceeded));
        });
    }
}
