package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Backups;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import tools.jackson.databind.JsonNode;

@OnApiServer
@Isolated("removes CRDs")
class WithoutBackupCrdsIT {
    private static final List<String> PLURALS = List.of("rabbitmqbackups", "rabbitmqbackupschedules");

    @Test
    void clustersWorkAndBackupsBeginOnceTheCrdsArrive(TestNamespace namespace) {
        OperatorProcess operator;
        try {
            PLURALS.forEach(plural -> {
                namespace.delete("CustomResourceDefinition", plural + ".warrener.dev");
                namespace.awaitGone("CustomResourceDefinition", plural + ".warrener.dev");
            });
            namespace.kubelet();
            operator = namespace.startOperator();

            Mq.create(namespace, "replicas: 0").awaitReady();
            Wait.until("it says what is missing", () -> operator.log().contains("Backups wait for the CRDs"));
        } finally {
            PLURALS.forEach(plural -> namespace.installCrd("warrener.dev", plural));
        }
        new Backups(namespace, Backups.IN_STORE).create("first", "contents: Definitions");

        JsonNode stalled = namespace.awaitCondition(Backups.KIND, "first", "Stalled", "True");
        assertThat(stalled.path("reason").asString()).isEqualTo("SecretNotFound");
        assertThat(operator.log()).containsOnlyOnce("Backups wait").doesNotContain("ERROR");
    }
}
