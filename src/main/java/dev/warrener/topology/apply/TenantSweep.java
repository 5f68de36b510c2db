package dev.warrener.topology.apply;

import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.Events;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Tenant;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.reconcile.BrokerApi;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.tenant.RemainingLogins;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Keeps the tenants' limits in force where no Vhost does, and tells the cluster's owner of logins that reach further than
 * {@code spec.tenants} now allows.
 */
public record TenantSweep(ReconcileContext context, BrokerApi api) {
    private static final Logger LOG = LoggerFactory.getLogger(TenantSweep.class);

    /** A sweep also needs it after the last tenant has been taken away. */
    public static boolean isDue(ReconcileContext context) {
        return context.sweep
                && (!context.admission.tenants().byNamespace().isEmpty()
                        || context.queue.resources().all().stream()
                                .anyMatch(resource -> resource.kind().type() == ObjectType.USERS
                                        && !context.admission.allows(resource)
                                        && resource.status().has("confined")));
    }

    /** A failure is left to the next sweep, so that it holds up no resource. */
    public Completable run(KubeObject cluster) {
        return Completable.concatArrayDelayError(enforceLimits(cluster), warnOfLogins(cluster))
                .doOnError(error -> LOG.warn(
                        "{}: the tenants are not checked: {}",
                        cluster,
                        Problem.stateOf(error).message()))
                .onErrorComplete();
    }

    private Completable enforceLimits(KubeObject cluster) {
        if (context.admission.tenants().byNamespace().values().stream()
                .allMatch(tenant -> tenant.limits().isEmpty())) {
            return Completable.complete();
        }
        Map<String, JsonNode> limits = new TreeMap<>();
        return api.list(ObjectType.VHOSTS, row -> limits.put(Json.text(row, "/name"), Json.object()))
                .andThen(api.list(
                        ObjectType.VHOST_LIMITS, row -> limits.replace(Json.text(row, "/vhost"), row.path("value"))))
                .andThen(Flowable.fromIterable(limits.entrySet()))
                .concatMapCompletableDelayError(vhost -> Flowable.fromIterable(Tenant.Limit.IN_VHOST)
                        .concatMapCompletable(limit -> enforce(cluster, vhost.getKey(), limit, vhost.getValue())));
    }

    private Completable enforce(KubeObject cluster, String name, Tenant.Limit limit, JsonNode limits) {
        ObjectKey vhost = ObjectType.VHOSTS.of(name);
        long live = limits.path(limit.inBroker()).asLong(-1);
        Optional<Integer> most = context.admission.tenants().limitIn(name, limit);
        // A Vhost may ask for less.
        if (most.isEmpty()
                || vhost.flaw().isPresent()
                || live == most.get()
                || (live >= 0
                        && live < most.get()
                        && !context.ownerLookup.owners().of(vhost).isEmpty())) {
            return Completable.complete();
        }
        Call put = Call.put(
                ObjectType.VHOST_LIMITS.of(name).path(limit.inBroker()),
                Json.object().put("value", most.get()));
        String what = "set %s of %s to %d".formatted(limit.inBroker(), vhost, most.get());
        return api.write(put)
                .flatMapCompletable(reply -> reply.isSuccess()
                        ? context.dependencies
                                .events()
                                .logAndRecord(cluster, Events.Notice.normal("TenantLimitSet", what))
                        : Completable.error(api.failure(what, reply, List.of())));
    }

    private Completable warnOfLogins(KubeObject cluster) {
        RemainingLogins logins = new RemainingLogins(context.admission.tenants());
        ObjectOwners owners = context.ownerLookup.owners();
        Completable permissions = api.list(ObjectType.PERMISSIONS, row -> {
            ObjectKey permission = ObjectType.PERMISSIONS.keyOf(row);
            if (owners.of(permission).isEmpty()) {
                logins.addPermission(permission);
            }
        });
        return api.list(ObjectType.USERS, logins::addUser)
                .andThen(Completable.defer(() -> logins.hasUsers() ? permissions : Completable.complete()))
                .andThen(Maybe.defer(() -> Maybe.fromOptional(logins.warning())))
                .flatMapCompletable(warning -> context.dependencies
                        .events()
                        .logAndRecord(cluster, Events.Notice.warning("LoginsRemain", warning)));
    }
}
