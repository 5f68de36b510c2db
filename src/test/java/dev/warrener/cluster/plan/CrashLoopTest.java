package dev.warrener.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.plan.World.Broker;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What the status advises for a broker that keeps ending. */
class CrashLoopTest extends WithPlannedCluster {
    private static final String NEW_VOLUME = "delete its claim and its pod";

    @Test
    void aNodeThatNeverBootedOnItsEmptyVolumeNeedsAnother() {
        cluster(3);
        crashLoop(0, true);

        assertThat(advice()).contains("mq-server-0", NEW_VOLUME);
    }

    @Test
    void theAdviceOutlastsThePodThatStartedEmpty() {
        cluster(3);
        stage.annotate(Annotations.NEWCOMERS, "{\"added\":[],\"returned\":[0],\"seen\":[\"former\"]}");
        crashLoop(0, false);

        assertThat(advice()).contains("mq-server-0", "the node has never been ready on it", NEW_VOLUME);
    }

    @Test
    void theAdviceAlsoHoldsForANodeThatAScaleUpHasAdded() {
        cluster(3);
        stage.annotate(Annotations.NEWCOMERS, "{\"added\":[2],\"returned\":[],\"seen\":[\"former\"]}");
        crashLoop(2, false);

        assertThat(advice()).contains("mq-server-2", NEW_VOLUME);
    }

    @Test
    void aVolumeThatWasUsedBeforeIsKept() {
        cluster(3);
        crashLoop(0, false);

        assertThat(advice()).doesNotContain(NEW_VOLUME);
    }

    @Test
    void aVolumeThatHasBeenFilledSinceItsEmptyStartIsKept() {
        cluster(3);
        stage.annotate(Annotations.NEWCOMERS, "{\"added\":[],\"returned\":[],\"seen\":[\"pod-0\"]}");
        crashLoop(0, true);

        assertThat(advice()).doesNotContain(NEW_VOLUME);
    }

    @Test
    void theVolumeIsNotBlamedWhileNoOtherNodeBoots() {
        cluster(1);
        crashLoop(0, true);

        assertThat(advice()).doesNotContain(NEW_VOLUME);
    }

    private String advice() {
        settle(pods.size());
        String stalled = condition("Stalled");
        assertThat(stalled).startsWith("True CrashLoopBackOff");
        return stalled;
    }

    private void crashLoop(int ordinal, boolean startedEmpty) {
        pod(ordinal, Broker.CRASHED);
        BrokerPod pod = pods.get(ordinal);
        var failure = new BrokerPod.StartFailure(
                BrokerPod.StartFailure.CRASH_LOOP, "container rabbitmq keeps ending", Instant.EPOCH.minusSeconds(3600));
        pods.put(
                ordinal,
                new BrokerPod(
                        pod.ref(),
                        pod.uid(),
                        pod.owner(),
                        pod.revision(),
                        pod.origin(),
                        pod.address(),
                        startedEmpty,
                        pod.hasRun(),
                        pod.runningSince(),
                        pod.readySince(),
                        pod.unreadySince(),
                        pod.stoppingSince(),
                        pod.skipsPreStop(),
                        Optional.of(failure),
                        pod.failingProbe()));
    }
}
