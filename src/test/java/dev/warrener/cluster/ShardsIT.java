package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.testing.ApiProxy;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Interceptor.Answer;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Two shards, each with its own Lease, and the clusters that move between them or fall outside. */
@OnApiServer
class ShardsIT {
    private static final String GOLD = "{labels: {tier: gold}}";

    @Test
    void aShardKeepsNoneOfAnothersPodsAndActsOnAnArrivalOnlyOnceItHasThem(TestNamespace namespace) {
        namespace.kubelet();
        try (ApiProxy proxy = ApiProxy.open()) {
            OperatorProcess gold = shard(namespace, "gold", "tier=gold").start();
            OperatorProcess rest = shard(namespace, "rest", "tier!=gold")
                    .apiServer(proxy.url())
                    .start();
            Mq mq = Mq.create(namespace, GOLD, "replicas: 3").awaitReady();
            List<String> pods = mq.podUids();
            gold.awaitQuiet();
            assertThat(cachedBytes(rest)).isLessThan(cachedBytes(gold) / 2);

            AtomicInteger refused = new AtomicInteger();
            proxy.intercept((call, server) -> {
                boolean listsPods = call.method().equals("GET") && call.path().endsWith("/pods");
                return listsPods && refused.incrementAndGet() > 0 ? Answer.failure(500, "InternalError") : server.get();
            });
            AuditLog.Mark mark = namespace.auditLog().mark();
            namespace.patch(Mq.KIND, "mq", "metadata: {labels: {tier: silver}}");
            Wait.until("the list of pods has failed twice", () -> refused.get() > 1);
            assertThat(rest.metrics().sum("warrener_reconciles_total", "controller=cluster"))
                    .isZero();

            proxy.restore();
            namespace.await(
                    "Service",
                    "mq",
                    "has the label",
                    found -> Json.text(found, "/metadata/labels/tier").equals("silver"));
            rest.awaitQuiet();
            mq.awaitReady();
            assertThat(mq.podUids()).isEqualTo(pods);
            assertThat(mark.writes())
                    .noneMatch(write ->
                            write.verb().equals("delete") || write.resource().equals("persistentvolumeclaims"));
            assertThat(cachedBytes(gold)).isLessThan(cachedBytes(rest) / 2);

            mq.replacePod(0);
            namespace.patch(Mq.KIND, "mq", "metadata: {labels: {tier: gold}}");
            mq.edit("service: {annotations: {back: home}}").awaitReady();
            mq.replacePod(1);
            assertThat(mq.podUids()).hasSize(3).containsOnlyOnce(pods.get(2));
        }
    }

    @Test
    @LongScenario
    void aClusterInNoShardOrInTwoIsReportedOnce(TestNamespace namespace) {
        List<OperatorProcess> shards = List.of(
                shard(namespace, "gold", "tier=gold").start(),
                shard(namespace, "metals", "tier in (gold,silver)").start());
        namespace.apply(Mq.manifest("twice", GOLD, "replicas: 0"));
        namespace.apply(Mq.manifest("once", "{labels: {tier: silver}}", "replicas: 0"));
        namespace.apply(Mq.manifest("never", "{labels: {tier: wood}}", "replicas: 0"));

        Wait.untilAsserted(
                () -> assertThat(reports(namespace)).containsExactlyInAnyOrder("never NoShard", "twice SeveralShards"));
        assertThat(misassigned(shards, "none")).isOne();
        assertThat(misassigned(shards, "several")).isOne();

        namespace.patch(Mq.KIND, "never", "metadata: {labels: {tier: silver}}");
        namespace.awaitObserved("never");
        Wait.until("that fault has gone", () -> misassigned(shards, "none") == 0);

        shards.get(1).stop();
        Wait.untilAsserted(
                () -> assertThat(misassigned(shards.subList(0, 1), "none")).isEqualTo(2));
        assertThat(misassigned(shards.subList(0, 1), "several")).isZero();
    }

    private static OperatorProcess shard(TestNamespace namespace, String name, String selector) {
        namespace.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: Role
                metadata: {name: leases}
                rules: [{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, update]}]
                """);
        namespace.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: leases}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leases}
                subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:serviceaccounts:%s'}]
                """.formatted(namespace.name()));
        return namespace
                .operator()
                .flag("--leader-elect", "true")
                .flag("--shard-name", name)
                .flag("--shard-selector", selector);
    }

    private static double cachedBytes(OperatorProcess shard) {
        return shard.metrics().sum("warrener_memory_used_bytes", "by=objects");
    }

    private static double misassigned(List<OperatorProcess> shards, String count) {
        return shards.stream()
                .mapToDouble(shard -> shard.metrics().sum("warrener_clusters_misassigned", "shards=" + count))
                .sum();
    }

    private static List<String> reports(TestNamespace namespace) {
        return namespace.list("Event").stream()
                .map(event -> Json.text(event, "/involvedObject/name") + " " + Json.text(event, "/reason"))
                .filter(report -> report.contains("Shard"))
                .toList();
    }
}
