package dev.warrener.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorAccount;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@OnApiServer
@Isolated("An upstream operator's Lease holds up every operator that may see it")
class UpstreamHandoverIT {
    private static final String LEASE = "rabbitmq-cluster-operator-leader-election";
    private static final String TOPOLOGY_LEASE = "messaging-topology-operator-leader-election";
    private static final String RESOURCES = """
            {apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: mq}, spec: {}}
            ---
            apiVersion: rabbitmq.com/v1beta1
            kind: Queue
            metadata: {name: mq}
            spec: {name: q, rabbitmqClusterReference: {name: none}}
            ---
            apiVersion: rabbitmq.com/v1alpha1
            kind: SuperStream
            metadata: {name: mq}
            spec: {name: s, partitions: 1, rabbitmqClusterReference: {name: none}}
            """;

    @Test
    void anUpstreamOperatorAndItsWebhooksAreNamedAndNotFought(TestNamespace namespace) {
        OperatorProcess operator = namespace.operator();
        namespace.apply(SettingsIT.CLUSTER);
        hold(namespace);
        OperatorAccount.grantOperatorRightsEverywhere(namespace, operator.user());
        namespace.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: {name: %1$s}
                webhooks:
                  - name: clusters.upstream.example
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    rules: [{apiGroups: [rabbitmq.com], apiVersions: ['*'], operations: [UPDATE], resources: [rabbitmqclusters]}]
                    clientConfig:
                      service: {namespace: %1$s, name: gone, path: /validate-rabbitmq-com-v1beta1-rabbitmqcluster}
                """.formatted(namespace.name()));
        try {
            operator.start();
            Wait.untilAsserted(() -> assertThat(namespace.list("Event"))
                    .extracting(event -> event.path("message").asString())
                    .anyMatch(message -> message.contains("scale deployment/rabbitmq-cluster-operator --replicas=0")));
            assertThat(operator.metrics().sum("warrener_upstream_present", "what=lease"))
                    .isEqualTo(1);
            assertThat(namespace.auditLog().beginning().writes())
                    .extracting(AuditLog.Request::resource)
                    .containsOnly("events");

            namespace.patch("Lease", LEASE, "spec: {leaseDurationSeconds: 1}");
            assertThat(namespace
                            .awaitCondition("mq", "ReconcileSuccess", "False")
                            .path("message")
                            .asString())
                    .contains("clusters.upstream.example", "Delete that operator's");
            Wait.untilAsserted(() -> assertThat(operator.log())
                    .containsOnlyOnce("kubectl delete validatingwebhookconfigurations " + namespace.name()));

            namespace.delete("ValidatingWebhookConfiguration", namespace.name());
            namespace.await("StatefulSet", "mq-server");
        } finally {
            namespace
                    .client()
                    .admissionRegistration()
                    .v1()
                    .validatingWebhookConfigurations()
                    .withName(namespace.name())
                    .delete();
            namespace.delete("Lease", LEASE);
        }
    }

    @Test
    @LongScenario
    void anUpstreamOperatorThatComesBackIsGivenWayUnlessItServesOthers(TestNamespace namespace) {
        OperatorProcess operator = namespace.startOperator();
        hold(namespace);
        try {
            assertThat(operator.awaitExit()).isEqualTo(1);
            assertThat(operator.log()).contains("Ending, so as not to fight it");

            operator.env("BESIDE_UPSTREAM", "true").start();
            namespace.apply(SettingsIT.CLUSTER);
            namespace.await("StatefulSet", "mq-server");
        } finally {
            namespace.delete("Lease", LEASE);
        }
    }

    @Test
    @LongScenario
    void aTenantsLeaseHoldsUpOnlyTheNamespacesThatItsAccountsReach(TestNamespace home) {
        try (TestNamespace tenant = TestNamespace.create("tenant");
                TestNamespace reached = TestNamespace.create("reached");
                TestNamespace other = TestNamespace.create("other")) {
            OperatorProcess operator =
                    home.operator().alsoWatching(tenant).alsoWatching(reached).alsoWatching(other);
            OperatorAccount.grantOperatorRightsEverywhere(home, operator.user());
            bind(tenant, "RoleBinding", "warrener", tenant);
            bind(reached, "RoleBinding", "warrener", tenant);
            bind(other, "RoleBinding", "view", tenant);
            try {
                hold(tenant, LEASE, now());
                hold(tenant, TOPOLOGY_LEASE, now());
                // The server stores this as a time in the year 10000.
                hold(other, LEASE, "9999-12-31T23:59:59.000000-23:00");
                Stream.of(tenant, reached, other).forEach(namespace -> namespace.apply(RESOURCES));
                operator.start();

                awaitServed(other);
                Stream.of(tenant, reached).forEach(UpstreamHandoverIT::awaitNotice);
                operator.awaitQuiet();
                Stream.of(tenant, reached).forEach(namespace -> assertUntouched(namespace, "mq"));

                tenant.delete("Lease", LEASE);
                tenant.delete("Lease", TOPOLOGY_LEASE);
                Stream.of(tenant, reached).forEach(UpstreamHandoverIT::awaitServed);

                hold(tenant, LEASE, now());
                hold(tenant, TOPOLOGY_LEASE, now());
                Wait.until(
                        "both are seen", () -> operator.metrics().sum("warrener_upstream_present", "what=lease") == 2);
                Stream.of(reached, other)
                        .forEach(namespace -> namespace.apply(RESOURCES.replace("name: mq", "name: later")));
                other.await("StatefulSet", "later-server");
                other.awaitCondition("Queue", "later", "Ready", "False");
                operator.awaitQuiet();
                assertUntouched(reached, "later");
                assertThat(operator.isAlive()).isTrue();
            } finally {
                Stream.of(LEASE, TOPOLOGY_LEASE).forEach(lease -> release(tenant, lease));
                release(other, LEASE);
            }
        }
    }

    @Test
    @LongScenario
    void aLeaseStandsForAllNamespacesIfItsRightsDoOrCannotBeRead(TestNamespace home) {
        try (TestNamespace upstream = TestNamespace.create("upstream")) {
            OperatorProcess operator = home.operator();
            home.apply("""
                    apiVersion: rbac.authorization.k8s.io/v1
                    kind: ClusterRole
                    metadata: {name: %1$s-leases}
                    rules: [{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch]}]
                    ---
                    apiVersion: rbac.authorization.k8s.io/v1
                    kind: ClusterRoleBinding
                    metadata: {name: %1$s-leases}
                    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %1$s-leases}
                    subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: '%2$s'}]
                    """.formatted(home.name(), operator.user()));
            home.apply(RESOURCES);
            try {
                hold(upstream, LEASE, now());
                operator.start();
                awaitNotice(home);
                assertThat(operator.log()).contains("Without the rights to list ClusterRoleBindings");
                assertThat(home.find("StatefulSet", "mq-server")).isEmpty();

                OperatorAccount.grantOperatorRightsEverywhere(home, operator.user());
                operator.restart();
                awaitServed(home);

                operator.env("UPSTREAM_NAMESPACES", upstream.name()).restart();
                assertThat(operator.metrics().sum("warrener_upstream_present", "what=lease"))
                        .isEqualTo(1);

                release(upstream, LEASE);
                operator.env("UPSTREAM_NAMESPACES", "").restart();
                bind(upstream, "ClusterRoleBinding", "warrener", upstream);
                hold(upstream, LEASE, now());
                assertThat(operator.awaitExit()).isEqualTo(1);
                assertThat(operator.log()).contains("Ending, so as not to fight it");
            } finally {
                release(upstream, LEASE);
            }
        }
    }

    private static void awaitServed(TestNamespace namespace) {
        namespace.await("StatefulSet", "mq-server");
        namespace.awaitCondition("Queue", "mq", "Ready", "False");
        namespace.await("Exchange", "mq-exchange");
    }

    private static void awaitNotice(TestNamespace namespace) {
        Wait.untilAsserted(() -> assertThat(namespace.list("Event"))
                .extracting(event -> event.path("reason").asString(""))
                .contains("UpstreamRunning"));
    }

    private static void assertUntouched(TestNamespace namespace, String name) {
        for (String kind : List.of("RabbitmqCluster", "Queue", "SuperStream")) {
            assertThat(namespace.get(kind, name).at("/metadata/managedFields").findValuesAsString("manager"))
                    .as("the writers of the %s in %s", kind, namespace.name())
                    .containsExactly("test");
        }
    }

    /** Gives a ClusterRole to an account of the namespace {@code to}. */
    private static void bind(TestNamespace namespace, String kind, String role, TestNamespace to) {
        namespace.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: %s
                metadata: {name: %s-upstream}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}
                subjects: [{kind: ServiceAccount, name: upstream, namespace: %2$s}]
                """.formatted(kind, to.name(), role));
    }

    private static void hold(TestNamespace namespace) {
        hold(namespace, LEASE, now());
    }

    private static void hold(TestNamespace namespace, String lease, String renewed) {
        namespace.apply("""
                apiVersion: coordination.k8s.io/v1
                kind: Lease
                metadata: {name: %s}
                spec: {holderIdentity: theirs, leaseDurationSeconds: 3600, renewTime: '%s'}
                """.formatted(lease, renewed));
    }

    private static void release(TestNamespace namespace, String lease) {
        namespace.client().leases().withName(lease).delete();
    }

    private static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replace("Z", ".000000Z");
    }
}
