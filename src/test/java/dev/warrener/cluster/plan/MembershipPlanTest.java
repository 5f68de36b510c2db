package dev.warrener.cluster.plan;

import static dev.warrener.cluster.plan.World.NAMES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Placement;
import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.credentials.SetUser;
import dev.warrener.cluster.health.ReadNodeStatuses;
import dev.warrener.cluster.membership.MembershipChange;
import dev.warrener.cluster.membership.NodeTask;
import dev.warrener.cluster.membership.ReadPlacement;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.PlacementReading;
import dev.warrener.cluster.plan.World.Broker;
import dev.warrener.cluster.task.BrokerTask;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the planner does when scaling, recovery and rotation are interrupted, reverted or in each other's way. */
class MembershipPlanTest extends WithPlannedCluster {
    @ParameterizedTest(name = "{5}")
    @CsvSource(delimiter = '|', textBlock = """
            3 | 1 | '' | []    | 2 | others still belong
            3 | 1 | 2  | []    | 2 | one other will still belong
            2 | 1 | 1  | []    | 1 | the last other is leaving
            3 | 1 | '' | [1,2] | 1 | the others may never have joined
            5 | 3 | '' | []    | 3 | the spec's count is enough
            """)
    void aLoneNodePassesItsStartupProbeOnlyIfItIsTheWholeCluster(
            int size, int wanted, String leaving, String added, int hint, String why) {
        cluster(size);
        pod(size - 1, Broker.CRASHED);
        stage.annotate(Annotations.LEAVING, leaving);
        stage.annotate(Annotations.NEWCOMERS, NO_BACKFILL.replaceFirst("\\[]", added));

        settle(wanted);

        assertThat(stage.child(NAMES.serverConf())
                        .at("/data/operatorDefaults.conf")
                        .asString())
                .as(why)
                .contains("target_cluster_size_hint = " + hint + "\n");
    }

    @Test
    void aDeletedSecretIsNotReplacedWhileTheOnlyPodIs() {
        cluster(1);
        settle(1);

        stage.delete(NAMES.defaultUser());
        pods.clear();
        settle(1);

        assertThat(status()).contains("CredentialsMissing", "mq-default-user is gone");
    }

    @Test
    void aLoginThatWasRefusedIsTriedAtAFifthOfTheRate() {
        cluster(1);
        settle(1);
        Duration interval = Fixtures.settings().pollInterval();
        assertThat(plan.polling().poll().orElseThrow().interval()).isEqualTo(interval);

        NodeStatuses.Scope scope =
                stage.memory.brokers().polls().statuses().orElseThrow().scope();
        stage.memory
                .brokers()
                .setStatuses(new NodeStatuses(
                        scope,
                        Instant.EPOCH,
                        reports,
                        "",
                        true,
                        Optional.of("401"),
                        Optional.empty(),
                        new LogCheck.NotNeeded()));
        settle(1);

        assertThat(status()).contains("LockedOut");
        assertThat(plan.polling().poll()).isEmpty();

        stage.now = Instant.EPOCH.plus(interval.multipliedBy(4));
        settle(1);
        assertThat(condition("Ready")).startsWith("True");
        assertThat(condition("BrokersHealthy")).startsWith("True");
        assertThat(condition("NoWarnings")).startsWith("False LockedOut").contains("401");
        assertThat(plan.lookAgainAt().orElseThrow()).isAfterOrEqualTo(Instant.EPOCH.plus(interval.multipliedBy(5)));
    }

    @ParameterizedTest
    @CsvSource({"ok (1 unavailable),", "ok, connection reset"})
    void aDegradedPollIsRepeatedSoonButNotForEver(String quorumStatus, String execFallback) {
        cluster(3);
        settle(3);
        Instant nextPoll = Instant.EPOCH.plus(Fixtures.settings().pollInterval());
        NodeStatuses.Scope scope =
                stage.memory.brokers().polls().statuses().orElseThrow().scope();
        NodeStatuses degraded = new NodeStatuses(
                scope,
                Instant.EPOCH,
                reports,
                quorumStatus,
                false,
                Optional.ofNullable(execFallback),
                Optional.empty(),
                new LogCheck.NotNeeded());

        List<Boolean> repeatedSoon = new ArrayList<>();
        for (int polls = 0; polls < 4; polls++) {
            stage.memory.brokers().setStatuses(degraded);
            settle(3);
            repeatedSoon.add(plan.lookAgainAt().filter(nextPoll::isAfter).isPresent());
        }

        assertThat(repeatedSoon).containsExactly(true, true, false, false);
    }

    @Test
    void aNodeThatJoinsAsItsPodIsDroppedIsForgotten() {
        cluster(4);
        join(3);
        pod(3, Broker.CRASHED);
        settle(3);
        assertThat(stage.replicas()).isEqualTo(3);

        pods.remove(3);
        members = nodes(4);

        assertThat(settle(3)).singleElement().isInstanceOf(MembershipChange.ForgetNode.class);
    }

    @Test
    void aNodeThatAPersonHasStoppedAndForgottenGoesWithoutAReset() {
        cluster(3);
        join(2);
        pod(2, Broker.STOPPED);
        settle(2);
        assertThat(stage.replicas())
                .as("silence does not show that it is stopped")
                .isEqualTo(3);
        assertThat(status()).contains("mq-server-2 to say which cluster it is in");

        stage.now = stage.now.plusSeconds(15);
        assertThat(stage.round(2, List.copyOf(pods.values())).tasks())
                .anyMatch(task -> task instanceof ReadNodeStatuses statuses && statuses.askBooting());
        reports.put(NAMES.pod(2), World.report(Set.of(), Set.of(), false));

        assertThat(settle(2)).isEmpty();
        assertThat(stage.replicas()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"READY, true", "UNREADY, true", "READY, false", "UNREADY, false"})
    void aSeparateNodeThatIsNotHeardKeepsItsPod(Broker state, boolean dropped) {
        cluster(3);
        join(2);
        pod(2, state);
        if (dropped) {
            reports.put(NAMES.pod(2), World.report(Set.of(NAMES.node(2)), Set.of(NAMES.node(2)), false));
            settle(3);
            stage.memory.brokers().dropAnswers("no room");
        }

        settle(2);

        assertThat(stage.replicas()).isEqualTo(3);
        assertThat(stage.annotation(Annotations.LEAVING)).isEmpty();
    }

    @Test
    void droppedAnswersAreNotBlamedOnTheBrokers() {
        cluster(3);
        settle(3);

        stage.memory.brokers().dropAnswers("no room");
        settle(3);

        assertThat(condition("BrokersHealthy"))
                .startsWith("Unknown OverMemoryShare")
                .contains("no room");
        assertThat(condition("Ready")).startsWith("False OverMemoryShare");
        assertThat(status()).doesNotContain("delete the pod");
    }

    @Test
    void noAnnotationMakesANodeBeResetThatIsNoMember() {
        cluster(3);
        join(2);
        pod(2, Broker.STOPPED);
        stage.annotate(Annotations.LEAVING, "2");

        assertThat(settle(2)).isEmpty();
        assertThat(stage.replicas()).isEqualTo(2);
    }

    @Test
    void aLastPodThatMayHoldDataOfItsOwnIsNamedAndKept() {
        cluster(3);
        join(2);
        separateNode(2, false);

        stage.memory
                .brokers()
                .setResult(
                        settle(2).get(0).id(),
                        Optional.of(new BrokerState.TaskFailure(BrokerException.Fault.OTHER, "has data")));

        assertThat(settle(2)).singleElement().isInstanceOf(NodeTask.RejoinNode.class);
        assertThat(status()).contains("Pod mq-server-2 is not a member of the cluster: has data");
        assertThat(stage.replicas()).isEqualTo(3);
    }

    @Test
    void aMemberWithNoPodIsReported() {
        cluster(3);
        join(4);

        settle(3);

        assertThat(status()).contains("MemberWithoutPod", NAMES.node(3));
    }

    @Test
    void aRemovalIsCalledOffIfAQueueHasLandedOnTheNode() {
        cluster(3);
        stage.annotate(Annotations.LEAVING, "2");
        queues.add(queue(Placement.Type.QUORUM, 2));

        List<BrokerTask> tasks = settle(2);
        assertThat(tasks).singleElement().isInstanceOf(NodeTask.ReviveNode.class);
        tasks.forEach(stage::succeed);

        assertThat(settle(2)).singleElement().isInstanceOf(MembershipChange.MoveMembers.class);
        assertThat(stage.annotation(Annotations.LEAVING)).isEmpty();
    }

    @Test
    void aBlockedScaleDownAndABackfillKeepTheirOwnPlacements() {
        cluster(3);
        pods.put(0, World.pod(new World.Node(0, Broker.READY, false, true), true));
        queues.add(queue(Placement.Type.CLASSIC, 2));
        queues.add(queue(Placement.Type.QUORUM, 1));

        assertThat(settle(2)).singleElement().isInstanceOf(MembershipChange.MoveMembers.class);
        assertThat(status()).contains("ScaleDownBlocked");
    }

    @Test
    void aReadingThatWasPlannedDuringASlowMoveIsOvertakenByItsEnd() {
        cluster(3);
        queues.add(queue(Placement.Type.QUORUM, 2));
        PlacementReading basis = ((MembershipChange.MoveMembers) settle(2).get(0)).reading();
        PlacementReading old =
                new PlacementReading(basis.scope(), basis.at().minusSeconds(20), basis.placement(), Optional.empty());
        stage.memory.brokers().placements().setPlacement(old);

        assertThat(stage.round(2, List.copyOf(pods.values())).tasks())
                .singleElement()
                .isInstanceOfSatisfying(ReadPlacement.class, take -> {
                    assertThat(take.isOvertakenBy(old)).isFalse();
                    assertThat(take.isOvertakenBy(basis)).isTrue();
                });
    }

    @Test
    void anOutdatedPodThatIsNotReadyIsRestartedWhileNodesAwaitMembers() {
        cluster(5);
        stage.annotate(Annotations.NEWCOMERS, NO_BACKFILL.replaceFirst("\\[]", "[3,4]"));
        pods.put(0, World.pod(new World.Node(0, Broker.READY, true, true), false));
        pods.put(4, World.pod(new World.Node(4, Broker.UNREADY, true, true), true));

        settle(5).forEach(stage::succeed);
        settle(5);

        assertThat(restarted).containsExactly("mq-server-4");
    }

    @Test
    void aRejoinedNodeIsRefilledEvenIfItsPodNeverShowedAnEmptyStart() {
        cluster(3);
        separateNode(0, false);
        queues.add(queue(Placement.Type.QUORUM, 1));
        assertThat(settle(3)).singleElement().isInstanceOf(NodeTask.RejoinNode.class);

        pod(0, Broker.READY);
        join(3);

        assertThat(settle(3))
                .singleElement()
                .isInstanceOfSatisfying(
                        MembershipChange.MoveMembers.class,
                        move -> assertThat(move.moves())
                                .containsExactly(queues.get(0).change(Placement.Change.ADD, NAMES.node(0))));
    }

    @Test
    void beingOutsideTheClusterDoesNotMakeAnEstablishedNodeCountAsEmpty() {
        cluster(3);
        stage.annotate(Annotations.NEWCOMERS, NO_BACKFILL.replace("[]}", "[\"pod-0\"]}"));
        separateNode(0, true);

        assertThat(settle(3))
                .singleElement()
                .isInstanceOfSatisfying(
                        NodeTask.RejoinNode.class,
                        rejoin -> assertThat(rejoin.stillEmpty()).isFalse());
    }

    @Test
    void aRejoinThatWasCutShortHasItsNodeReopened() {
        cluster(3);
        separateNode(0, true);
        settle(3);

        stage.restartOperator();
        pod(0, Broker.STOPPED);

        assertThat(settle(3)).containsExactly(new NodeTask.ReopenNode(pods.get(0), 3, false));
    }

    @Test
    void goingBackToTheOldPasswordBeforeTheNewOneIsRecordedSetsItAgain() {
        cluster(1);
        settle(1);
        stage.setPassword("second");
        settle(1).forEach(stage::succeed);

        stage.setPassword("password");

        assertThat(settle(1))
                .singleElement()
                .isInstanceOfSatisfying(
                        SetUser.class, set -> assertThat(set.user().password()).isEqualTo("password"));
    }
}
