package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** What a new cluster costs, and what becomes of one whose StatefulSet the API server rejects. */
@OnApiServer
class NewClusterIT {

    @Test
    void itTakesTwelveWritesUpToItsFirstStatus(TestNamespace namespace) {
        OperatorProcess operator = namespace.startOperator();
        AuditLog.Mark mark = namespace.auditLog().mark();
        Mq.create(namespace, "replicas: 3");
        Wait.until(
                "the creation is announced",
                () -> mark.writes().stream().anyMatch(write -> write.resource().equals("events")));
        operator.awaitQuiet();

        List<String> written =
                mark.writes().stream().map(AuditLog.Request::resource).toList();
        assertThat(written.subList(0, written.indexOf("events") + 1))
                .hasSizeLessThanOrEqualTo(12)
                .containsOnlyOnce("statefulsets");
    }

    @Test
    void aRejectedFieldIsFoundAndTheRestIsApplied(TestNamespace namespace) {
        namespace.kubelet();
        OperatorProcess operator = namespace.startOperator();
        Mq mq = Mq.create(namespace, "{replicas: 3, tolerations: [{key: a, operator: Sometimes}]}");

        assertThat(mq.awaitRefusal("spec.tolerations").path("message").asString())
                .contains("Sometimes");
        namespace.awaitCondition("mq", "AllReplicasReady", "True");
        assertThat(mq.podUids()).hasSize(3);
        assertThat(mq.refusedFields()).containsExactly("spec.tolerations");

        operator.awaitQuiet();
        AuditLog.Mark mark = namespace.auditLog().mark();
        operator.restart().awaitQuiet();
        assertThat(mark.writes()).allMatch(AuditLog.Request::dryRun);
    }

    @Test
    void aSpecThatNeverRanDoesNotBindItsCorrection(TestNamespace namespace) {
        namespace.kubelet();
        namespace.startOperator();
        ObjectNode spec = Manifests.parseOne(Mq.podOverride("{dnsPolicy: Sometimes}"));
        spec.putObject("persistence").put("storage", "20Gi");
        Mq mq = Mq.create(namespace, spec.toString());
        Wait.until(
                "the override is refused", () -> mq.refusedFields().toString().contains("spec.override"));
        assertThat(namespace.list("StatefulSet")).isEmpty();

        mq.edit("{persistence: {storage: 1Gi}, override: null}").awaitReady();
        assertThat(mq.statefulSet()
                        .at("/spec/volumeClaimTemplates/0/spec/resources/requests/storage")
                        .asString())
                .isEqualTo("1Gi");
    }
}
