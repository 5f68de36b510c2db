package dev.warrener.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.Inquiry;
import dev.warrener.kube.Json;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only a restart that is due can be alerted on as blocked. */
class FiguresTest {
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
    void aPendingRestartIsDueUnlessASettingHoldsIt(String spec, Turn turn, Figures.State state) {
        draft.pendingRestart = Optional.of(new Finding(Rollout.UNDER_WAY, ""));
        draft.backlog = Optional.of(Figures.Backlog.of(2, Fixtures.blueprint(spec)));
        draft.turn = turn;

        assertThat(Figures.of(draft).backlog()).contains(new Figures.Backlog(2, state));
    }

    @Test
    void thereIsNoBacklogUnlessTheStatusHasARestartPending() {
        draft.backlog = Optional.of(new Figures.Backlog(2, Figures.State.DUE));

        assertThat(Figures.of(draft).backlog()).isEmpty();
    }
}
