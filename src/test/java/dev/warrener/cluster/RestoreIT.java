package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.warrener.kube.Json;
import dev.warrener.testing.Backups;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.NeedsLab;
import dev.warrener.testing.S3Server;
import dev.warrener.testing.TestNamespace;
import org.junit.jupiter.api.Test;

/** What a restore refuses, and what becomes of one that goes wrong, on real brokers. */
@NeedsLab
class RestoreIT extends WithRealBrokers {
    @Test
    @LongScenario
    void messagesAreRestoredOnlyWhereTheyOpenAndOverNoData() throws Exception {
        Mq mq = create(1, "4.1.3");
        Stock stock = Stock.leftWith(brokers, 1, 20);
        Backups backups = Backups.onClaim(namespace);
        String id = backups.take("all", "Everything").path("id").asString();
        backups.take("later", "Definitions");
        String restore = "restore: {repository: " + backups.repository() + ", backup: %s}";

        namespace.apply(Mq.manifest("copy", "{}", restore.formatted(id)));
        assertThat(awaitStalled("copy", "NameMismatch")).contains(namespace.name() + "/mq", "spec.restore.contents");
        namespace.delete(Mq.KIND, "copy");

        mq.edit("override: {statefulSet: {spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}}}}");
        deleteCluster();
        Mq.create(namespace, "{replicas: 3, image: 'rabbitmq:4.2.5-management',  " + restore.formatted("latest") + "}");
        assertThat(awaitStalled("mq", "AmbiguousBackup")).contains(id);
        mq.edit("restore: {backup: 20200101-000000-abcde}").awaitReason("Stalled", "BackupNotFound");
        mq.edit("restore: {backup: latest, contents: Everything}").awaitReason("Stalled", "ReplicasMismatch");
        mq.edit("replicas: 1").awaitReason("Stalled", "VolumeHasData");
        // As for a claim that another operator has used, only its content now shows that it has data.
        namespace.patch(
                "PersistentVolumeClaim",
                "persistence-mq-server-0",
                "metadata: {annotations: {warrener.dev/last-image: null}}");
        awaitStatus("holds data, which a restore never overwrites");
        mq.edit("image: 'rabbitmq:3.13.7-management'").awaitReason("Stalled", "VersionMismatch");
        assertThat(namespace.find("StatefulSet", "mq-server")).isEmpty();

        namespace.patch("Secret", "mq-default-user", "stringData: {password: changed-since}");
        mq.edit("image: 'rabbitmq:4.2.5-management'");
        namespace.delete("PersistentVolumeClaim", "persistence-mq-server-0");
        awaitReady(mq);
        stock.assertAllThere(brokers);
        brokers.exec(0, "rabbitmqctl", "authenticate_user", brokers.username(), "changed-since");
    }

    @Test
    @LongScenario
    void aRestoreThatFailsHalfwayStartsNothingAndCanBeCalledOffOrTriedAgain() throws Exception {
        try (var store = new S3Server()) {
            create(1, "4.2.5");
            Stock stock = Stock.leftWith(brokers, 1, 20);
            brokers.exec(0, "sh", "-c", "head -c 8M /dev/urandom >/var/lib/rabbitmq/mnesia/large");
            String id = Backups.inStore(namespace, store)
                    .take("all", "Everything")
                    .path("id")
                    .asString();
            deleteCluster();
            Runnable putBack = store.hideLargestPack();

            Mq mq = Mq.create(namespace, Backups.RESTORE);
            awaitStalled("mq", "BackupDamaged");
            assertThat(namespace.list("PersistentVolumeClaim")).hasSize(1);
            assertThat(namespace.list("StatefulSet")).isEmpty();
            awaitReady(mq.edit("restore: null"));
            assertThat(brokers.management("queues")).isEmpty();
            deleteCluster();

            store.addDamagedSnapshot();
            Mq.create(namespace, Backups.RESTORE);
            assertThat(awaitStalled("mq", "BackupDamaged")).contains("latest");
            mq.edit("restore: {backup: " + id + "}");
            await(
                    "the fill has failed",
                    () -> is(mq, "Stalled")
                            && !namespace.list("PersistentVolumeClaim").isEmpty());
            putBack.run();
            namespace.patch("Secret", "store", "metadata: {labels: {mended: 'true'}}");
            awaitReady(mq);
            stock.assertAllThere(brokers);
        }
    }

    @Test
    @LongScenario
    void restoredClaimsThatGoBeforeAnyBrokerHasOpenedThemAreALoss() {
        create(1, "4.2.5");
        Backups backups = Backups.onClaim(namespace);
        backups.take("all", "Everything");
        deleteCluster();
        Mq mq = Mq.create(namespace, "{delayStartSeconds: 20, restore: {repository: " + backups.repository() + "}}");
        namespace.await("Pod", "mq-server-0");

        loseVolume(0);

        await(
                "the loss is reported",
                () -> Json.text(TestNamespace.condition(mq.get(), "NoWarnings"), "/reason")
                        .equals("DataLost"));
    }

    /** A volume is often made where its first pod runs. Two that are filled on one node in turn would strand a broker. */
    @Test
    @LongScenario
    void noVolumeIsFilledUntilThereIsRoomForEveryBroker() throws Exception {
        try (var store = new S3Server()) {
            Mq mq = create(2, "4.2.5");
            Stock stock = Stock.leftWith(brokers, 2, 20);
            Backups.inStore(namespace, store).take("all", "Everything");
            String node =
                    namespace.get("Pod", "mq-server-0").at("/spec/nodeName").asString();
            deleteCluster();

            Mq.create(namespace, """
                replicas: 2
                %s
                affinity:
                  nodeAffinity:
                    requiredDuringSchedulingIgnoredDuringExecution:
                      nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [%s]}]}]
                  podAntiAffinity:
                    requiredDuringSchedulingIgnoredDuringExecution:
                      - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app.kubernetes.io/name: mq}}}
                """.formatted(Backups.RESTORE, node));
            await(
                    "the restore stalls or ends",
                    () -> is(mq, "Stalled")
                            || namespace.find("StatefulSet", "mq-server").isPresent());
            assertThat(namespace.find("StatefulSet", "mq-server")).isEmpty();
            assertThat(awaitStalled("mq", "JobCannotStart")).contains("anti-affinity");

            mq.edit("affinity: null");
            awaitReady(mq);
            stock.assertAllThere(brokers);
        }
    }

    private void deleteCluster() {
        operator.awaitQuiet();
        namespace.delete(Mq.KIND, "mq");
        namespace.awaitGone(Mq.KIND, "mq");
        namespace.awaitGone("Pod", "mq-server-0");
    }
}
