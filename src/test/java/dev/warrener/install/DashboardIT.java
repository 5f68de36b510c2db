package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Backups;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard's queries and the alert rules, on a real Prometheus that scrapes working operators. */
@OnApiServer
class DashboardIT {
    private static final String KIND = "RabbitmqCluster";
    private static final String NO_LEADER = "Jobs with no leader";
    private static final String NEW_CONFIGURATION = "spec: {rabbitmq: {additionalConfig: heartbeat = 20}}";

    /** No test can make sure that a scrape catches these above zero. */
    private static final List<String> FLEETING = List.of("warrener_reconciles_running", "jvm_gc_pause");

    @TempDir
    Path folder;

    private TestNamespace namespace;

    @BeforeEach
    void startPods(TestNamespace given) {
        namespace = given;
        namespace.kubelet();
    }

    @Test
    void everyQueryAndRuleSeesWhatItIsMeantTo() throws IOException {
        OperatorProcess operator = namespace.operator().env("SYNC_PERIOD", "1s").launch();
        try (Prometheus prometheus = new Prometheus(folder, Map.of("warrener", List.of(operator)));
                DashboardBroker broker = new DashboardBroker()) {
            Dashboard dashboard = Dashboard.on(prometheus);
            prometheus.await("warrener_leader == 1");
            create(namespace, "blocked", "replicas: 3");
            create(namespace, "paused", "rollout: {paused: true}");
            create(namespace, "noisy", "service: {annotations: {lb.test/scheme: internal}}");
            create(namespace, "refused", "service: {annotations: {not a key: x}}");
            driftAndFail(broker, prometheus);
            // Simulated pods have no broker to say that a restart is safe.
            reconfigure("blocked");
            reconfigure("paused");
            // A rate needs the server to object a second time.
            prometheus.await("warrener_api_errors_total{code='422'}");
            namespace.patch(KIND, "refused", "spec: {service: {annotations: {not a key: y}}}");
            stormUntil(
                    prometheus,
                    AlertRule.named("WarrenerReconcileStorm").hastened()
                            + " and on (cluster_name) warrener_cluster_condition{cluster_name='noisy'}",
                    AlertRule.named("WarrenerWriteStorm").hastened());
            fight();

            Wait.untilAsserted(() -> {
                assertThat(dashboard.shows("Clusters")).containsExactly("4");
                assertThat(dashboard.shows("Stalled")).containsExactly("1");
                assertThat(dashboard.shows("Restart pending")).containsExactly("2");
                assertThat(dashboard.shows(NO_LEADER)).containsExactly("0");
                assertThat(dashboard.shows("Fights", "cluster_name")).containsExactly("noisy 1");
                assertThat(dashboard.shows("Refusals", "cluster_name", "reason"))
                        .containsExactly("refused RejectedByAPIServer 1");
                assertThat(dashboard.shows("Pending restarts", "cluster_name", "state"))
                        .containsExactlyInAnyOrder("blocked due 3", "paused paused 1");
                assertThat(alerts(prometheus))
                        .containsExactlyInAnyOrder("WarrenerClusterStalled refused", "WarrenerRestartBlocked blocked");
            });

            namespace.patch(KIND, "paused", "spec: {rollout: {paused: false}}");
            prometheus.await("warrener_pod_restarts_total == 1");
            leaveBackups(operator);
            Dashboard.queries().stream()
                    .filter(query -> !query.panel().equals(NO_LEADER))
                    .forEach(query -> Wait.untilAsserted(() -> assertHasData(dashboard, query)));

            for (String kind : List.of(KIND, Backups.KIND, "RabbitmqBackupSchedule")) {
                namespace
                        .list(kind)
                        .forEach(resource -> namespace.delete(
                                kind, resource.at("/metadata/name").asString()));
            }
            Wait.untilAsserted(() -> assertThat(operator.metrics().text()).doesNotContain("cluster_name="));
            Wait.untilAsserted(() -> assertThat(dashboard.shows("Clusters")).containsExactly("0"));

            operator.stop();
            Wait.untilAsserted(() -> {
                assertThat(dashboard.shows(NO_LEADER)).containsExactly("1");
                assertThat(dashboard.shows("Stalled")).isEmpty();
                assertThat(alerts(prometheus)).contains("WarrenerNoLeader warrener");
            });
        }
    }

    @Test
    @LongScenario
    void shardsAndStandbysAreCountedOnceAndAlertedOnApart() throws IOException {
        try (TestNamespace other = TestNamespace.create("othershard")) {
            other.kubelet();
            OperatorProcess leader = electing(namespace).start();
            OperatorProcess standby = electing(namespace);
            OperatorProcess otherLeader = electing(other).start();
            Map<String, List<OperatorProcess>> jobs =
                    Map.of("ops/east", List.of(leader, standby), "ops/west", List.of(otherLeader));
            try (Prometheus prometheus = new Prometheus(folder, jobs)) {
                Dashboard dashboard = Dashboard.on(prometheus);
                prometheus.await("warrener_leader{job='ops/east'} == 1");
                standby.start();
                create(namespace, "a.b", "{}");
                create(namespace, "blocked", "replicas: 3");
                create(other, "blocked", "{}");
                reconfigure("blocked");

                Wait.untilAsserted(() -> {
                    assertThat(dashboard.shows("Leadership", "job"))
                            .containsExactlyInAnyOrder("ops/east 1", "ops/east 0", "ops/west 1");
                    assertThat(dashboard.shows("Clusters")).containsExactly("3");
                    assertThat(alerts(prometheus))
                            .containsExactlyInAnyOrder("WarrenerClusterStalled a.b", "WarrenerRestartBlocked blocked");
                    assertThat(dashboard.options("job")).containsExactly("ops/east", "ops/west");
                    assertThat(dashboard.choose("job", "ops/west").options("namespace"))
                            .containsExactly(other.name());
                    assertThat(dashboard.choose("job", "ops/east").shows("Clusters"))
                            .containsExactly("2");
                    assertThat(dashboard.choose("namespace", other.name()).shows("Stalled"))
                            .containsExactly("0");
                });

                String pendingSince = "ALERTS_FOR_STATE{cluster_name!=''}";
                List<Prometheus.Series> before = prometheus.now(pendingSince);
                leader.stop();
                otherLeader.stop();
                prometheus.await("warrener_cluster_outdated_pods{instance='%s'}".formatted(standby.metricsAddress()));
                Wait.untilAsserted(() -> {
                    assertThat(dashboard.shows("Clusters")).containsExactly("2");
                    assertThat(dashboard.shows(NO_LEADER)).containsExactly("1");
                    assertThat(alerts(prometheus))
                            .contains("WarrenerNoLeader ops/west")
                            .doesNotContain("WarrenerNoLeader ops/east");
                });
                assertThat(prometheus.now(pendingSince)).hasSize(2).containsExactlyInAnyOrderElementsOf(before);

                create(namespace, "noisy", "{}");
                stormUntil(
                        prometheus,
                        "ALERTS{alertname='WarrenerReconcileStorm', cluster_name='noisy'}",
                        "ALERTS{alertname='WarrenerWriteStorm', job='ops/east'}");
                assertThat(alerts(prometheus)).doesNotContain("WarrenerReconcileStorm blocked");
            }
        }
    }

    /** Simulated pods can prove no backup, so the status of that one is written here. The other fails for real. */
    private void leaveBackups(OperatorProcess operator) {
        Backups backups = new Backups(namespace, Backups.IN_STORE);
        backups.create("earlier", "contents: Everything");
        namespace.awaitCondition(Backups.KIND, "earlier", "Stalled", "True");
        Wait.until("the backup counts as proved", () -> {
            namespace.patchStatus(
                    Backups.KIND,
                    "earlier",
                    "status: {phase: Ready, completedAt: '2020-01-01T00:00:00Z', sizeBytes: 9, stoppedSeconds: 9}");
            return operator.metrics().text().contains("warrener_backup_size_bytes");
        });
        backups.create("later", "timeoutSeconds: 1");
        backups.awaitFailed("later", "DeadlineExceeded");
        namespace.apply("""
                apiVersion: warrener.dev/v1alpha1
                kind: RabbitmqBackupSchedule
                metadata: {name: misspelt}
                spec: {schedule: nightly, cluster: mq, repository: {secretName: store}}
                """);
    }

    private static void assertHasData(Dashboard dashboard, Dashboard.Query query) {
        List<Prometheus.Series> result = dashboard.history(query);
        assertThat(result).as("%s", query).isNotEmpty();
        // A backup that is made by hand has no schedule.
        for (String label : query.labelsInLegend().stream()
                .filter(label -> !label.equals("schedule"))
                .toList()) {
            assertThat(result)
                    .as("%s", query)
                    .noneMatch(series -> series.label(label).isEmpty());
        }
        if (FLEETING.stream().noneMatch(query.expression()::contains)) {
            assertThat(result.stream().flatMap(series -> series.values().stream()))
                    .as("%s", query)
                    .anyMatch(value -> value > 0);
        }
    }

    /** Those that are pending or firing, each with its cluster, or else its job. */
    private static List<String> alerts(Prometheus prometheus) {
        return prometheus.now("ALERTS").stream()
                .map(alert -> alert.label("alertname") + " "
                        + alert.label(alert.labels().has("cluster_name") ? "cluster_name" : "job"))
                .toList();
    }

    /** The Lease is long, so that a busy machine does not change the leader. One that stops hands it over at once. */
    private static OperatorProcess electing(TestNamespace namespace) {
        return namespace
                .operator()
                .flag("--leader-elect", "true")
                .env("LEASE_DURATION", "90")
                .env("RENEW_DEADLINE", "60");
    }

    private static void create(TestNamespace namespace, String name, String spec) {
        namespace.apply("""
                apiVersion: rabbitmq.com/v1beta1
                kind: RabbitmqCluster
                metadata: {name: %s}
                spec:
                  %s
                """.formatted(name, spec));
    }

    private void reconfigure(String cluster) {
        namespace.awaitReady(cluster);
        namespace.patch(KIND, cluster, NEW_CONFIGURATION);
    }

    private void driftAndFail(DashboardBroker broker, Prometheus prometheus) {
        namespace.apply("""
                apiVersion: v1
                kind: Secret
                metadata: {name: broker}
                stringData: {uri: "%s", username: operator, password: secret}
                ---
                apiVersion: rabbitmq.com/v1beta1
                kind: Vhost
                metadata: {name: vhost}
                spec: {name: %s, rabbitmqClusterReference: {connectionSecret: {name: broker}}}
                """.formatted(broker.uri(), DashboardBroker.VHOST));
        namespace.awaitCondition("Vhost", "vhost", "Ready", "True");
        broker.hasVhost = false;
        prometheus.await("warrener_topology_drift_repairs_total{kind='Vhost'} == 1");
        broker.failing = true;
        prometheus.await("warrener_broker_errors_total{cause='server_error'} > 0");
        prometheus.await("warrener_queue_depth{controller='topology'} > 0");
        broker.failing = false;
    }

    /** Edits the noisy cluster as fast as the operator follows, until each query has a result. */
    private void stormUntil(Prometheus prometheus, String... queries) {
        Wait.patiently("the storm shows in " + List.of(queries))
                .atMost(Duration.ofMinutes(6))
                .until(() -> {
                    if (List.of(queries).stream()
                            .noneMatch(query -> prometheus.now(query).isEmpty())) {
                        return true;
                    }
                    String edit = "spec: {service: {annotations: {lb.test/edit: '%s'}}}";
                    namespace.patch(KIND, "noisy", edit.formatted(UUID.randomUUID()));
                    namespace.awaitObserved("noisy");
                    return false;
                });
    }

    private void fight() {
        namespace.awaitObserved("noisy");
        for (int round = 0; round < 3; round++) {
            namespace.patch("Service", "noisy", "metadata: {annotations: {lb.test/scheme: public}}");
            namespace.await(
                    "Service",
                    "noisy",
                    "is repaired",
                    service -> service.at("/metadata/annotations")
                            .path("lb.test/scheme")
                            .asString()
                            .equals("internal"));
        }
    }
}
