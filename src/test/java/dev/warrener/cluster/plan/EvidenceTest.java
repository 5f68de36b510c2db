package dev.warrener.cluster.plan;

import static dev.warrener.broker.Placement.State.BEHIND;
import static dev.warrener.broker.Placement.State.EMPTY;
import static dev.warrener.broker.Placement.State.IN_SYNC;
import static dev.warrener.cluster.plan.World.NAMES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Placement;
import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.membership.MembershipChange;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.plan.World.Broker;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The status is green, and a node is stopped, only on what the brokers have shown. */
class EvidenceTest extends WithPlannedCluster {
    @Test
    void anEmptyMemberThatNoAnnotationListsIsRefilledAndCountsForNothing() {
        cluster(3);
        found(quorum(IN_SYNC, EMPTY, IN_SYNC));

        assertThat(settle(3))
                .singleElement()
                .isInstanceOfSatisfying(
                        MembershipChange.MoveMembers.class,
                        move -> assertThat(move.moves()).hasToString("[refill " + NAMES.node(1) + " in idle]"));
        assertThat(condition("Ready")).startsWith("False MemberWithoutLog");
        assertThat(condition("BrokersHealthy")).startsWith("False");
        assertThat(plan.status().orElseThrow().quorumStatus()).isEqualTo("quorum-critical: mq-server-0, mq-server-2");
        assertThat(evictions()).isZero();

        found(quorum(IN_SYNC, IN_SYNC, IN_SYNC));
        stage.now = stage.now.plusSeconds(20);
        assertThat(settle(3)).isEmpty();
        assertThat(condition("Ready")).startsWith("True");
        assertThat(evictions()).isOne();
    }

    @Test
    void onlyWholeLogsAllowEvictionsAgain() {
        cluster(3);
        found(quorum(IN_SYNC, EMPTY, IN_SYNC));
        settle(3);

        found(quorum(IN_SYNC, BEHIND, IN_SYNC));
        stage.now = stage.now.plusSeconds(20);
        settle(3);
        assertThat(evictions()).isZero();

        reports.clear();
        logs = new LogCheck.NotNeeded();
        stage.now = stage.now.plusSeconds(20);
        settle(3);
        assertThat(evictions()).isZero();
    }

    @Test
    void aMemberThatStaysBehindIsRefilledLessOftenAndNeedsAPersonInTheEnd() {
        cluster(3);
        found(quorum(IN_SYNC, BEHIND, IN_SYNC));
        MembershipChange.MoveMembers refill =
                (MembershipChange.MoveMembers) settle(3).get(0);
        IntStream.range(0, 5)
                .forEach(unused -> stage.memory.brokers().placements().moved(refill.moves(), stage.now));

        assertThat(settle(3)).isEmpty();
        assertThat(condition("Stalled")).startsWith("False");

        stage.now = stage.now.plus(Duration.ofMinutes(31));
        assertThat(settle(3)).singleElement().isInstanceOf(MembershipChange.MoveMembers.class);
        assertThat(condition("Stalled")).startsWith("True AwaitingMembers").contains("add it again");
    }

    @ParameterizedTest
    @CsvSource({"3, Ready", "-1, Stalled"})
    void aNewProcessLeavesTheStatusAloneUntilItHasTriedBrokersThatNeverAnswered(int replicas, String condition) {
        cluster(3);
        stage.dropAnnotations();
        reports.clear();
        settle(3);
        settle(replicas);
        assertThat(condition(condition)).startsWith("True");
        stage.storeStatus(plan);

        stage.restartOperator();

        assertThat(stage.round(replicas, List.copyOf(pods.values())).status()).isEmpty();
    }

    @Test
    void twoClustersThatAreEachWholeNeedAPerson() {
        cluster(4);
        Set<String> upper = Set.of(NAMES.node(2), NAMES.node(3));
        join(2);
        List.of(2, 3).forEach(ordinal -> reports.put(NAMES.pod(ordinal), World.report(upper, upper, false)));
        settle(4);

        stage.now = stage.now.plusSeconds(120);
        settle(4);

        assertThat(condition("Stalled")).startsWith("True NodeNotJoined");
    }

    @Test
    void noPodIsEvictedFromTheMomentThatOneStartsEmpty() {
        cluster(3);
        pods.put(1, World.pod(new World.Node(1, Broker.CRASHED, false, true), true));

        settle(3);

        assertThat(evictions()).isZero();
    }

    @Test
    void aNodeIsNotRestartedOnTheVoteOfAnEmptyMember() {
        cluster(3);
        outdate(2);
        found(quorum(IN_SYNC, EMPTY, IN_SYNC));

        assertRestartWaits("queue 'idle' in vhost '/' would lose its majority");
    }

    @Test
    void norWhenTheMembersCannotBeChecked() {
        cluster(3);
        outdate(2);
        logs = new LogCheck.Failed("exec is forbidden");

        assertRestartWaits("exec is forbidden");
        assertThat(plan.status().orElseThrow().quorumStatus()).isEqualTo("unavailable");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void norWhileItHasTheOnlyCopyOfAMirroredQueue(int size) {
        cluster(size);
        outdate(1);
        NodeReport.Data data = new NodeReport.Data("data", true, Optional.of(List.of("queue 'mirrored'")));
        reports.replaceAll((pod, known) -> World.report(members, members, false, "3.13.7", data));

        assertRestartWaits("queue 'mirrored' would have no mirror in sync");
    }

    @Test
    void aQueueWithNoLeaderIsLeftAloneAndNeedsAPersonOnceThatLasts() {
        cluster(3);
        found(quorum(EMPTY, EMPTY, BEHIND));

        assertThat(settle(3)).isEmpty();
        assertThat(condition("Ready")).startsWith("False QueueWithoutLeader");
        assertThat(condition("Stalled")).startsWith("False");

        stage.now = stage.now.plusSeconds(120);
        settle(3);
        assertThat(condition("Stalled")).startsWith("True QueueWithoutLeader").contains("'idle'", "Bring back");
    }

    @Test
    void aReadyPodWhoseBrokerIsSilentIsNotHealthy() {
        cluster(3);
        reports.remove(NAMES.pod(1));
        logs = new LogCheck.Failed("a broker does not answer");

        settle(3);

        assertThat(condition("Ready")).startsWith("False BrokerNotAnswering").contains("mq-server-1");
        assertThat(condition("BrokersHealthy")).startsWith("False");
    }

    @Test
    void norIsAClusterWithABrokerDown() {
        cluster(3);
        pod(1, Broker.CRASHED);

        settle(3);

        assertThat(condition("BrokersHealthy")).startsWith("False BrokerDown");
    }

    @Test
    void anAnswerThatIsInDoubtIsNoLongerShown() {
        cluster(3);
        settle(3);
        stage.memory.brokers().polls().markStale();

        plan = stage.round(3, List.copyOf(pods.values()));

        assertThat(condition("Ready")).startsWith("False CheckingBrokers");
        assertThat(condition("BrokersHealthy")).startsWith("Unknown");
        assertThat(plan.status().orElseThrow().quorumStatus()).isEqualTo("unavailable");
    }

    @Test
    void otherDataThanBeforeIsALossUnlessTheAnnotationIsAnotherClusters() {
        cluster(1);
        stage.annotate(Annotations.DATA_ID, Fixtures.UID + " earlier");
        settle(1);
        assertThat(condition("NoWarnings")).startsWith("False DataLost");
        assertThat(condition("BrokersHealthy")).startsWith("False DataLost");

        stage.annotate(Annotations.DATA_ID, "another earlier");
        settle(1);
        assertThat(condition("BrokersHealthy")).startsWith("True");
    }

    @Test
    void anImportedIdNeitherHidesALossNorMakesOne() {
        cluster(1);
        stage.claims(1);
        stage.annotate(Annotations.DATA_ID, Fixtures.UID + " earlier claim-0");
        settle(1);
        assertThat(condition("BrokersHealthy")).startsWith("True");

        stage.annotate(Annotations.DATA_ID, Fixtures.UID + " data a-lost-claim");
        pods.put(0, World.pod(new World.Node(0, Broker.READY, false, true), true));
        settle(1);
        assertThat(condition("BrokersHealthy")).startsWith("False DataLost");
    }

    @Test
    void aClaimThatIsSmallerThanItsTemplateIsNamed() {
        cluster(1);
        stage.claims(1, "5Gi");

        settle(1);

        assertThat(condition("NoWarnings")).startsWith("False ClaimTooSmall").contains("5Gi", "10Gi");
    }

    private void assertRestartWaits(String why) {
        settle(pods.size()).forEach(stage::succeed);
        settle(pods.size());
        assertThat(restarted).isEmpty();
        assertThat(condition("Ready")).contains(why);
    }

    private void outdate(int ordinal) {
        pods.put(ordinal, World.pod(new World.Node(ordinal, Broker.READY, true, true), false, "rabbitmq:management"));
    }

    private void found(Placement.Queue queue) {
        queues.clear();
        queues.add(queue);
        logs = new LogCheck.Done(new Placement(members, queues, List.of(), List.of()));
    }

    private int evictions() {
        return stage.child(NAMES.disruptionBudget()).at("/spec/maxUnavailable").asInt();
    }
}
