package dev.warrener.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.warrener.testing.AuditLog.Request;
import dev.warrener.testing.SimulatedKubelet.PodState;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many tests assert that something did not happen. These show that the harness would have seen it. */
@OnApiServer
class HarnessIT {
    private static final String STATEFUL_SET = """
            apiVersion: apps/v1
            kind: StatefulSet
            metadata: {name: web}
            spec:
              replicas: 2
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec: {containers: [{name: web, image: none}]}
              volumeClaimTemplates:
                - metadata: {name: data}
                  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
            """;

    @Test
    void theAuditLogShowsWhatAnOperatorAskedAndWasRefused(TestNamespace namespace, @TempDir Path folder) {
        String kubeconfig = "--kubeconfig=" + new OperatorAccount(namespace, 0).writeKubeconfig(folder);
        Commands.succeed("kubectl", kubeconfig, "create", "configmap", "before");
        AuditLog.Mark mark = namespace.auditLog().mark();

        Commands.succeed("kubectl", kubeconfig, "create", "configmap", "real");
        Commands.succeed("kubectl", kubeconfig, "create", "configmap", "trial", "--dry-run=server");
        Commands.run("kubectl", kubeconfig, "delete", "configmap", "real");
        namespace.delete("ConfigMap", "before");

        assertThat(mark.childWrites())
                .extracting(Request::verb, Request::name, Request::code, Request::dryRun)
                .containsExactly(
                        tuple("create", "real", 201, false),
                        tuple("create", "trial", 201, true),
                        tuple("delete", "real", 403, false));
    }

    @Test
    void theSimulatedKubeletDecidesReadiness(TestNamespace namespace) {
        namespace.kubelet();
        namespace.apply(STATEFUL_SET);
        awaitReadyReplicas(namespace, 2);

        namespace
                .kubelet()
                .runPods(pod ->
                        pod.at("/metadata/name").asString().equals("web-1") ? PodState.CRASH_LOOPING : PodState.READY);
        awaitReadyReplicas(namespace, 1);

        namespace.kubelet().runPods(pod -> PodState.READY);
        awaitReadyReplicas(namespace, 2);
    }

    @Test
    void claimsAreBoundAndGrow(TestNamespace namespace) {
        namespace.kubelet();
        namespace.apply(STATEFUL_SET);
        awaitCapacity(namespace, "1Gi");

        namespace.patch("PersistentVolumeClaim", "data-web-0", "spec: {resources: {requests: {storage: 2Gi}}}");
        awaitCapacity(namespace, "2Gi");
    }

    @Test
    @NeedsLab
    void theNetworkHasNoWayOut() {
        assertThat(Commands.succeed("ip", "route")).isEmpty();
    }

    private static void awaitReadyReplicas(TestNamespace namespace, int count) {
        namespace.await(
                "StatefulSet",
                "web",
                "has " + count + " ready",
                set -> set.at("/status/readyReplicas").asInt(0) == count);
    }

    private static void awaitCapacity(TestNamespace namespace, String size) {
        namespace.await(
                "PersistentVolumeClaim",
                "data-web-0",
                "holds " + size,
                claim -> claim.at("/status/capacity/storage").asString("").equals(size));
    }
}
