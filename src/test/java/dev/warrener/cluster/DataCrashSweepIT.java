package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.warrener.testing.Backups;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.NeedsLab;
import dev.warrener.testing.RepeatedCrashes;
import dev.warrener.testing.S3Server;
import dev.warrener.testing.Wait;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The seventh promise for what moves data: on real brokers, the operator is killed after every write of the operation. */
@LongScenario
@NeedsLab
class DataCrashSweepIT extends WithRealBrokers {
    private static final Duration MANY_CRASHES = Duration.ofMinutes(25);

    @Test
    void aBackupAndItsRestores() throws Exception {
        try (var store = new S3Server()) {
            Mq mq = create(3, "4.2.5");
            Stock stock = Stock.leftWith(brokers, 3, 50);
            String password = brokers.password();
            try (var crashes = new RepeatedCrashes(namespace, operator)) {
                Backups.inStore(namespace, store).take("all", "Everything");
                assertThat(crashes.writes())
                        .contains(
                                "EXEC pods/mq-server-0/exec stop-all",
                                "EXEC pods/mq-server-2/exec resume",
                                "POST jobs");
            }
            stock.assertAllThere(brokers);
            namespace.delete(Mq.KIND, "mq");
            await(
                    "the cluster has gone",
                    () -> namespace.list("PersistentVolumeClaim").isEmpty()
                            && namespace.find(Mq.KIND, "mq").isEmpty());

            try (var crashes = new RepeatedCrashes(namespace, operator)) {
                Mq.create(namespace, "{replicas: 3, restore: {repository: {secretName: store}}}");
                Wait.patiently("the cluster is Ready").atMost(MANY_CRASHES).until(() -> is(mq, "Ready"));
                assertThat(crashes.writes()).contains("POST secrets", "POST persistentvolumeclaims", "POST jobs");
            }
            stock.assertAllThere(brokers);
            assertThat(brokers.password()).isEqualTo(password);

            try (var crashes = new RepeatedCrashes(namespace, operator)) {
                namespace.apply(
                        Mq.manifest("copy", "{}", "restore: {repository: {secretName: store}, contents: Definitions}"));
                Wait.patiently("the client Service exists")
                        .atMost(MANY_CRASHES)
                        .until(() -> namespace.find("Service", "copy").isPresent());
                assertThat(crashes.writes()).contains("POST jobs");
            }
            assertThat(namespace.brokers("copy").management("queues").findValuesAsString("name"))
                    .contains("quorum", "stream", "classic-2");
        }
    }

    @Test
    void aMove() throws Exception {
        VolumeMoveIT.createOtherClass(namespace);
        operator.withVolumeRights();
        Mq mq = create(3, "4.2.5");
        Stock stock = Stock.leftWith(brokers, 3, 50);
        try (var ledger = new Ledger(brokers, 3);
                var crashes = new RepeatedCrashes(namespace, operator)) {
            mq.edit("persistence: {storage: 5Gi, storageClassName: other, replaceVolumes: true}");
            Wait.patiently("the cluster is Ready").atMost(MANY_CRASHES).until(() -> is(mq, "Ready"));
            VolumeMoveIT.awaitMoved(mq, VolumeMoveIT.claims(3, "5Gi other"));
            assertThat(crashes.writes())
                    .contains("DELETE persistentvolumeclaims/persistence-mq-server-0", "DELETE statefulsets/mq-server");
            ledger.assertNothingLost();
        }
        stock.assertAllThere(brokers);
    }
}
