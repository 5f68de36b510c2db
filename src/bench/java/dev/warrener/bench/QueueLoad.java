package dev.warrener.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.MessageProperties;
import dev.warrener.testing.TestNamespace;
import java.util.List;
import java.util.stream.IntStream;

/** Three real brokers with many quorum queues lose a volume, and then a node. The brokers judge the result. */
record QueueLoad(RealCluster cluster, List<String> queues, Figures figures) {

    private static final String FILLED_MEMBERS = """
            length([Name || {Name, _} <- ra_directory:list_registered(quorum_queues),
                maps:get(last_applied, ra:key_metrics({Name, node()}), 0) > 0]).""";

    static void run(int size, Figures figures) throws Exception {
        List<String> queues =
                IntStream.range(0, size).mapToObj(number -> "q" + number).toList();
        try (TestNamespace namespace = TestNamespace.create("bench")) {
            namespace.startOperator();
            namespace.apply(RealCluster.MANIFEST);
            QueueLoad load = new QueueLoad(new RealCluster(namespace), queues, figures);
            load.fill();
            load.loseVolume();
            load.scaleDown();
        }
    }

    private void fill() throws Exception {
        cluster.awaitReady();
        cluster.declareQuorumQueues(queues);
        try (Connection connection = cluster.brokers().connect()) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            for (String queue : queues) {
                channel.basicPublish("", queue, MessageProperties.PERSISTENT_BASIC, new byte[100]);
            }
            channel.waitForConfirmsOrDie(120_000);
        }
        cluster.awaitReady();
    }

    private void loseVolume() throws Exception {
        List<String> before = cluster.readyPodUids();
        add("a lost volume, s", Work.seconds(() -> {
            cluster.namespace().delete("PersistentVolumeClaim", "persistence-mq-server-1");
            cluster.namespace().delete("Pod", "mq-server-1");
            RealCluster.await("another pod is ready", () -> !before.containsAll(cluster.readyPodUids()));
            cluster.awaitReady();
        }));
        assertThat(cluster.brokers()
                        .exec(1, "rabbitmqctl", "eval", FILLED_MEMBERS)
                        .strip())
                .isEqualTo(Integer.toString(queues.size()));
    }

    private void scaleDown() throws Exception {
        add("a scale down, s", Work.seconds(() -> cluster.edit("replicas: 2")));
        assertThat(cluster.readyPodUids()).hasSize(2);
        try (Connection connection = cluster.brokers().connect()) {
            Channel channel = connection.createChannel();
            for (String queue : queues) {
                assertThat(channel.basicGet(queue, true)).as(queue).isNotNull();
            }
        }
    }

    private void add(String measure, double value) {
        figures.add(queues.size() + " quorum queues: " + measure, value);
    }
}
