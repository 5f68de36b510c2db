package dev.warrener.cluster.plan;

import static dev.warrener.broker.Placement.State.IN_SYNC;
import static dev.warrener.cluster.plan.World.NAMES;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Placement;
import dev.warrener.cluster.membership.MembershipChange;
import dev.warrener.cluster.membership.NodeTask;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.plan.World.Broker;
import dev.warrener.cluster.task.BrokerTask;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An edit of the replicas ends where it says, whatever was under way and whatever the annotations claim. */
class ReplicaEditsTest extends WithPlannedCluster {
    @Test
    void aClassicQueueOnAnyLeavingNodeStopsTheFirstRemovalAndTheBudgetStays() {
        cluster(3);
        queues.add(quorum(IN_SYNC, IN_SYNC, IN_SYNC));
        queues.add(queue(Placement.Type.CLASSIC, 1));

        assertThat(settle(1)).isEmpty();
        assertThat(condition("Stalled")).startsWith("True ScaleDownBlocked").contains("'CLASSIC'", NAMES.node(1));
        assertThat(stage.child(NAMES.disruptionBudget())
                        .at("/spec/maxUnavailable")
                        .asInt())
                .isOne();
    }

    @Test
    void messagesOutsideQueuesBlockARemovalUntilThisVeryLossIsAccepted() {
        cluster(3);
        outside.add(new Placement.Outside(NAMES.node(1), true, 0, 4));
        stage.annotate(Annotations.ACCEPT_LOSS, "another-7");

        assertThat(settle(1)).isEmpty();
        assertThat(condition("Stalled")).contains("delayed-message", Annotations.ACCEPT_LOSS + " to uid-1-0");

        stage.annotate(Annotations.ACCEPT_LOSS, "uid-1-0");
        assertThat(settle(1)).singleElement().isInstanceOf(MembershipChange.RemoveNode.class);
    }

    @Test
    void aNodeThatCannotCountThemIsNotTakenForEmpty() {
        cluster(2);
        outside.add(new Placement.Outside(NAMES.node(1), false, 0, 0));

        assertThat(settle(1)).isEmpty();
        assertThat(condition("Stalled")).contains("cannot tell");
    }

    @Test
    void aNodeThatCannotCountThemBecauseItIsStartingIsWaitedFor() {
        cluster(2);
        pod(1, Broker.UNREADY);
        outside.add(new Placement.Outside(NAMES.node(1), false, 0, 0));

        assertThat(settle(1)).noneMatch(MembershipChange.RemoveNode.class::isInstance);
        assertThat(stage.annotation(Annotations.LEAVING)).isEmpty();
        assertThat(condition("Stalled")).startsWith("False");
        assertThat(status()).doesNotContain(Annotations.ACCEPT_LOSS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1", "2", "2 unjoined", "3", "7"})
    void aCopiedAnnotationRemovesNothing(String annotation) {
        cluster(3);
        stage.annotate(Annotations.LEAVING, annotation);

        List<BrokerTask> tasks = settle(3);
        assertThat(tasks).allMatch(NodeTask.ReviveNode.class::isInstance);
        tasks.forEach(stage::succeed);

        assertThat(settle(3)).isEmpty();
        assertThat(stage.annotation(Annotations.LEAVING)).isEmpty();
        assertThat(stage.replicas()).isEqualTo(3);
    }

    /** Coming back from zero, a node whose claim is still in use is not taken for a new one. */
    @Test
    void aNodeThatHasHandedItsMembersOverStaysListedWhileItsClaimIsInUse() {
        cluster(2);
        stage.claims(3);
        pod(1, Broker.UNREADY);
        stage.annotate(Annotations.NEWCOMERS, NO_BACKFILL.replace("{", "{\"vacated\":[2],"));

        settle(1);

        assertThat(stage.annotation(Annotations.NEWCOMERS)).contains("\"vacated\":[2]");
    }

    @Test
    void growingAgainWaitsForNoBroker() {
        cluster(2);
        stage.annotate(Annotations.LEAVING, "2");
        pod(0, Broker.UNREADY);
        pod(1, Broker.UNREADY);

        settle(3);

        assertThat(stage.replicas()).isEqualTo(3);
    }

    @Test
    void aNodeWhoseRemovalIsCalledOffGetsItsMembersBack() {
        cluster(3);
        queues.add(quorum(IN_SYNC, IN_SYNC, IN_SYNC));
        assertThat(settle(1)).singleElement().isInstanceOf(MembershipChange.MoveMembers.class);
        queues.set(0, quorum(IN_SYNC, IN_SYNC));

        assertThat(settle(3))
                .singleElement()
                .isInstanceOfSatisfying(
                        MembershipChange.MoveMembers.class,
                        move -> assertThat(move.moves()).hasToString("[add " + NAMES.node(2) + " to idle]"));
    }

    @Test
    void aNodeThatBootedWithAHigherHintIsToldTheLowerOne() {
        cluster(3);
        pods.put(1, World.pod(new World.Node(1, Broker.UNREADY, false, true), false));

        assertThat(settle(3)).containsExactly(new NodeTask.ReopenNode(pods.get(1), 3, true));
    }

    @Test
    void theClaimsTellHowManyMustComeBackFromZero() {
        cluster(3);
        stage.claims(5);
        settle(3);
        pods.clear();
        settle(0);
        stage.dropAnnotations();
        stage.restartOperator();

        settle(1);

        assertThat(stage.replicas()).isEqualTo(3);
    }

    @Test
    void podsThatAreStartingOverOldClaimsAreNotDroppedWhenNoAnnotationIsLeft() {
        cluster(3);
        stage.claims(3);
        stage.dropAnnotations();
        List.of(0, 1, 2).forEach(ordinal -> pod(ordinal, Broker.CRASHED));

        settle(1);

        assertThat(stage.replicas()).isEqualTo(3);
    }

    @Test
    void aLeavingNodeThatNeverJoinedDoesNotHoldUpTheOneAboveIt() {
        cluster(5);
        members = Set.of(NAMES.node(0), NAMES.node(1), NAMES.node(2), NAMES.node(4));
        reports.replaceAll((pod, known) -> World.report(members, members, false));
        pod(3, Broker.CRASHED);

        assertThat(settle(3)).singleElement().isInstanceOf(MembershipChange.RemoveNode.class);
    }

    @Test
    void nodesWithNamesOfTheirOwnAreNotTakenForStrangers() {
        cluster(3);
        members = members.stream().map(node -> node + ".svc.cluster.local").collect(toSet());
        reports.replaceAll((pod, known) -> World.report(members, members, false));
        pod(2, Broker.CRASHED);

        assertThat(settle(2)).isEmpty();
        assertThat(stage.replicas()).isEqualTo(3);
        assertThat(condition("Stalled")).startsWith("True UnknownNodeName").contains("forget_cluster_node");
    }

    @Test
    void aSeriesThatIsNotKnownHasNoNodeRemoved() {
        cluster(3);
        NodeReport.Data data = new NodeReport.Data("data", true, Optional.of(List.of()));
        reports.replaceAll((pod, known) -> World.report(members, members, false, "4.4.0", data));

        assertThat(settle(2)).isEmpty();
        assertThat(condition("Stalled")).startsWith("True UnknownVersion").contains("4.4.0", "forget_cluster_node");
        assertThat(condition("NoWarnings")).contains("Upgrade the operator");
    }
}
