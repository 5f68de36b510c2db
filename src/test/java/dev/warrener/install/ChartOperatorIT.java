package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Commands;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The operator with the rights and the settings that the chart gives it. */
@OnApiServer
class ChartOperatorIT {
    private static final String CLUSTER = "RabbitmqCluster";
    private static final String NO_CRDS = "--set=crds.enabled=false";
    private static final String SHRUNK = "spec.persistence.storage is lowered";

    @TempDir
    Path folder;

    private TestNamespace namespace;

    @BeforeEach
    void simulateNodes(TestNamespace given) {
        namespace = given;
        namespace.kubelet();
    }

    @Test
    void withoutTopologyItServesAUsersChartThroughAShrinkAndARollback() throws IOException {
        try (var install = new ConfinedInstall(namespace, NO_CRDS, "--set=topology.enabled=false")) {
            OperatorProcess operator = install.run("warrener", folder);
            for (Helm helm : Helm.versions()) {
                String name = "mq-" + Helm.versions().indexOf(helm);
                Helm.Release application = installUsersChart(helm, name);
                namespace.awaitReady(name);
                JsonNode pod = uid("Pod", name + "-server-0");

                assertThat(application.upgrade(usersChart(), "--set=storage=4Gi"))
                        .contains(SHRUNK);
                assertThat(namespace
                                .awaitCondition(name, "Stalled", "True")
                                .get("message")
                                .asString())
                        .contains("spec.persistence.storage");
                application.rollback(1);

                assertThat(namespace.awaitReady(name).at("/status/refusals")).isEmpty();
                assertThat(uid("Pod", name + "-server-0")).isEqualTo(pod);
            }
            operator.awaitQuiet();

            assertNothingWasForbidden(install);
            assertThat(install.requests())
                    .extracting(AuditLog.Request::resource)
                    .contains("rabbitmqclusters", "leases")
                    .doesNotContain("queues", "users", "vhosts", "superstreams");
        }
    }

    @LongScenario
    @Test
    void aDeniedShrinkFailsTheUsersUpgradeAndLeavesItsRollbackPossible() throws IOException {
        try (var install = new ConfinedInstall(namespace, NO_CRDS, "--set=admission.storageShrink=deny")) {
            for (Helm helm : Helm.versions()) {
                Helm.Release application =
                        installUsersChart(helm, "mq-" + Helm.versions().indexOf(helm));

                Commands.Result upgrade = application.attemptUpgrade(usersChart(), "--set=storage=4Gi");
                assertThat(upgrade.status()).isNotZero();
                assertThat(upgrade.output()).contains(install.home.name(), "denied", SHRUNK);

                application.rollback(1);
                assertThat(namespace
                                .get(CLUSTER, application.name())
                                .at("/spec/persistence/storage")
                                .asString())
                        .isEqualTo("8Gi");
            }
        }
    }

    @Test
    @LongScenario
    void eachShardServesItsClustersAndTheirTopologyAndAMoveDeletesNothing() throws IOException {
        String shards = """
                --set-json=shards=[{"name": "gold", "selector": "tier=gold"}, {"name": "rest", "selector": "tier!=gold"}]""";
        try (var install = new ConfinedInstall(namespace, NO_CRDS, shards)) {
            // The topology's own labels point to the wrong shard. At zero replicas it gets a status without a broker.
            declare("other", "{}", "{tier: gold}");
            declare("idle", "{tier: gold}", "{}");
            namespace.apply(
                    "{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: mq, labels: {tier: gold}}}");
            OperatorProcess gold = install.run("warrener-gold", folder);
            namespace.awaitReady("mq");
            awaitTopologyServed("idle");
            gold.awaitQuiet();
            assertThat(install.requests()).noneMatch(request -> request.name().startsWith("other"));

            namespace.patch(CLUSTER, "other", "metadata: {labels: {tier: gold}}");
            awaitTopologyServed("other");

            OperatorProcess rest = install.run("warrener-rest", folder);
            assertThat(install.home
                            .await("Lease", "warrener-leader-rest")
                            .at("/spec/holderIdentity")
                            .asString())
                    .startsWith("warrener-rest");
            assertThat(install.home
                            .get("Lease", "warrener-leader-gold")
                            .at("/spec/holderIdentity")
                            .asString())
                    .startsWith("warrener-gold");
            JsonNode pod = uid("Pod", "mq-server-0");
            for (String cluster : List.of("mq", "other")) {
                namespace.patch(CLUSTER, cluster, "metadata: {labels: {tier: null}}");
            }
            Wait.until("the new shard has it", () -> reportsOn(rest, "mq") && !reportsOn(gold, "mq"));
            gold.stop();
            namespace.patch(CLUSTER, "mq", "spec: {service: {type: NodePort}}");
            namespace.awaitReady("mq");
            rest.awaitQuiet();

            assertThat(uid("Pod", "mq-server-0")).isEqualTo(pod);
            assertThat(install.requests()).noneMatch(request -> request.verb().startsWith("delete"));
            assertThat(namespace
                            .get("Queue", "other")
                            .at("/metadata/deletionTimestamp")
                            .isMissingNode())
                    .isTrue();

            // Its shard is stopped, but once its cluster is gone it is every shard's.
            namespace.patch("Queue", "idle", "metadata: {finalizers: [deletion.finalizers.queues.rabbitmq.com]}");
            namespace.patch(CLUSTER, "idle", "metadata: {finalizers: null}");
            namespace.delete(CLUSTER, "idle");
            namespace.delete("Queue", "idle");
            namespace.awaitGone("Queue", "idle");
            assertNothingWasForbidden(install);
        }
    }

    private void declare(String name, String clusterLabels, String topologyLabels) {
        namespace.apply("""
                {apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: %1$s, labels: %2$s}, spec: {replicas: 0}}
                ---
                apiVersion: rabbitmq.com/v1beta1
                kind: Queue
                metadata: {name: %1$s, labels: %3$s}
                spec: {name: q, rabbitmqClusterReference: {name: %1$s}}
                ---
                apiVersion: rabbitmq.com/v1alpha1
                kind: SuperStream
                metadata: {name: %1$s, labels: %3$s}
                spec: {name: s, partitions: 1, rabbitmqClusterReference: {name: %1$s}}
                """.formatted(name, clusterLabels, topologyLabels));
    }

    private void awaitTopologyServed(String name) {
        for (String kind : List.of("Queue", "SuperStream")) {
            namespace.await(
                    kind,
                    name,
                    "has a status",
                    found -> found.path("status").toString().contains("scaled to zero"));
        }
    }

    private static boolean reportsOn(OperatorProcess operator, String cluster) {
        return operator.metrics().text().contains("cluster_name=\"" + cluster + "\"");
    }

    /** But for the look at upstream's Leases and webhooks, which a confined operator does without. */
    private static void assertNothingWasForbidden(ConfinedInstall install) {
        assertThat(install.requests())
                .filteredOn(request -> request.code() == 403)
                .allMatch(request -> request.resource().endsWith("webhookconfigurations")
                        || (request.resource().equals("leases")
                                && !request.isWrite()
                                && !request.name().startsWith("warrener")));
    }

    private JsonNode uid(String kind, String name) {
        return namespace.get(kind, name).at("/metadata/uid");
    }

    private Helm.Release installUsersChart(Helm helm, String name) throws IOException {
        Path templates = Files.createDirectories(Path.of(usersChart(), "templates"));
        Files.writeString(templates.resolveSibling("Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
        Files.writeString(templates.resolve("cluster.yaml"), """
                apiVersion: rabbitmq.com/v1beta1
                kind: RabbitmqCluster
                metadata:
                  name: {{ .Release.Name }}
                spec:
                  persistence:
                    storage: {{ .Values.storage }}
                """);
        Helm.Release release = helm.release(name, namespace.name());
        release.install(usersChart(), "--set=storage=8Gi");
        Wait.until(
                "the policy is in force",
                () -> Commands.run(
                                "kubectl",
                                "patch",
                                "rabbitmqcluster",
                                name,
                                "--namespace=" + namespace.name(),
                                "--dry-run=server",
                                "--type=merge",
                                "--patch={\"spec\": {\"persistence\": {\"storage\": \"1Gi\"}}}")
                        .output()
                        .contains(SHRUNK));
        return release;
    }

    private String usersChart() {
        return folder.resolve("shop").toString();
    }
}
