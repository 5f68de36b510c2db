package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Volumes that are lost under a queue with no traffic. */
class LostVolumesIT extends WithRealBrokers {
    /** With Khepri the node is taken back with an empty member. */
    @Test
    void anIdleQueueIsWholeAgainWhenTheClusterIsReady() throws Exception {
        assertWholeAfterLoss("4.2.5", 1);
    }

    /** With Mnesia pod 0 starts alone, and is rejoined. */
    @Test
    @LongScenario
    void anIdleQueueIsWholeAgainAfterTheFirstNodeHasStartedAlone() throws Exception {
        assertWholeAfterLoss("4.1.3", 0);
    }

    private void assertWholeAfterLoss(String version, int ordinal) throws Exception {
        Mq mq = create(3, version);
        IdleQueue idle = IdleQueue.fill(brokers);

        replaceVolume(mq, ordinal);

        idle.assertWholeOn(3);
        idle.assertNothingLost();
        assertThat(operator.log().contains("has been joined to the cluster")).isEqualTo(ordinal == 0);
    }

    @Test
    @LongScenario
    void allThreeCanBeLostInTurn() throws Exception {
        Mq mq = create(3, "4.2.5");
        IdleQueue idle = IdleQueue.fill(brokers);

        for (int ordinal : List.of(2, 1, 0)) {
            replaceVolume(mq, ordinal);
            idle.assertWholeOn(3);
        }

        idle.assertNothingLost();
        assertThat(is(mq, "NoWarnings")).isTrue();
    }

    @Test
    @LongScenario
    void emptyMembersThatNothingRemembersAreFoundAndRefilled() throws Exception {
        Mq mq = create(3, "4.2.5");
        IdleQueue idle = IdleQueue.fill(brokers);
        brokers.exec(0, "rabbitmqctl", "eval", """
                {ok, _, Leader} = ra:members({'%2F_idle', node()}), ra:transfer_leadership(Leader, {'%2F_idle', node()}).
                """);
        operator.stop();
        for (int ordinal : List.of(1, 2)) {
            loseVolume(ordinal);
            awaitPod(ordinal);
        }
        // Only an annotation or the pod itself could tell that a volume was new, and an earlier release has dismissed
        // both.
        namespace.patch(Mq.KIND, "mq", "metadata: {annotations: {warrener.dev/newcomers: null}}");
        assertThat(idle.written().subList(1, 3)).containsOnly(-1L);
        AuditLog.Mark mark = namespace.auditLog().mark();

        operator.start();
        awaitStatus("quorum-critical");
        awaitReady(mq);

        idle.assertWholeOn(3);
        assertThat(mark.childWrites())
                .as("the budget is closed, and opened again")
                .extracting(AuditLog.Request::resource)
                .filteredOn("poddisruptionbudgets"::equals)
                .hasSize(2);
        assertThat(Mq.restarts(mark)).isEmpty();
        idle.assertNothingLost();
    }

    /** The empty node leaves the cache empty for a moment. Here it is frozen, and that lasts for longer than one check. */
    @Test
    @LongScenario
    void anEmptyNodesBootCostsTheOthersNoClassicQueue() throws Exception {
        Mq mq = create(3, "4.2.5");
        Keepsakes keepsakes = Keepsakes.leftWith(brokers, "classic");
        String host = eval(0, "[node(amqqueue:get_pid(Queue)) || Queue <- rabbit_amqqueue:list()].");
        int home = IntStream.range(0, 3)
                .filter(ordinal -> host.contains(node(ordinal)))
                .findFirst()
                .orElseThrow();
        int lost = home == 1 ? 2 : 1;

        loseVolume(lost);
        Wait.patiently("the empty node is frozen").ignoreExceptions().untilAsserted(() -> signal(lost, "STOP"));
        await(
                "the guard is in place",
                () -> eval(home, "is_pid(whereis(warrener_vhost_guard)).").equals("true"));
        eval(home, """
                ok = khepri:unregister_projections(rabbitmq_metadata, [rabbit_khepri_vhost]),
                timer:sleep(6000),
                ok = rabbit_khepri:init(false).
                """);
        signal(lost, "CONT");

        awaitReady(mq);
        keepsakes.assertAllThere();
        await("the vhost is checked again", () -> eval(home, """
                [Process] = [element(5, Vhost) || Vhost <- ets:tab2list(rabbit_vhost_sup_sup)],
                {status, _, _, [_, State | _]} = sys:get_status(Process),
                State.
                """).equals("running"));
    }

    private void signal(int ordinal, String name) {
        brokers.exec(ordinal, "bash", "-c", "kill -s \"$0\" \"$(cat /var/lib/rabbitmq/mnesia/rabbit@*.pid)\"", name);
    }

    private void replaceVolume(Mq mq, int ordinal) {
        loseVolume(ordinal);
        await("no pod may be evicted", () -> evictions() == 0);
        awaitReady(mq);
        assertThat(mq.get().at("/status/quorumStatus").asString()).isEqualTo("ok");
        assertThat(evictions()).isOne();
    }

    private int evictions() {
        return namespace
                .get("PodDisruptionBudget", "mq-server")
                .at("/spec/maxUnavailable")
                .asInt();
    }

    private void awaitPod(int ordinal) {
        await(
                "the pod is ready",
                () -> namespace
                        .find("Pod", "mq-server-" + ordinal)
                        .filter(pod -> TestNamespace.condition(pod, "Ready")
                                .path("status")
                                .asString("")
                                .equals("True"))
                        .isPresent());
    }
}
