package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import dev.warrener.testing.Backups;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.NeedsLab;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.S3Server;
import dev.warrener.testing.TestNamespace;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Backups on real brokers and a real S3 server, judged by the messages that a restore brings back. */
@NeedsLab
class BackupIT extends WithRealBrokers {
    private static final String RESTRICTED = "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}";

    @Test
    void aDeletedNamespaceComesBackWithEveryMessageAndLogin() throws Exception {
        namespace.patch("Namespace", namespace.name(), RESTRICTED);
        try (var store = new S3Server()) {
            Mq mq = create(3, "4.2.5");
            Stock stock = Stock.leftWith(brokers, 3, 200);
            List<String> pods = mq.podUids();
            List<String> credentials = credentials(namespace);
            Set<String> confirmed;
            try (var ledger = new Ledger(brokers, 3)) {
                confirmed = ledger.confirmedSoFar();
                JsonNode status = Backups.inStore(namespace, store).take("all", "Everything");
                assertThat(status.path("rabbitmqVersion").asString()).isEqualTo("4.2.5");
                assertThat(status.path("stoppedSeconds").asInt()).isPositive();
                assertThat(status.path("sizeBytes").asLong()).isPositive();
                ledger.assertNothingLost();
            }
            assertThat(awaitReady(mq).podUids()).isEqualTo(pods);
            assertThat(namespace.list("Job")).isEmpty();
            List<String> snapshots = store.files("snapshots");
            assertThat(snapshots)
                    .as("the definitions, three nodes and the manifest")
                    .hasSize(5);

            namespace.close();
            try (TestNamespace again = TestNamespace.named(namespace.name())) {
                assertThat(store.files("snapshots")).containsExactlyInAnyOrderElementsOf(snapshots);
                again.patch("Namespace", again.name(), RESTRICTED);
                OperatorProcess successor = again.startOperator();
                store.createSecret(again);
                Mq restored = awaitReady(Mq.create(again, "{replicas: 3, " + Backups.RESTORE + "}"));

                assertThat(credentials(again)).isEqualTo(credentials);
                stock.assertAllThere(again.brokers("mq"));
                Ledger.assertHolds(again.brokers("mq"), Ledger.QUEUE, confirmed);
                assertThat(TestNamespace.condition(restored.get(), "NoWarnings")
                                .path("reason")
                                .asString())
                        .isNotEqualTo("DataLost");
                assertThat(successor.log() + restored.get())
                        .doesNotContain(credentials.get(0), credentials.get(2), S3Server.PASSWORD);
            }
        }
    }

    @LongScenario
    @ParameterizedTest
    @ValueSource(strings = {"4.2.5", "3.13.7"})
    void definitionsGoUnderAnotherNameAndTheTrialDrainsNothing(String version) throws Exception {
        String plugins = "rabbitmq: {additionalPlugins: [rabbitmq_shovel, rabbitmq_federation]}";
        try (var store = new S3Server()) {
            Mq mq = awaitReady(
                    Mq.create(namespace, "{image: 'rabbitmq:%s-management', %s}".formatted(version, plugins)));
            List<String> pods = mq.podUids();
            declareAwkwardDefinitions();
            try (Connection owner = brokers.connect();
                    var ledger = new Ledger(brokers, 1)) {
                Channel channel = owner.createChannel();
                channel.queueBind(
                        channel.queueDeclare("mine", false, true, true, Map.of())
                                .getQueue(),
                        "amq.topic",
                        "#");
                channel.queueBind(
                        channel.queueDeclare("", true, false, false, Map.of()).getQueue(), "amq.topic", "#");
                // A second shovel, in the throwaway broker, would take a share of these messages with it.
                brokers.management("PUT", "parameters/shovel/%2F/pull", """
                        {"value": {"src-uri": "amqp://mover:moves-it-all@mq.%s.svc", "src-queue": "ledger", "dest-uri": "amqp://", "dest-queue": "moved"}}
                        """.formatted(namespace.name()));
                JsonNode status = Backups.inStore(namespace, store).take("definitions", "Definitions");
                assertThat(status.has("stoppedAt")).isFalse();
                assertThat(owner.isOpen()).isTrue();
                ledger.awaitProgress();
                Ledger.assertHolds(brokers, "moved", ledger.confirmedSoFar());
            }
            assertThat(mq.podUids()).isEqualTo(pods);

            namespace.apply(Mq.manifest("copy", "{}", Backups.RESTORE));
            assertThat(awaitStalled("copy", "ImportFailed")).contains("plugins").doesNotContain("moves-it-all");
            assertThat(namespace.find("StatefulSet", "copy-server")).isEmpty();
            namespace.patch(Mq.KIND, "copy", "spec: {" + plugins + "}");
            await(
                    "the client Service exists",
                    () -> namespace.find("Service", "copy").isPresent());

            Brokers copy = namespace.brokers("copy");
            assertThat(copy.management("exchanges/shop/inner").path("internal").asBoolean())
                    .isTrue();
            assertThat(copy.management("exchanges/shop/inner/bindings/source").findValuesAsString("destination"))
                    .containsExactly("orders é");
            assertThat(copy.management("queues/shop/orders%20%C3%A9")
                            .path("type")
                            .asString())
                    .isEqualTo("quorum");
            assertThat(copy.management("queues/%2F").findValuesAsString("name"))
                    .containsExactlyInAnyOrder("ledger", "moved");
            assertThat(copy.management("parameters").findValuesAsString("component"))
                    .containsExactlyInAnyOrder("shovel", "federation-upstream", "vhost-limits", "operator_policy");
            assertThat(copy.management("cluster-name").path("name").asString()).isEqualTo("copy");
            copy.exec(0, "rabbitmqctl", "authenticate_user", "mover", "moves-it-all");
            copy.exec(0, "rabbitmqctl", "authenticate_user", brokers.username(), brokers.password());
            namespace.awaitReady("copy");

            copy.management("DELETE", "vhosts/shop", "");
            namespace.delete("Service", "copy");
            namespace.await("Service", "copy");
            operator.restart().awaitQuiet();
            assertThat(copy.management("vhosts").findValuesAsString("name"))
                    .as("the field does nothing now")
                    .doesNotContain("shop");
        }
    }

    @Test
    @LongScenario
    void eachFaultOfTheStoreIsNamedAndStopsNoBroker() throws Exception {
        try (var store = new S3Server()) {
            create(1, "4.2.5");
            Backups backups = new Backups(namespace, Backups.IN_STORE);
            backups.create("first", "contents: Definitions");
            assertThat(namespace
                            .awaitCondition(Backups.KIND, "first", "Stalled", "True")
                            .path("reason")
                            .asString())
                    .isEqualTo("SecretNotFound");
            store.createSecret(namespace);
            backups.awaitProved("first");
            List<String> packs = store.files("data");

            try (Connection client = brokers.connect()) {
                namespace.patch("Secret", "store", "stringData: {RESTIC_PASSWORD: not-the-password}");
                backups.create("password", "contents: Everything");
                assertThat(backups.awaitFailed("password", "WrongPassword")).doesNotContain("not-the-password");

                store.createSecret(namespace);
                namespace.patch("Secret", "store", "stringData: {AWS_SECRET_ACCESS_KEY: not-the-key}");
                backups.create("keys", "contents: Everything");
                backups.awaitFailed("keys", "StoreAccessDenied");

                store.createSecret(namespace);
                store.fill(true);
                backups.create("full", "contents: Everything");
                backups.awaitFailed("full", "StoreFull");

                store.fill(false);
                store.stop();
                backups.create("away", "contents: Everything");
                backups.awaitFailed("away", "StoreUnreachable");
                assertThat(client.isOpen()).isTrue();
            }
            store.start();
            packs.forEach(store::losePack);
            backups.create("damaged", "contents: Definitions");
            backups.awaitFailed("damaged", "BackupDamaged");
            namespace.apply(Mq.manifest("copy", "{}", Backups.RESTORE));
            awaitStalled("copy", "BackupDamaged");
            assertThat(namespace.find("StatefulSet", "copy-server")).isEmpty();
            assertThat(operator.log()).doesNotContain(S3Server.PASSWORD, S3Server.SECRET_KEY);
        }
    }

    @LongScenario
    @ParameterizedTest
    @ValueSource(strings = {"4.2.5", "3.13.7"})
    void theClusterComesBackWhateverBecomesOfTheBackup(String version) throws Exception {
        try (var store = new S3Server()) {
            Mq mq = create(3, version);
            Stock stock = Stock.leftWith(brokers, 3, 20);
            Backups backups = Backups.inStore(namespace, store);

            stopAndHang(backups, store, "deleted", 600);
            assertThat(mq.awaitReason("ClusterAvailable", "StoppedForBackup")).contains("deleted");
            List<String> pods = mq.podUids();
            mq.edit("rabbitmq: {additionalConfig: heartbeat = 31}");
            assertThat(mq.podUids()).isEqualTo(pods);
            namespace.delete(Backups.KIND, "deleted");
            store.freeze(false);
            await("the edit is rolled out", () -> Collections.disjoint(mq.podUids(), pods) && is(mq, "Ready"));

            stopAndHang(backups, store, "late", 45);
            operator.kill();
            await(
                    "the brokers run again with no operator",
                    () -> IntStream.range(0, 3).allMatch(this::runs));
            store.freeze(false);
            operator.start();
            assertThat(backups.awaitEnd("late").at("/status/phase").asString()).isEqualTo("Failed");

            backups.take("good", "Everything");
            backups.take("again", "Everything");
            awaitReady(mq);
            stock.assertAllThere(brokers);
        }
    }

    @Test
    @LongScenario
    void aClusterThatHasLostItsDataUnnoticedIsNotBackedUp() {
        Mq mq = create(1, "4.2.5");
        Backups backups = Backups.onClaim(namespace);
        backups.take("good", "Definitions");
        namespace.patch(Mq.KIND, "mq", "metadata: {labels: {rabbitmq.com/pauseReconciliation: 'true'}}");
        mq.awaitReason("Reconciling", "Paused");
        loseVolume(0);

        backups.create("empty", "contents: Definitions");

        backups.awaitFailed("empty", "DataLost");
    }

    @Test
    @LongScenario
    void aScheduleKeepsItsNewestBackups() throws Exception {
        try (var store = new S3Server()) {
            create(1, "4.2.5");
            Backups backups = Backups.inStore(namespace, store);
            backups.take("by-hand", "Definitions");
            namespace.apply("""
                    apiVersion: warrener.dev/v1alpha1
                    kind: RabbitmqBackupSchedule
                    metadata: {name: often}
                    spec: {schedule: '* * * * *', keep: 1, cluster: mq, repository: {secretName: store}}
                    """);
            String first = awaitScheduled("");
            backups.awaitProved(first);
            String second = awaitScheduled(first);
            namespace.patch("RabbitmqBackupSchedule", "often", "spec: {suspend: true}");
            JsonNode newest = backups.awaitProved(second);

            assertThat(newest.path("oldestKept")).isEqualTo(newest.path("id"));
            namespace.awaitGone(Backups.KIND, first);
            assertThat(store.files("snapshots"))
                    .as("two for each of two backups")
                    .hasSize(4);
            assertThat(operator.metrics().sum("warrener_backup_last_success_timestamp_seconds", "schedule=often"))
                    .isPositive();
            namespace.delete("RabbitmqBackupSchedule", "often");
            namespace.awaitGone(Backups.KIND, second);
            operator.awaitQuiet();
            assertThat(store.files("snapshots")).hasSize(4);
        }
    }

    private String awaitScheduled(String before) {
        return namespace
                .await(
                        "RabbitmqBackupSchedule",
                        "often",
                        "has made a backup",
                        found -> !found.at("/status/lastBackup").asString("").equals(before))
                .at("/status/lastBackup")
                .asString();
    }

    /** Returns when the brokers are stopped for a backup that gets no further. */
    private void stopAndHang(Backups backups, S3Server store, String name, int seconds) {
        backups.create(name, "contents: Everything, stopTimeoutSeconds: " + seconds);
        backups.awaitPhase(name, "Stopped");
        store.freeze(true);
        await("the brokers are stopped", () -> IntStream.range(0, 3).noneMatch(this::runs));
    }

    private boolean runs(int ordinal) {
        return eval(ordinal, "rabbit:is_running().").equals("true");
    }

    private void declareAwkwardDefinitions() {
        String all = "{\"configure\": \".*\", \"write\": \".*\", \"read\": \".*\"}";
        brokers.management(
                "PUT",
                "vhosts/shop",
                "{\"default_queue_type\": \"quorum\", \"tags\": \"a,b\", \"description\": \"é\"}");
        brokers.management("PUT", "vhost-limits/shop/max-queues", "{\"value\": 10}");
        brokers.management("PUT", "users/mover", "{\"password\": \"moves-it-all\", \"tags\": \"management\"}");
        brokers.management("PUT", "user-limits/mover/max-connections", "{\"value\": 10}");
        brokers.management("PUT", "permissions/%2F/mover", all);
        brokers.management(
                "PUT", "exchanges/shop/inner", "{\"type\": \"topic\", \"durable\": true, \"internal\": true}");
        brokers.management(
                "PUT", "topic-permissions/shop/mover", "{\"exchange\": \"inner\", \"write\": \"a\", \"read\": \"b\"}");
        brokers.management("PUT", "queues/shop/orders%20%C3%A9", "{\"durable\": true}");
        brokers.management(
                "PUT", "queues/shop/log", "{\"durable\": true, \"arguments\": {\"x-queue-type\": \"stream\"}}");
        brokers.management("POST", "bindings/shop/e/amq.topic/e/inner", "{\"routing_key\": \"#\"}");
        brokers.management(
                "POST",
                "bindings/shop/e/inner/q/orders%20%C3%A9",
                "{\"routing_key\": \"#\", \"arguments\": {\"n\": 1, \"list\": [\"a\"]}}");
        brokers.management(
                "PUT", "parameters/federation-upstream/shop/far", "{\"value\": {\"uri\": \"amqp://127.0.0.1:1\"}}");
        brokers.management(
                "PUT",
                "policies/shop/federate",
                "{\"pattern\": \"^amq.direct$\", \"definition\": {\"federation-upstream-set\": \"all\"}}");
        brokers.management(
                "PUT", "operator-policies/shop/cap", "{\"pattern\": \"orders\", \"definition\": {\"max-length\": 9}}");
        brokers.management("PUT", "global-parameters/colours", "{\"value\": {\"sky\": [\"blue\"], \"none\": {}}}");
    }

    private static List<String> credentials(TestNamespace in) {
        return List.of(
                in.secretValue("mq-erlang-cookie", ".erlang.cookie"),
                in.brokers("mq").username(),
                in.brokers("mq").password());
    }
}
