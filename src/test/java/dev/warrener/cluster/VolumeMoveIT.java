package dev.warrener.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Backups;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.NeedsLab;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Moves to other volumes, on real brokers, judged by the messages that are read back and by the volumes that are left. */
@NeedsLab
class VolumeMoveIT extends WithRealBrokers {
    private static final String CLAIM = "PersistentVolumeClaim";
    private static final String SMALLER_AND_OTHER =
            "persistence: {storage: 5Gi, storageClassName: other, replaceVolumes: true}";

    /** Its volumes are made when a pod needs them, and cannot grow. */
    static void createOtherClass(TestNamespace namespace) {
        namespace.apply("""
                apiVersion: storage.k8s.io/v1
                kind: StorageClass
                metadata: {name: other}
                provisioner: rabbitmq-lab/folder
                volumeBindingMode: WaitForFirstConsumer
                """);
    }

    @BeforeEach
    void allowMoves() {
        createOtherClass(namespace);
        operator.withVolumeRights();
    }

    @Test
    void oneNodeMovesToASmallerVolumeOfAnotherClass() throws Exception {
        namespace.patch(
                "Namespace", namespace.name(), "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
        Mq mq = create(1, "4.2.5");
        Stock stock = Stock.leftWith(brokers, 1, 100);
        mq.edit("persistence: {storage: 5Gi, storageClassName: other}");
        assertThat(mq.awaitReason("Stalled", "FailedReconcilePVC")).contains("spec.persistence.replaceVolumes");

        awaitMoved(mq.edit("persistence: {replaceVolumes: true}"), "persistence-mq-server-0 5Gi other");
        stock.assertAllThere(brokers);
        operator.awaitQuiet();
        AuditLog.Mark mark = namespace.auditLog().mark();
        operator.restart().awaitQuiet();
        assertThat(mark.writes()).isEmpty();
    }

    @Test
    @LongScenario
    void threeNodesMoveUnderAClientAndComeBackHalfway() throws Exception {
        Mq mq = create(3, "4.2.5");
        Stock stock = Stock.leftWith(brokers, 3, 100);
        try (var ledger = new Ledger(brokers, 3)) {
            Set<Integer> readyCounts = ConcurrentHashMap.newKeySet();
            namespace
                    .mirror("StatefulSet")
                    .onChange(set -> set.path("status")
                            .optional("readyReplicas")
                            .ifPresent(count -> readyCounts.add(count.asInt())));
            awaitMoved(mq.edit(SMALLER_AND_OTHER), claims(3, "5Gi other"));
            assertThat(readyCounts).contains(2).doesNotContain(1);

            mq.edit("persistence: {storage: 3Gi, storageClassName: null}");
            awaitStatus("Copying the data of mq-server-1");
            awaitMoved(mq.edit(SMALLER_AND_OTHER), claims(3, "5Gi other"));
            ledger.assertNothingLost();
        }
        stock.assertAllThere(brokers);
    }

    @Test
    @LongScenario
    void aMoveThatCannotWorkIsRefusedBeforeAnyNodeStops() throws Exception {
        Mq mq = create(1, "4.2.5");
        brokers.exec(0, "sh", "-c", "head -c 30000000 /dev/urandom >/var/lib/rabbitmq/mnesia/ballast");
        List<String> pods = mq.podUids();
        JsonNode statefulSet = mq.statefulSet().at("/metadata/uid");

        mq.edit("persistence: {storage: 20Mi, replaceVolumes: true}");
        assertThat(mq.awaitReason("Stalled", "DataDoesNotFit")).contains("persistence-mq-server-0", "20 MiB");
        mq.edit("persistence: {storage: 10Gi, storageClassName: absent}");
        assertThat(mq.awaitReason("Stalled", "VolumeNotProvisioned")).contains("\"absent\"");
        mq.edit("persistence: {replaceVolumes: false}").awaitReason("Stalled", "FailedReconcilePVC");

        awaitMoved(mq.edit("persistence: {storageClassName: null}"), "persistence-mq-server-0 10Gi standard");
        assertThat(mq.podUids()).isEqualTo(pods);
        assertThat(mq.statefulSet().at("/metadata/uid")).isEqualTo(statefulSet);
    }

    @Test
    @LongScenario
    void theOverridesTemplatesMoveAndABackupHoldsThemAll() throws Exception {
        String override = """
                persistence: {replaceVolumes: true}
                override:
                  statefulSet:
                    spec:
                      template:
                        spec:
                          containers:
                            - name: rabbitmq
                              env: [{name: RABBITMQ_QUORUM_DIR, value: /var/lib/rabbitmq/quorum/data}]
                              volumeMounts: [{name: quorum, mountPath: /var/lib/rabbitmq/quorum}]
                      volumeClaimTemplates:
                        - metadata: {name: persistence}
                          spec: {accessModes: [ReadWriteOnce], storageClassName: other, resources: {requests: {storage: %s}}}
                        - metadata: {name: quorum}
                          spec: {accessModes: [ReadWriteOnce], storageClassName: other, resources: {requests: {storage: %s}}}
                """;
        Mq mq = awaitReady(Mq.create(namespace, override.formatted("4Gi", "4Gi")));
        Stock stock = Stock.leftWith(brokers, 1, 100);

        // The class cannot grow a volume, so the larger one is a move too.
        awaitMoved(
                mq.edit(override.formatted("3Gi", "5Gi")),
                "persistence-mq-server-0 3Gi other",
                "quorum-mq-server-0 5Gi other");
        stock.assertAllThere(brokers);

        Backups backups = Backups.onClaim(namespace);
        backups.take("all", "Everything");
        namespace.delete(Mq.KIND, "mq");
        namespace.awaitGone(Mq.KIND, "mq");
        awaitReady(Mq.create(
                namespace, override.formatted("3Gi", "5Gi") + "restore: {repository: " + backups.repository() + "}"));
        stock.assertAllThere(brokers);
    }

    @Test
    @LongScenario
    void afterAFailedCopyTheNodeIsBackOnItsOldVolume() throws Exception {
        Mq mq = create(1, "4.2.5");
        Stock stock = Stock.leftWith(brokers, 1, 20);
        String unreadable = "/var/lib/rabbitmq/mnesia/unreadable";
        brokers.exec(0, "sh", "-c", "echo text >\"$0\"; chmod 0 \"$0\"", unreadable);
        String volume = namespace
                .get(CLAIM, "persistence-mq-server-0")
                .at("/spec/volumeName")
                .asString();

        mq.edit(SMALLER_AND_OTHER);
        awaitStatus("is back on its old volume, because the copy failed");
        await("the broker runs", () -> is(mq, "AllReplicasReady"));
        assertThat(namespace
                        .get(CLAIM, "persistence-mq-server-0")
                        .at("/spec/volumeName")
                        .asString())
                .isEqualTo(volume);

        brokers.exec(0, "rm", "-f", unreadable);
        namespace
                .list(CLAIM)
                .forEach(claim -> namespace.patch(
                        CLAIM,
                        claim.at("/metadata/name").asString(),
                        "metadata: {annotations: {warrener.dev/move-failed: null}}"));
        await(
                "the move has ended",
                () -> is(mq, "Ready") && !mq.get().path("status").has("volumeMove"));
        assertThat(namespace
                        .get(CLAIM, "persistence-mq-server-0")
                        .at("/spec/volumeName")
                        .asString())
                .isNotEqualTo(volume);
        stock.assertAllThere(brokers);
    }

    @Test
    @LongScenario
    void aClusterThatIsDeletedDuringAMoveLeavesNoVolume() {
        Mq mq = create(1, "4.2.5");
        mq.edit(SMALLER_AND_OTHER);
        await(
                "a volume is marked",
                () -> volumes(namespace).anyMatch(volume -> volume.toString().contains("warrener.dev/moving-for")));
        namespace.delete(Mq.KIND, "mq");

        await(
                "no pod and no volume is left",
                () -> namespace.list("Pod").isEmpty()
                        && volumes(namespace).findAny().isEmpty());
    }

    static String[] claims(int nodes, String sizeAndClass) {
        return IntStream.range(0, nodes)
                .mapToObj(ordinal -> "persistence-mq-server-" + ordinal + " " + sizeAndClass)
                .toArray(String[]::new);
    }

    /** Takes each volume that must be left, as its claim, its size and its class. */
    static void awaitMoved(Mq mq, String... expected) {
        TestNamespace namespace = mq.namespace();
        Wait.patiently("the volumes have moved")
                .atMost(SEVERAL_RESTARTS.multipliedBy(2))
                .until(() -> is(mq, "Ready") && !mq.get().path("status").has("volumeMove"));
        Wait.untilAsserted(() -> assertThat(
                        volumes(namespace).map(VolumeMoveIT::describe).filter(text -> !text.startsWith("backups")))
                .containsExactlyInAnyOrder(expected));
        assertThat(volumes(namespace)
                        .map(volume ->
                                volume.at("/spec/persistentVolumeReclaimPolicy").asString()))
                .containsOnly("Delete");
        assertThat(namespace.list(CLAIM).stream()
                        .map(claim -> claim.at("/metadata/name").asString()))
                .noneMatch(name -> name.contains("-new-"));
        assertThat(namespace.list("Job")).isEmpty();
    }

    private static Stream<JsonNode> volumes(TestNamespace namespace) {
        return namespace.list("PersistentVolume").stream()
                .filter(volume ->
                        volume.at("/spec/claimRef/namespace").asString("").equals(namespace.name()));
    }

    private static String describe(JsonNode volume) {
        return Stream.of("/spec/claimRef/name", "/spec/capacity/storage", "/spec/storageClassName")
                .map(field -> volume.at(field).asString())
                .collect(joining(" "));
    }
}
