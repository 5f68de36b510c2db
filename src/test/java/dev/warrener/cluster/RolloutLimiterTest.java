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
    void oneNamespaceMayHoldEverySlotAndKeepsNoOtherWaiting() {
        RolloutLimiter limiter = limiter(3);
        IntStream.range(0, 3)
                .forEach(number -> assertThat(ask(limiter, "stuck", number)).isTrue());

        assertThat(ask(limiter, "stuck", 3)).isFalse();
        assertThat(ask(limiter, "shop", 0)).isTrue();
        assertThat(ask(limiter, "desk", 0)).isTrue();
        assertThat(ask(limiter, "late", 0)).isFalse();
    }

    @Test
    void aSlotThatLapsesGoesToAnotherNamespaceThoughThatAskedLast() {
        RolloutLimiter limiter = limiter(1);
        ask(limiter, "stuck", 0);
        now = now.plusSeconds(290);
        IntStream.range(1, 50).forEach(number -> ask(limiter, "stuck", number));
        assertThat(ask(limiter, "shop", 0)).isFalse();

        now = now.plusSeconds(20);

        assertThat(ask(limiter, "stuck", 1)).isFalse();
        assertThat(woken).containsExactly(cluster("shop", 0));
        assertThat(ask(limiter, "shop", 0)).isTrue();
    }

    @Test
    void aClusterThatNeverStopsRestartingHandsItsSlotOverBetweenPods() {
        RolloutLimiter limiter = limiter(1);
        ask(limiter, "busy", 0);
        assertThat(ask(limiter, "busy", 1)).isFalse();
        assertThat(ask(limiter, "busy", 0)).isTrue();
        assertThat(ask(limiter, "shop", 0)).isFalse();

        assertThat(ask(limiter, "busy", 0)).isFalse();

        assertThat(woken).containsExactly(cluster("shop", 0));
        limiter.settle(cluster("shop", 0), RolloutState.Slot.KEPT);
        assertThat(ask(limiter, "busy", 1))
                .as("while the other asks its brokers")
                .isFalse();
        assertThat(ask(limiter, "shop", 0)).isTrue();
    }

    @Test
    void aClusterThatStopsAskingLosesItsPlace() {
        RolloutLimiter limiter = limiter(1);
        ask(limiter, "shop", 0);
        ask(limiter, "failing", 0);
        limiter.settle(cluster("shop", 0), RolloutState.Slot.NOT_NEEDED);
        assertThat(limiter.mayRoll(cluster("shop", 1))).isFalse();

        now = now.plusSeconds(121);

        assertThat(limiter.mayRoll(cluster("shop", 1))).isTrue();
    }

    /** A reconcile that restarts a pod if it may. */
    private static boolean ask(RolloutLimiter limiter, String namespace, int number) {
        Ref cluster = cluster(namespace, number);
        boolean may = limiter.mayRoll(cluster);
        if (may) {
            limiter.restarting(cluster);
        }
        limiter.settle(cluster, may ? RolloutState.Slot.KEPT : RolloutState.Slot.AWAITED);
        return may;
    }

    private RolloutLimiter limiter(int most) {
        InstantSource time = () -> now;
        return new RolloutLimiter(most, time.withZone(ZoneOffset.UTC), woken::add);
    }

    private static Ref cluster(String namespace, int number) {
        return Kind.RABBITMQ_CLUSTER.ref(namespace, "mq" + number);
    }
}
