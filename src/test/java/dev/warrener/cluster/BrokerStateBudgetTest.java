package dev.warrener.cluster;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.limit.MemoryBudget;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BrokerStateBudgetTest {
    @Test
    void theNamespaceWithTheLargestAnswersGivesWayAndNothingGreenIsLeftOfThem() {
        List<Ref> woken = new ArrayList<>();
        MemoryBudget budget = new MemoryBudget(500_000);
        BrokerStateBudget kept = new BrokerStateBudget(budget, woken::add);
        BrokerState modest = knowing(100);
        BrokerState verbose = knowing(1000);

        kept.keep(Kind.RABBITMQ_CLUSTER.ref("shop", "mq"), modest);
        kept.keep(Kind.RABBITMQ_CLUSTER.ref("loud", "mq"), verbose);

        assertThat(woken).map(Ref::namespace).containsExactly("loud");
        assertThat(verbose.entries()).isZero();
        assertThat(verbose.polls().statuses().orElseThrow().isClean()).isFalse();
        assertThat(modest.entries()).isEqualTo(100);
        kept.release(Kind.RABBITMQ_CLUSTER.ref("shop", "mq"));
        assertThat(budget.workBytes()).isZero();
    }

    private static BrokerState knowing(int members) {
        Set<String> names =
                IntStream.range(0, members).mapToObj(Integer::toString).collect(toSet());
        LogCheck logs = new LogCheck.Done(new Placement(names, List.of(), List.of(), List.of()));
        BrokerState known = new BrokerState();
        known.setStatuses(new NodeStatuses(
                NodeStatuses.Scope.NONE,
                Instant.EPOCH,
                Map.of(),
                "ok",
                false,
                Optional.empty(),
                Optional.empty(),
                logs));
        return known;
    }
}
