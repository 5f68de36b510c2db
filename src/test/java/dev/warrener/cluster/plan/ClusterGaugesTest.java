package dev.warrener.cluster.plan;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.Inquiry;
import dev.warrener.cluster.rollout.RolloutSlot;
import dev.warrener.cluster.rollout.RolloutStep;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.kube.Json;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only a restart that is due can be alerted on as blocked. */
class ClusterGaugesTest {
    private final Draft draft =
            new Draft(new Inquiry(Fixtures.snapshot(Fixtures.cluster(Json.object(), Json.object()))));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replicas: 3                                                         | KEPT       | DUE
            replicas: 3                                                         | NOT_NEEDED | DUE
            replicas: 3                                                         | AWAITED    | AWAITING_TURN
            rollout: {paused: true}                                             | NOT_NEEDED | PAUSED
            override: {statefulSet: {spec: {updateStrategy: {type: OnDelete}}}} | NOT_NEEDED | DELEGATED
            """)
    void aPendingRestartIsDueUnlessASettingHoldsIt(String spec, RolloutSlot turn, ClusterGauges.State state) {
        draft.pendingRestart = Optional.of(new StatusReason(RolloutStep.UNDER_WAY, ""));
        draft.backlog = Optional.of(ClusterGauges.Backlog.of(2, Fixtures.model(spec)));
        draft.turn = turn;

        assertThat(ClusterGauges.of(draft).backlog()).contains(new ClusterGauges.Backlog(2, state));
    }

    @Test
    void thereIsNoBacklogUnlessTheStatusHasARestartPending() {
        draft.backlog = Optional.of(new ClusterGauges.Backlog(2, ClusterGauges.State.DUE));

        assertThat(ClusterGauges.of(draft).backlog()).isEmpty();
    }
}
