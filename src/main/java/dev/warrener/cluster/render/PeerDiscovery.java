package dev.warrener.cluster.render;

import dev.warrener.broker.Version;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.apply.Desired;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;

/** The pods' account, and the rights that brokers before 4.1 need to find their peers. */
public final class PeerDiscovery {
    public static final Version NEEDS_NO_RIGHTS_FROM = new Version(4, 1, 0);

    private static final String RBAC_GROUP = "rbac.authorization.k8s.io";

    private PeerDiscovery() {}

    public static Desired serviceAccount(ClusterModel model) {
        ServiceAccount account = new ServiceAccountBuilder()
                .withMetadata(ChildMetadata.of(model, model.names().serviceAccount()))
                .build();
        return Desired.of(Kind.SERVICE_ACCOUNT, Json.tree(account));
    }

    public static Desired role(ClusterModel model) {
        Role role = new RoleBuilder()
                .withMetadata(ChildMetadata.of(model, model.names().role()))
                .withRules(rule("endpoints", "get"), rule("events", "create"))
                .build();
        return Desired.of(Kind.ROLE, Json.tree(role));
    }

    public static Desired roleBinding(ClusterModel model) {
        Names names = model.names();
        RoleBinding binding = new RoleBindingBuilder()
                .withMetadata(ChildMetadata.of(model, names.roleBinding()))
                .withNewRoleRef(RBAC_GROUP, Kind.ROLE.name(), names.role().name())
                .addNewSubject(
                        null,
                        Kind.SERVICE_ACCOUNT.name(),
                        names.serviceAccount().name(),
                        names.namespace())
                .build();
        return Desired.of(Kind.ROLE_BINDING, Json.tree(binding));
    }

    private static PolicyRule rule(String resource, String verb) {
        return new PolicyRuleBuilder()
                .withApiGroups("")
                .withResources(resource)
                .withVerbs(verb)
                .build();
    }
}
