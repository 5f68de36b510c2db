package dev.warrener.cluster.plan;

import static dev.warrener.cluster.plan.World.NAMES;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.membership.NodeTask;
import dev.warrener.cluster.membership.VhostGuardStep;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.plan.World.Broker;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** New nodes that have found each other, and not the nodes that hold the data. */
class SplitBrainTest extends WithPlannedCluster {
    @Test
    void newNodesJoinTheOneThatHoldsTheDataHoweverManyTheyAre() {
        cluster(3);
        join(1);
        otherCluster(Broker.UNREADY, true, 1, 2);

        assertRejoins(2, 0, "mq-server-1");
    }

    @Test
    void aNodeThatTheRealClusterStillListsGoesFirst() {
        cluster(3);
        join(2);
        otherCluster(Broker.UNREADY, true, 0, 2);

        assertRejoins(0, 1, "mq-server-2");
    }

    @Test
    void theStoredDataIdOutranksSizeAndReadiness() {
        cluster(3);
        settle(3);
        stage.restartOperator();
        join(1);
        otherCluster(Broker.READY, true, 1, 2);
        stage.annotate(Annotations.NEWCOMERS, NO_BACKFILL.replaceFirst("\\[]", "[1,2]"));

        assertRejoins(2, 0, "mq-server-1");
    }

    @Test
    void nodesThatMayHoldDataAreNamedAndTheRealOneIsNot() {
        cluster(3);
        settle(3);
        stage.restartOperator();
        join(1);
        otherCluster(Broker.READY, false, 1, 2);
        settle(3);
        stage.now = stage.now.plusSeconds(120);

        assertThat(settle(3)).isEmpty();
        assertThat(condition("Stalled"))
                .startsWith("True NodeNotJoined")
                .contains("mq-server-2")
                .doesNotContain("mq-server-0");
    }

    @Test
    void anAnnotationThatCallsTheRealNodesEmptyDoesNotHaveThemReset() {
        cluster(3);
        stage.annotate(Annotations.NEWCOMERS, NO_BACKFILL.replaceFirst("\\[]", "[1,2]"));
        IntStream.of(1, 2)
                .forEach(ordinal ->
                        pods.put(ordinal, World.pod(new World.Node(ordinal, Broker.UNREADY, false, true), true)));
        separateNode(0, false);

        assertThat(settle(3))
                .filteredOn(NodeTask.RejoinNode.class::isInstance)
                .extracting(task -> ((NodeTask.RejoinNode) task).node())
                .containsExactly(NAMES.node(0));
    }

    private void assertRejoins(int ordinal, int via, String... companions) {
        assertThat(settle(3))
                .filteredOn(task -> !(task instanceof VhostGuardStep.GuardVhosts))
                .singleElement()
                .isInstanceOfSatisfying(NodeTask.RejoinNode.class, rejoin -> {
                    assertThat(rejoin.node()).isEqualTo(NAMES.node(ordinal));
                    assertThat(rejoin.viaNode()).isEqualTo(NAMES.node(via));
                    assertThat(rejoin.companions()).extracting(BrokerPod::name).containsExactly(companions);
                });
    }

    private void otherCluster(Broker state, boolean startedEmpty, int... ordinals) {
        Set<String> nodes = IntStream.of(ordinals).mapToObj(NAMES::node).collect(toSet());
        NodeReport.Data data = new NodeReport.Data("other", false, Optional.of(List.of()));
        for (int ordinal : ordinals) {
            pods.put(ordinal, World.pod(new World.Node(ordinal, state, false, true), startedEmpty));
            reports.put(NAMES.pod(ordinal), World.report(nodes, nodes, false, "4.2.5", data));
        }
    }
}
