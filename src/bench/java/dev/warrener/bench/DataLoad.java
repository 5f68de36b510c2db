package dev.warrener.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import dev.warrener.testing.Backups;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.Commands;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.S3Server;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A backup, a move and a restore of three real brokers, each beside what its plain tools take for the same data. */
record DataLoad(RealCluster cluster, OperatorProcess operator, S3Server store, Figures figures, int megabytes) {
    private static final int NODES = 3;
    private static final int MESSAGE_BYTES = 100_000;
    private static final String DATA = "/var/lib/rabbitmq/mnesia";

    static void run(int megabytes, Figures figures) throws Exception {
        try (var store = new S3Server();
                TestNamespace namespace = TestNamespace.create("bench")) {
            DataLoad load = new DataLoad(
                    new RealCluster(namespace),
                    namespace.operator().withVolumeRights().start(),
                    store,
                    figures,
                    megabytes);
            namespace.apply(RealCluster.MANIFEST);
            load.cluster.awaitReady();
            load.publish(megabytes);
            load.backUp();
            load.move();
            load.restore();
            String status = Manifests.read(Path.of("/proc/" + load.operator.pid(), "status"));
            load.add(
                    "the operator's peak RSS, MB",
                    Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")) * 1024 / 1e6);
        }
    }

    private void backUp() throws Exception {
        Backups backups = Backups.inStore(cluster.namespace(), store);
        add("first backup, s", Work.seconds(() -> backups.take("first", "Everything")));
        cluster.awaitReady();
        publish(megabytes / 100);
        add("outage for the second backup, s", longestOutage(() -> backups.take("second", "Everything")));
        cluster.awaitReady();
        publish(megabytes / 100);
        add("outage for a plain stop and start, s", longestOutage(() -> {
            onAllNodes("rabbitmqctl", "stop_app");
            onAllNodes("rabbitmqctl", "start_app");
        }));
        cluster.awaitReady();
    }

    private void move() throws Exception {
        add(
                "cp of each volume in turn, s",
                Work.seconds(() -> IntStream.range(0, NODES)
                        .forEach(ordinal -> brokers()
                                .exec(
                                        ordinal,
                                        "sh",
                                        "-c",
                                        "cp -a " + DATA + " /var/lib/rabbitmq/copy; sync -f /var/lib/rabbitmq/copy"))));
        add("rolling restart, s", Work.seconds(() -> cluster.edit("rabbitmq: {additionalConfig: heartbeat = 31}")));
        add("move, s", Work.seconds(() -> cluster.edit("persistence: {storage: 8Gi, replaceVolumes: true}")));
    }

    private void restore() throws Exception {
        TestNamespace namespace = cluster.namespace();
        cluster.edit("replicas: 0");
        add("start from zero replicas, s", Work.seconds(() -> cluster.edit("replicas: 3")));
        Path target = Files.createTempDirectory(Path.of("target"), "restored");
        add(
                "restic restore of all nodes at once, s",
                Work.seconds(() -> atOnce(ordinal -> store.restic(
                        "restore",
                        "latest",
                        "--no-cache",
                        "--tag",
                        "part=node-" + ordinal,
                        "--target",
                        target + "/" + ordinal))));
        Commands.succeed("rm", "-r", target.toString());

        namespace.delete("RabbitmqCluster", "mq");
        Wait.until(
                "the cluster has gone",
                () -> namespace.list("PersistentVolumeClaim").isEmpty()
                        && namespace.list("Pod").isEmpty());
        add("restore, s", Work.seconds(() -> {
            namespace.apply(RealCluster.MANIFEST + "  restore: {repository: {secretName: store}}");
            cluster.awaitReady();
        }));
        try (Connection connection = brokers().connect()) {
            assertThat(connection.createChannel().messageCount("load"))
                    .isEqualTo(messages(megabytes) + messages(megabytes / 100));
        }
    }

    /** Random bodies, which restic cannot compress, into a quorum queue with a member on every node. */
    private void publish(int size) throws Exception {
        byte[] body = new byte[MESSAGE_BYTES];
        try (Connection connection = brokers().connect()) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("load", true, false, false, Map.of("x-queue-type", "quorum"));
            channel.queueDeclare(Outage.QUEUE, true, false, false, Map.of("x-queue-type", "quorum"));
            channel.confirmSelect();
            for (int number = 1; number <= messages(size); number++) {
                ThreadLocalRandom.current().nextBytes(body);
                channel.basicPublish("", "load", MessageProperties.PERSISTENT_BASIC, body);
                if (number % 100 == 0 || number == messages(size)) {
                    channel.waitForConfirmsOrDie(120_000);
                }
            }
        }
    }

    private double longestOutage(Work work) throws Exception {
        ConnectionFactory factory = brokers().connectionFactory();
        factory.setHost(cluster.namespace()
                .get("Pod", "mq-server-0")
                .at("/status/podIP")
                .asString());
        return Outage.longest(factory, work);
    }

    private void onAllNodes(String... command) {
        atOnce(ordinal -> brokers().exec(ordinal, command));
    }

    private static void atOnce(IntConsumer work) {
        List<CompletableFuture<Void>> running = IntStream.range(0, NODES)
                .mapToObj(ordinal ->
                        CompletableFuture.runAsync(() -> work.accept(ordinal), task -> new Thread(task).start()))
                .toList();
        running.forEach(CompletableFuture::join);
    }

    private static int messages(int megabytes) {
        return megabytes * (1_000_000 / MESSAGE_BYTES);
    }

    private Brokers brokers() {
        return cluster.brokers();
    }

    private void add(String measure, double value) {
        figures.add(megabytes + " MB of messages: " + measure, value);
    }
}
