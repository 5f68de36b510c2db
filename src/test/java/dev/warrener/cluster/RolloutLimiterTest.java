package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.rollout.RolloutState;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RolloutLimiterTest {
    private final List<Ref> woken = new ArrayList<>();
    private Instant now = Instant.EPOCH;

    @Test
    void oneNamespaceMayHoldEveryTurnAndKeepsNoOtherWaiting() {
        RolloutLimiter turns = turns(3);
        IntStream.range(0, 3)
                .forEach(number -> assertThat(ask(turns, "stuck", number)).isTrue());

        assertThat(ask(turns, "stuck", 3)).isFalse();
        assertThat(ask(turns, "shop", 0)).isTrue();
        assertThat(ask(turns, "desk", 0)).isTrue();
        assertThat(ask(turns, "late", 0)).isFalse();
    }

    @Test
    void aTurnThatLapsesGoesToAnotherNamespaceThoughThatAskedLast() {
        RolloutLimiter turns = turns(1);
        ask(turns, "stuck", 0);
        now = now.plusSeconds(290);
        IntStream.range(1, 50).forEach(number -> ask(turns, "stuck", number));
        assertThat(ask(turns, "shop", 0)).isFalse();

        now = now.plusSeconds(20);

        assertThat(ask(turns, "stuck", 1)).isFalse();
        assertThat(woken).containsExactly(cluster("shop", 0));
        assertThat(ask(turns, "shop", 0)).isTrue();
    }

    @Test
    void aClusterThatNeverStopsRestartingHandsItsTurnOverBetweenPods() {
        RolloutLimiter turns = turns(1);
        ask(turns, "busy", 0);
        assertThat(ask(turns, "busy", 1)).isFalse();
        assertThat(ask(turns, "busy", 0)).isTrue();
        assertThat(ask(turns, "shop", 0)).isFalse();

        assertThat(ask(turns, "busy", 0)).isFalse();

        assertThat(woken).containsExactly(cluster("shop", 0));
        turns.settle(cluster("shop", 0), RolloutState.Slot.KEPT);
        assertThat(ask(turns, "busy", 1)).as("while the other asks its brokers").isFalse();
        assertThat(ask(turns, "shop", 0)).isTrue();
    }

    @Test
    void aClusterThatStopsAskingLosesItsPlace() {
        RolloutLimiter turns = turns(1);
        ask(turns, "shop", 0);
        ask(turns, "failing", 0);
        turns.settle(cluster("shop", 0), RolloutState.Slot.NOT_NEEDED);
        assertThat(turns.mayRoll(cluster("shop", 1))).isFalse();

        now = now.plusSeconds(121);

        assertThat(turns.mayRoll(cluster("shop", 1))).isTrue();
    }

    /** A pass that restarts a pod if it may. */
    private static boolean ask(RolloutLimiter turns, String namespace, int number) {
        Ref cluster = cluster(namespace, number);
        boolean may = turns.mayRoll(cluster);
        if (may) {
            turns.restarting(cluster);
        }
        turns.settle(cluster, may ? RolloutState.Slot.KEPT : RolloutState.Slot.AWAITED);
        return may;
    }

    private RolloutLimiter turns(int most) {
        InstantSource time = () -> now;
        return new RolloutLimiter(most, time.withZone(ZoneOffset.UTC), woken::add);
    }

    private static Ref cluster(String namespace, int number) {
        return Kind.RABBITMQ_CLUSTER.ref(namespace, "mq" + number);
    }
}
