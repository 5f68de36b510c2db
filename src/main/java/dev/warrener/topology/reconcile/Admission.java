package dev.warrener.topology.reconcile;

import dev.warrener.kube.Ref;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.access.Target;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Tenant;
import dev.warrener.topology.model.Tenants;
import dev.warrener.topology.tenant.SpecRules;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Decides who may use the broker of one reconcile. Its answers are kept until that reconcile ends. */
public final class Admission {
    private final Ref ref;
    private final Target target;
    private final String brokerId;
    private final BrokerResolver resolver;
    private final Map<String, Optional<Target.Denial>> denials = new HashMap<>();
    private final Map<String, Boolean> allowedByCluster = new HashMap<>();
    private final Map<Ref, Tenants> tenantsByReference = new HashMap<>();
    private final IdentityHashMap<Resource, Optional<ReadyState>> tenantRefusals = new IdentityHashMap<>();

    Admission(Ref ref, Target target, String brokerId, BrokerResolver resolver) {
        this.ref = ref;
        this.target = target;
        this.brokerId = brokerId;
        this.resolver = resolver;
    }

    /** Why resources in the namespace may not use the reference that is being reconciled, if they may not. */
    public Optional<Target.Denial> denial(String namespace) {
        return denials.computeIfAbsent(namespace, target::denialFor);
    }

    /** Why the resource may not use its broker. A tenant may delete any resource: its objects are checked one by one. */
    public Optional<Target.Denial> denial(Resource resource) {
        return denial(resource.namespace())
                .or(() -> tenantOf(resource)
                        .filter(tenant -> !resource.deleting())
                        .flatMap(tenant -> tenantRefusals.computeIfAbsent(resource, new SpecRules(tenant)::refusalOf))
                        .map(refusal -> new Target.Denial(refusal, true)));
    }

    public Tenants tenants() {
        return target instanceof Target.Present present ? present.tenants() : Tenants.NONE;
    }

    public Optional<Tenant> tenantOf(Resource resource) {
        return tenants().named(resource.namespace());
    }

    Tenants tenantsOf(Ref reference) {
        return reference.equals(ref) ? tenants() : tenantsByReference.computeIfAbsent(reference, resolver::tenantsOf);
    }

    /** Whether the resource is one for the step that creates and updates objects. */
    public boolean isToApply(Resource resource) {
        return !resource.deleting() && allows(resource);
    }

    public boolean allows(Resource resource) {
        return denial(resource).isEmpty();
    }

    /** Only one cluster can have the broker's ID, so its answers are cached by namespace alone. */
    boolean allows(Ref reference, String namespace) {
        if (reference.equals(ref)) {
            return denial(namespace).isEmpty();
        }
        Function<String, Boolean> ask = name -> resolver.allows(reference, name);
        return BrokerResolver.brokerIdOf(reference).equals(brokerId)
                && allowedByCluster.computeIfAbsent(namespace, ask);
    }
}
