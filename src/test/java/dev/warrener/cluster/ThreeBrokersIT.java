package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.render.Names;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.NeedsSeveralNodes;
import dev.warrener.testing.Nodes;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The main job, with real brokers. */
@EndToEnd
class ThreeBrokersIT {
    @Test
    @LongScenario
    @NeedsSeveralNodes
    void drainingEveryNodeLosesNothingAndWritesNoChild(TestNamespace namespace) throws IOException {
        OperatorProcess operator = namespace.startOperator();
        Mq mq = Mq.create(namespace, "{replicas: 3, service: {type: NodePort}}").awaitReady();
        Brokers brokers = namespace.brokers("mq");
        assertThat(brokers.management("nodes").findValuesAsString("running")).containsExactly("true", "true", "true");
        assertThat(brokers.management("feature-flags"))
                .filteredOn(flag -> flag.get("stability").asString().equals("stable"))
                .extracting(flag -> flag.get("state").asString())
                .containsOnly("enabled");
        namespace.await(
                Mq.KIND,
                "mq",
                "knows its quorum",
                cluster -> cluster.at("/status/quorumStatus").asString().equals("ok"));
        assertThat(mq.get()
                        .at("/metadata/annotations")
                        .get("rabbitmq.com/version")
                        .asString())
                .isEqualTo("4.2.5");
        namespace.awaitGone("Role", "mq-peer-discovery");

        try (Ledger ledger = new Ledger(brokers, 3)) {
            operator.awaitQuiet();
            AuditLog.Mark mark = namespace.auditLog().mark();
            Set<String> pods = new HashSet<>(mq.podUids());
            for (String node : Nodes.names()) {
                Nodes.drain(namespace, node, () -> {
                    boolean firstEviction = pods.size() == 3 && !mq.podUids().containsAll(pods);
                    if (firstEviction) {
                        operator.kill();
                        operator.start();
                    }
                    namespace.await(
                            "StatefulSet",
                            "mq-server",
                            "is whole",
                            set -> set.at("/status/readyReplicas").asInt(0) == 3);
                    mq.awaitReady();
                });
                pods.addAll(mq.podUids());
                ledger.awaitProgress();
            }
            operator.awaitQuiet();

            int replaced = pods.size() - 3;
            assertThat(replaced).isGreaterThanOrEqualTo(3);
            assertThat(mark.childWrites()).isEmpty();
            assertThat(mark.statusWrites()).hasSizeLessThanOrEqualTo(3 * replaced);
            ledger.assertNothingLost();
        }

        // The grace period is a week, and each node's preStop hook would wait it out for the others.
        namespace.delete(Mq.KIND, "mq");
        Wait.until("the pods are gone", () -> mq.podUids().isEmpty());
    }

    @Test
    @LongScenario
    void deletingTheNamespaceDoesNotWaitForAQuorum(TestNamespace namespace) {
        try (TestNamespace doomed = TestNamespace.create("doomed")) {
            OperatorProcess operator = namespace.operator().alsoWatching(doomed).start();
            Mq mq = Mq.create(doomed, "replicas: 3").awaitReady();
            new Ledger(doomed.brokers("mq"), 3).close();

            // Two of its nodes are now needed for this queue, so neither would ever stop of its own accord.
            doomed.brokers("mq")
                    .exec(0, "rabbitmq-queues", "delete_member", Ledger.QUEUE, new Names(doomed.name(), "mq").node(1));

            doomed.delete("Namespace", doomed.name());

            Wait.until("the pods are gone", () -> mq.podUids().isEmpty());
            assertThat(operator.log()).contains("may stop without waiting for its peers");
        }
    }

    @Test
    @LongScenario
    void scalingToZeroAndBackKeepsEveryMessage(TestNamespace namespace) throws IOException {
        namespace.startOperator();
        Mq mq = Mq.create(namespace, "replicas: 3").awaitReady();
        try (Ledger ledger = new Ledger(namespace.brokers("mq"), 3)) {
            mq.edit("replicas: 0").awaitReason("Ready", "ScaledToZero");
            mq.edit("replicas: 3").awaitReady();
            ledger.assertNothingLost();
        }
    }
}
