package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.MessageProperties;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.LongScenario;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the status says while real brokers fail. */
@LongScenario
class TrueStatusIT extends WithRealBrokers {
    @Test
    void aBrokerThatCannotBootSaysWhyAndOneThatHasLostEverythingSaysSo() {
        Mq mq = create(1, "4.2.5");

        mq.edit("rabbitmq: {additionalConfig: heartbeet = hunter2}");
        awaitStatus("there is no setting named heartbeet");
        assertThat(mq.awaitReason("Stalled", "CrashLoopBackOff")).contains("revert");
        assertThat(mq.get().path("status").toString()).doesNotContain("hunter2");
        assertThat(is(mq, "BrokersHealthy")).isFalse();
        awaitWarning("CrashLoopBackOff");
        awaitReady(mq.edit("rabbitmq: null"));
        assertThat(is(mq, "NoWarnings")).isTrue();

        loseVolume(0);
        mq.awaitReason("BrokersHealthy", "DataLost");
        awaitWarning("DataLost");
        namespace.patch(Mq.KIND, "mq", "metadata: {annotations: {warrener.dev/data-id: null}}");
        namespace.awaitCondition("mq", "BrokersHealthy", "True");
    }

    @Test
    void aLostMemberAMissingLeaderAndAFrozenBrokerAllShow() throws Exception {
        operator.env("BROKER_POLL_INTERVAL", "10").restart();
        Mq mq = create(3, "4.2.5");
        IdleQueue idle = IdleQueue.fill(brokers);

        brokers.exec(0, "rabbitmq-queues", "delete_member", IdleQueue.NAME, node(1));
        awaitStatus("quorum-critical: mq-server-0, mq-server-2");
        brokers.exec(0, "rabbitmq-queues", "add_member", IdleQueue.NAME, node(1));
        awaitStatus("\"quorumStatus\":\"ok\"");

        eval(0, "[ra:stop_server(quorum_queues, {'%2F_idle', Node}) || Node <- rabbit_nodes:list_members()].");
        assertThat(mq.awaitReason("Stalled", "QueueWithoutLeader")).contains("'idle'");
        awaitWarning("QueueWithoutLeader");
        eval(0, "[ra:restart_server(quorum_queues, {'%2F_idle', Node}) || Node <- rabbit_nodes:list_members()].");
        awaitReady(mq);

        signal("STOP");
        await("the brokers are not called healthy", () -> !is(mq, "BrokersHealthy") && !is(mq, "Ready"));
        assertThat(mq.awaitReason("Ready", "BrokerNotAnswering")).contains("mq-server-1");
        signal("CONT");
        awaitReady(mq);
        idle.assertWholeOn(3);
        idle.assertNothingLost();
    }

    @Test
    void aRestartOf313WaitsForAMirror() throws Exception {
        Mq mq = create(3, "3.13.7");
        try (Connection connection = brokers.connect()) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            channel.queueDeclare("mirrored", true, false, false, Map.of());
            channel.basicPublish("", "mirrored", MessageProperties.PERSISTENT_BASIC, new byte[1]);
            channel.waitForConfirmsOrDie(60_000);
        }
        // Mirrors that are added to a queue with messages stay behind until they are told to catch up.
        brokers.exec(0, "rabbitmqctl", "set_policy", "mirrors", "^mirrored$", "{\"ha-mode\": \"all\"}");
        AuditLog.Mark mark = namespace.auditLog().mark();

        mq.edit("rabbitmq: {additionalConfig: heartbeat = 20}");
        awaitStatus("queue 'mirrored' in vhost '/' would have no mirror in sync");
        assertThat(Mq.restarts(mark)).hasSize(2);

        brokers.exec(0, "rabbitmqctl", "sync_queue", "mirrored");
        await("the last pod restarts", () -> Mq.restarts(mark).size() == 3);
        awaitReady(mq);
        try (Connection connection = brokers.connect()) {
            assertThat(connection.createChannel().basicGet("mirrored", true)).isNotNull();
        }
    }

    private void signal(String name) {
        brokers.exec(1, "bash", "-c", "kill -s \"$0\" \"$(cat /var/lib/rabbitmq/mnesia/rabbit@*.pid)\"", name);
    }
}
