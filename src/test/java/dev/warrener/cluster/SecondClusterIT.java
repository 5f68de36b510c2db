package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.LongScenario;
import dev.warrener.testing.Wait;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** New nodes that form a cluster with each other, away from the nodes that hold the data. */
@LongScenario
class SecondClusterIT extends WithRealBrokers {
    /** Before 4.1 new nodes choose among the peers that answer. */
    @Test
    void newNodesThatMissedTheOnlyOldOneAreJoinedToIt() throws Exception {
        Mq mq = create(1, "3.13.7");
        IdleQueue idle = IdleQueue.fill(brokers);
        // The finalizer keeps the StatefulSet from replacing the pod.
        namespace.patch("Pod", "mq-server-0", "metadata: {finalizers: [example.com/hold]}");
        namespace.delete("Pod", "mq-server-0");
        mq.edit("replicas: 3");
        awaitMembers(2, 2);

        namespace.patch("Pod", "mq-server-0", "metadata: {finalizers: null}");
        crashOperatorWhen("a node is being rejoined", () -> operator.log().contains("rejoining it"));
        awaitReady(mq);

        idle.assertWholeOn(3);
        idle.assertNothingLost();
    }

    /** From 4.1 they join pod 0, whatever that holds. With Mnesia an empty pod 0 is not taken back by the others. */
    @Test
    void aNewNodeThatJoinedAnEmptyFirstOneIsJoinedWithIt() throws Exception {
        Mq mq = formSecondCluster();
        IdleQueue idle = new IdleQueue(brokers);

        operator.start();
        namespace.awaitObserved("mq");
        awaitReady(mq);

        assertThat(eval(0, "length(rabbit_nodes:list_running()).")).isEqualTo("4");
        idle.assertWholeOn(3);
        idle.assertNothingLost();
    }

    @Test
    void oneMessageInTheSecondClusterKeepsAllItsNodes() throws Exception {
        Mq mq = formSecondCluster();
        eval(0, """
                Name = rabbit_misc:r(<<"/">>, queue, <<"own">>),
                {new, _} = rabbit_amqqueue:declare(Name, true, false, [], none, <<"test">>),
                Content = rabbit_basic:build_content(rabbit_basic:properties([]), <<"m">>),
                Exchange = rabbit_misc:r(<<"/">>, exchange, <<>>),
                {ok, Message} = mc_amqpl:message(Exchange, <<"own">>, Content),
                ok = rabbit_queue_type:publish_at_most_once(Exchange, Message).
                """);

        operator.start();

        assertThat(mq.awaitReason("Stalled", "NodeNotJoined")).contains("may hold data", "mq-server-0", "mq-server-3");
        assertThat(brokers.exec(3, "rabbitmqctl", "list_queues", "--silent", "name", "messages"))
                .isEqualToIgnoringWhitespace("own 1");
        assertThat(eval(0, "length(rabbit_nodes:list_running()).")).isEqualTo("2");
    }

    /** Leaves nodes 0 and 3 in a cluster of their own, an idle queue on the others, and the operator stopped. */
    private Mq formSecondCluster() throws Exception {
        Mq mq = create(3, "4.1.3");
        IdleQueue.fill(brokers);
        operator.stop();
        loseVolume(0);
        namespace.patch(Mq.KIND, "mq", "spec: {replicas: 4}");
        namespace.patch("StatefulSet", "mq-server", "spec: {replicas: 4}");
        awaitMembers(3, 2);
        return mq;
    }

    private void awaitMembers(int ordinal, int members) {
        Wait.patiently("node %d runs in a cluster of %d".formatted(ordinal, members))
                .atMost(SEVERAL_RESTARTS)
                .pollInterval(Duration.ofSeconds(3))
                .ignoreExceptions()
                .until(() ->
                        eval(ordinal, "length(rabbit_nodes:list_running()).").equals(Integer.toString(members)));
    }
}
