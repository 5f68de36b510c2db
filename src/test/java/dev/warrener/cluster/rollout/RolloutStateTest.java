package dev.warrener.cluster.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.MissingInput;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Plan;
import dev.warrener.cluster.plan.Planner;
import dev.warrener.kube.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only a restart that is due can be alerted on as blocked. */
class RolloutStateTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replicas: 3                                                         | KEPT       | DUE
            replicas: 3                                                         | NOT_NEEDED | DUE
            replicas: 3                                                         | AWAITED    | AWAITING_TURN
            rollout: {paused: true}                                             | NOT_NEEDED | PAUSED
            override: {statefulSet: {spec: {updateStrategy: {type: OnDelete}}}} | NOT_NEEDED | DELEGATED
            """)
    void aPendingRestartIsDueUnlessASettingHoldsIt(String spec, RolloutState.Slot slot, RolloutState.Phase phase) {
        assertThat(RolloutState.of(Fixtures.model(spec), 2, slot)).isEqualTo(new RolloutState(phase, 2, slot));
    }

    @Test
    void noPodCountsAsOutdatedUnlessTheStatusHasARestartPending() {
        Snapshot snapshot = Fixtures.snapshot(Fixtures.cluster(Json.object(), Json.object()));

        Plan plan = Planner.withheld(snapshot, MissingInput.ofIncompleteNamespace());

        assertThat(plan.rollout().outdated()).isZero();
    }
}
