package dev.warrener.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@OnApiServer
@Isolated("Its operator would act on every other test's clusters")
class AllNamespacesIT {
    @Test
    void withNoScopeEvenANewNamespaceIsServed(TestNamespace namespace) {
        OperatorProcess operator = namespace.operator().env("OPERATOR_SCOPE_NAMESPACE", "");
        namespace.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata: {name: %s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: warrener}
                subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: '%s'}]
                """.formatted(namespace.name(), operator.user()));
        operator.start();

        try (TestNamespace later = TestNamespace.create("later")) {
            later.apply(SettingsIT.CLUSTER);
            later.await("StatefulSet", "mq-server");
            assertThat(operator.log()).contains("serves all namespaces");
        } finally {
            namespace.delete("ClusterRoleBinding", namespace.name());
        }
    }
}
