package dev.warrener.bench;

import dev.warrener.testing.TestNamespace;
import java.util.Collections;
import java.util.List;

/** Three real brokers are created and then restarted, judged by the pods and by the conditions that every operator sets. */
record RollLoad(RealCluster cluster, Figures figures) {

    static void run(Site site, Figures figures) throws Exception {
        site.operator().start();
        site.awaitCalm();
        try (TestNamespace namespace = TestNamespace.create("bench")) {
            new RollLoad(new RealCluster(namespace), figures).createAndRoll();
        }
    }

    private void createAndRoll() throws Exception {
        add("apply to ready, s", Work.seconds(() -> {
            cluster.namespace().apply(RealCluster.MANIFEST);
            awaitPodsOtherThan(List.of());
        }));
        cluster.declareQuorumQueues(List.of(Outage.QUEUE));
        // An operator may still have commands to run in a new cluster.
        RealCluster.await(
                "the brokers have been asked",
                () -> cluster.namespace()
                        .get("RabbitmqCluster", "mq")
                        .at("/metadata/annotations")
                        .has("rabbitmq.com/version"));

        List<String> before = cluster.readyPodUids();
        Work roll = () -> {
            cluster.patch("rabbitmq: {additionalConfig: heartbeat = 31}");
            awaitPodsOtherThan(before);
        };
        double gap = Outage.longest(cluster.brokers().connectionFactory(), () -> add("a roll, s", Work.seconds(roll)));
        add("a roll, longest gap between confirms, s", gap);
    }

    private void awaitPodsOtherThan(List<String> old) {
        RealCluster.await("three new pods are ready, and the status says so", () -> {
            List<String> ready = cluster.readyPodUids();
            return ready.size() == Fleet.NODES
                    && Collections.disjoint(ready, old)
                    && cluster.hasConditions("AllReplicasReady", "ReconcileSuccess");
        });
    }

    private void add(String measure, double value) {
        figures.add("three real brokers: " + measure, value);
    }
}
