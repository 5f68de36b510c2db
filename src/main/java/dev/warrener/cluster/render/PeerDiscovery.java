package dev.warrener.cluster.render;

import dev.warrener.broker.Version;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.apply.Desired;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import tools.jackson.databind.node.ObjectNode;

/** The pods' account, and the rights that brokers before 4.1 need to find their peers. */
public final class PeerDiscovery {
    public static final Version NEEDS_NO_RIGHTS_FROM = new Version(4, 1, 0);

    private static final String RBAC_GROUP = "rbac.authorization.k8s.io";

    public static Desired serviceAccount(ClusterModel model) {
        ObjectNode metadata = Json.tree(ChildMetadata.of(model, model.names().serviceAccount()));
        return Desired.of(Kind.SERVICE_ACCOUNT, Json.object().set("metadata", metadata));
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
        String account = names.serviceAccount().name();
        RoleBinding binding = new RoleBindingBuilder()
                .withMetadata(ChildMetadata.of(model, names.roleBinding()))
                .withNewRoleRef(RBAC_GROUP, Kind.ROLE.name(), names.role().name())
                .addNewSubject(null, Kind.SERVICE_ACCOUNT.name(), account, names.namespace())
                .build();
        return Desired.of(Kind.ROLE_BINDING, Json.tree(binding));
    }

    private static PolicyRule rule(String resource, String verb) {
        PolicyRuleBuilder inCoreGroup = new PolicyRuleBuilder().withApiGroups("");
        return inCoreGroup.withResources(resource).withVerbs(verb).build();
    }
}
