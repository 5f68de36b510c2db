package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Crds;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestCluster;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.UpstreamFiles;
import dev.warrener.testing.Wait;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** The operator on upstream's CRD, which prunes our additions. It swaps the CRD, so it runs alone. */
@OnApiServer
@Isolated
class UpstreamCrdIT {
    private static final String FILE = "rabbitmq.com_rabbitmqclusters.yaml";

    @Test
    void prunedStatusFieldsAreNoDifference(TestNamespace namespace) {
        install(namespace, UpstreamFiles.directory().resolve("crds").resolve(FILE), false);
        try {
            namespace.kubelet();
            OperatorProcess operator = namespace.startOperator();
            namespace.apply("{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: bare}}");
            namespace.awaitReady("bare");
            Mq mq = Mq.create(namespace, "{}").awaitReady().edit("{persistence: {storage: 1Gi}, replicas: 20000000}");

            assertThat(mq.awaitReason("Stalled", "FailedReconcilePVC"))
                    .contains("spec.persistence.storage", "spec.replicas", "at most 100");
            assertThat(mq.statefulSet().at("/spec/replicas").asInt()).isOne();
            assertThat(mq.get().get("status").propertyNames()).doesNotContain("refusals", "selector");
            operator.awaitQuiet();
            AuditLog.Mark mark = namespace.auditLog().mark();
            operator.restart().awaitQuiet();
            assertThat(mark.writes()).isEmpty();
        } finally {
            install(namespace, Path.of("k8s/crds", FILE), true);
        }
    }

    private static void install(TestNamespace namespace, Path file, boolean hasScale) {
        KubernetesClient client = TestCluster.admin();
        Crds.replace(file);
        Wait.until(
                "the CRD is served to " + namespace.name(),
                () -> client.getApiResources("rabbitmq.com/v1beta1").getResources().stream()
                                .anyMatch(resource -> resource.getName().equals("rabbitmqclusters/scale"))
                        == hasScale);
    }
}
