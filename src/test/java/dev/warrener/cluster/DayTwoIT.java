package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Restarts, scaling and recovery with real brokers, while a client publishes with confirms. */
class DayTwoIT extends WithRealBrokers {

    private static final String SOME_FLAGS_OF_313 =
            "classic_mirrored_queue_version, classic_queue_type_delivery_support,"
                    + " direct_exchange_routing_v2, drop_unroutable_metric, empty_basic_get_metric, feature_flags_v2, implicit_default_bindings,"
                    + " listener_records_in_ets, maintenance_mode_status, message_containers, quorum_queue, stream_queue,"
                    + " stream_single_active_consumer, tracking_records_in_ets, user_limits, virtual_host_metadata";

    @Test
    void aRollWaitsForAQueueAndSurvivesTheOperatorsDeath() throws IOException {
        Mq mq = Mq.create(namespace, "{replicas: 3, rabbitmq: {additionalConfig: heartbeat = 40}}")
                .awaitReady();
        try (Ledger ledger = new Ledger(brokers, 3)) {
            declare("payouts", "quorum");
            brokers.exec(0, "rabbitmq-queues", "delete_member", "payouts", node(1));
            AuditLog.Mark mark = namespace.auditLog().mark();

            mq.edit("rabbitmq: {additionalConfig: heartbeat = 20}");
            awaitStatus("2 of 3 pods must restart");
            awaitStatus("Pod mq-server-2 waits, because without it queue 'payouts'");
            assertThat(Mq.restarts(mark)).containsExactly("mq-server-1");

            brokers.exec(0, "rabbitmq-queues", "add_member", "payouts", node(1));
            crashOperatorWhen("the roll goes on", () -> Mq.restarts(mark).size() == 2);
            awaitReady(mq);

            assertThat(Mq.restarts(mark)).containsExactly("mq-server-1", "mq-server-2", "mq-server-0");
            assertThat(brokers.exec(0, "rabbitmqctl", "eval", "application:get_env(rabbit, heartbeat)."))
                    .contains("20");
            Wait.until("the queues are rebalanced", () -> operator.log().contains("rebalanced the queues"));
            ledger.assertNothingLost();
        }
    }

    @Test
    @LongScenario
    void scalingUpGrowsQueuesAndScalingDownHandsThemOver() throws IOException {
        Mq mq = Mq.create(namespace, "replicas: 1").awaitReady();
        List<String> first = mq.podUids();
        try (Ledger ledger = new Ledger(brokers, 3)) {
            declare("log", "stream");

            awaitReady(mq.edit("replicas: 3"));
            assertThat(mq.podUids()).containsAll(first);
            awaitMembers(Ledger.QUEUE, 0, 1, 2);
            awaitMembers("log", 0, 1, 2);

            // Its only member is on the node that leaves first.
            brokers.exec(0, "rabbitmq-queues", "delete_member", Ledger.QUEUE, node(0));
            brokers.exec(0, "rabbitmq-queues", "delete_member", Ledger.QUEUE, node(1));
            awaitReady(mq.edit("replicas: 2"));

            assertThat(brokers.management("nodes").findValuesAsString("running"))
                    .hasSize(2);
            awaitMembers(Ledger.QUEUE, 0, 1);
            awaitMembers("log", 0, 1);
            ledger.assertNothingLost();
        }
    }

    @Test
    @LongScenario
    void aQueueThatHasGrownOutlivesItsFirstNode() throws IOException {
        Mq mq = Mq.create(namespace, "replicas: 1").awaitReady();
        try (Ledger ledger = new Ledger(brokers, 3)) {
            awaitReady(mq.edit("replicas: 3"));
            awaitMembers(Ledger.QUEUE, 0, 1, 2);

            brokers.exec(0, "rabbitmqctl", "stop_app");
            awaitStatus("Waiting for mq-server-0");

            ledger.assertNothingLost();
        }
    }

    @Test
    @LongScenario
    void fromThreeToFiveToThreeAndBack() throws IOException {
        Mq mq = Mq.create(namespace, "replicas: 3").awaitReady();
        try (Ledger ledger = new Ledger(brokers, 5)) {
            mq.edit("replicas: 5");
            crashOperatorWhen("the pods exist", () -> mq.podUids().size() == 5);
            awaitReady(mq);
            awaitMembers(Ledger.QUEUE, 0, 1, 2, 3, 4);
            brokers.management(
                    "PUT",
                    "queues/%2F/only-copy",
                    "{\"durable\": true, \"node\": \"" + node(4)
                            + "\", \"arguments\": {\"x-queue-leader-locator\": \"client-local\"}}");

            mq.edit("replicas: 3");
            assertThat(mq.awaitReason("Ready", "ScaleDownBlocked")).contains("only-copy", "mq-server-4");
            assertThat(mq.podUids()).hasSize(5);

            brokers.exec(0, "rabbitmqctl", "delete_queue", "only-copy");
            crashOperatorWhen(
                    "a node is leaving",
                    () -> mq.get().at("/metadata/annotations").has("warrener.dev/leaving-node"));
            crashOperatorWhen("the next one is stopped", () -> hasStopped(3));
            awaitReady(mq);
            assertThat(brokers.management("nodes")).hasSize(3);
            awaitMembers(Ledger.QUEUE, 0, 1, 2);
            assertThat(namespace.list("PersistentVolumeClaim")).hasSize(5);

            awaitReady(mq.edit("replicas: 5"));
            assertThat(brokers.management("nodes")).hasSize(5);
            ledger.assertNothingLost();
        }
    }

    /** With Khepri the others take an empty node back by themselves, but with Mnesia pod 0 forms a cluster of its own. */
    @ParameterizedTest
    @ValueSource(strings = {"4.2.5", "4.1.3"})
    @LongScenario
    void aNodeThatLostItsVolumeIsRejoinedAndRefilled(String version) throws Exception {
        Mq mq = Mq.create(namespace, "{replicas: 3, image: 'rabbitmq:%s-management'}".formatted(version));
        awaitReady(mq);
        try (Ledger ledger = new Ledger(brokers, 3)) {
            // Both get more members than they were declared with, so growth alone would not restore them.
            declare("log", "stream", ", \"x-initial-cluster-size\": 1");
            declare("grown", "quorum", ", \"x-quorum-initial-group-size\": 1");
            // A log refuses a new member while the one before is catching up.
            Wait.until(
                    "both have three members",
                    () -> brokers.exec(0, "rabbitmqctl", "eval", """
                            [begin
                                 rabbit_stream_queue:add_replica(<<"/">>, <<"log">>, Node),
                                 rabbit_quorum_queue:add_member(<<"/">>, <<"grown">>, Node, voter, 30000)
                             end || Node <- rabbit_nodes:list_members()],
                            lists:usort([length(rabbit_amqqueue:get_quorum_nodes(Q)) || Q <- rabbit_amqqueue:list()]).
                            """).equals("[3]\n"));
            awaitMembers("log", 0, 1, 2);
            awaitMembers("grown", 0, 1, 2);
            for (int ordinal : List.of(0, 1)) {
                Wait.patiently("each node can be spared")
                        .atMost(SEVERAL_RESTARTS)
                        .until(() ->
                                mq.get().at("/status/quorumStatus").asString().equals("ok"));
                if (ordinal == 0 && version.startsWith("4.1")) {
                    comeBackAloneWithMessages();
                } else {
                    loseVolume(ordinal);
                }
                awaitStatus("Giving mq-server-" + ordinal + " members");
                awaitReady(mq);

                for (int asked = 0; asked < 3; asked++) {
                    assertThat(brokers.exec(asked, "rabbitmqctl", "eval", "length(rabbit_nodes:list_running())."))
                            .isEqualTo("3\n");
                }
                awaitMembers(Ledger.QUEUE, 0, 1, 2);
                awaitMembers("log", 0, 1, 2);
                awaitMembers("grown", 0, 1, 2);
            }
            ledger.assertNothingLost();
        }
    }

    @Test
    @LongScenario
    void upgradingFrom313WaitsForTheFlagAndThen41GoesTo42() throws IOException {
        Mq mq = Mq.create(namespace, """
                replicas: 3
                image: rabbitmq:3.13.7-management
                rabbitmq: {advancedConfig: "[{rabbit, [{forced_feature_flags_on_init, [%s]}]}]."}
                """.formatted(SOME_FLAGS_OF_313));
        awaitReady(mq);
        namespace.await(
                Mq.KIND,
                "mq",
                "knows its version",
                cluster -> cluster.at("/metadata/annotations")
                        .path("rabbitmq.com/version")
                        .asString("")
                        .equals("3.13.7"));
        assertThat(brokers.management("nodes")).hasSize(3);
        assertThat(namespace.find("Role", "mq-peer-discovery")).isPresent();
        try (Ledger ledger = new Ledger(brokers, 3)) {
            List<String> pods = mq.podUids();
            assertThat(mq.edit("image: rabbitmq:4.1.3-management")
                            .awaitRefusal("spec.image")
                            .get("message")
                            .asString())
                    .contains("message_containers_deaths_v2");
            assertThat(mq.podUids()).isEqualTo(pods);

            brokers.exec(0, "rabbitmqctl", "enable_feature_flag", "all");
            awaitStatus("\"version\":\"4.1.3\"");
            awaitReady(mq);
            namespace.awaitGone("Role", "mq-peer-discovery");
            pods = mq.podUids();
            assertThat(mq.edit("image: rabbitmq:3.13.7-management")
                            .awaitRefusal("spec.image")
                            .get("message")
                            .asString())
                    .contains("downgrade");
            assertThat(mq.podUids()).isEqualTo(pods);

            AuditLog.Mark mark = namespace.auditLog().mark();
            mq.edit("{image: 'rabbitmq:4.2.5-management', autoEnableAllFeatureFlags: true}");
            crashOperatorWhen(
                    "the upgrade is under way", () -> Mq.restarts(mark).size() == 2);
            awaitStatus("\"version\":\"4.2.5\"");
            awaitReady(mq);
            assertThat(Mq.restarts(mark)).hasSize(3);
            ledger.assertNothingLost();
        }
    }

    /** Pod 0 is left alone while a queue or a stream of its own has a message, and is rejoined when none has. */
    private void comeBackAloneWithMessages() throws Exception {
        operator.stop();
        JsonNode uid = namespace.get("Pod", "mq-server-0").at("/metadata/uid");
        loseVolume(0);
        JsonNode pod = namespace.await(
                "Pod",
                "mq-server-0",
                "is back",
                found -> !found.at("/metadata/uid").equals(uid)
                        && found.path("status").has("podIP"));
        ConnectionFactory direct = brokers.connectionFactory();
        direct.setHost(pod.at("/status/podIP").asString());
        Connection connection =
                Wait.patiently("it listens").ignoreExceptions().until(direct::newConnection, Connection::isOpen);
        Channel channel = connection.createChannel();
        channel.confirmSelect();
        for (String type : List.of("quorum", "stream")) {
            Map<String, Object> arguments = Map.of("x-queue-type", type);
            channel.queueDeclare(type, true, false, false, arguments);
            channel.basicPublish("", type, MessageProperties.PERSISTENT_BASIC, new byte[1]);
            channel.waitForConfirmsOrDie(30_000);
            int logged = operator.log().length();

            operator.start();
            Wait.until("it is refused", () -> operator.log().indexOf("may hold data of its own", logged) >= 0);
            awaitStatus("Pod mq-server-0 is not a member of the cluster: it may hold data");
            operator.stop();

            assertThat(connection.isOpen()).isTrue();
            assertThat(channel.queueDeclarePassive(type).getMessageCount()).isOne();
            channel.queueDelete(type);
            channel.queueDeclare(type, true, false, false, arguments);
        }
        assertThat(TestNamespace.condition(namespace.get("Pod", "mq-server-0"), "Ready")
                        .path("status")
                        .asString())
                .isEqualTo("False");

        operator.start();
        crashOperatorWhen("it has stopped the node to rejoin it", () -> hasStopped(0));
        assertThat(connection.isOpen()).isFalse();
    }

    private boolean hasStopped(int ordinal) {
        return namespace
                .client()
                .pods()
                .withName("mq-server-" + ordinal)
                .getLog()
                .contains("Successfully stopped RabbitMQ");
    }

    private void declare(String queue, String type) {
        declare(queue, type, "");
    }

    private void declare(String queue, String type, String moreArguments) {
        brokers.management(
                "PUT",
                "queues/%2F/" + queue,
                "{\"durable\": true, \"arguments\": {\"x-queue-type\": \"" + type + "\"" + moreArguments + "}}");
    }

    private void awaitMembers(String queue, int... ordinals) {
        List<String> nodes = IntStream.of(ordinals).mapToObj(this::node).toList();
        Wait.untilAsserted(() -> {
            JsonNode found = brokers.management("queues/%2F/" + queue);
            assertThat(found.path("members")).extracting(JsonNode::asString).containsExactlyInAnyOrderElementsOf(nodes);
            assertThat(found.path("online")).hasSameSizeAs(nodes);
        });
    }
}
