package dev.warrener.cluster.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.kube.Json;
import org.junit.jupiter.api.Test;

class StepResultTest {
    @Test
    void onlyTheFirstWritesAreMade() {
        StepResult result = StepResult.NONE.and(write("first"), write("second"));

        assertThat(result.writes()).map(Action::reason).containsExactly("first");
    }

    @Test
    void aBatchWithinABatchHasEachWriteOnce() {
        StepResult inner = write("a").and(write("b")).inOneBatch();

        assertThat(inner.and(write("c")).inOneBatch().writes())
                .map(Action::reason)
                .containsExactly("a", "b", "c");
    }

    @Test
    void theLastCauseIsShownFirstAndOtherWaitsKeepTheirOrder() {
        StepResult result = StepResult.waitFor("A", "")
                .and(
                        StepResult.cause(new StatusReason("B", "")),
                        StepResult.waitFor("C", ""),
                        StepResult.cause(new StatusReason("D", "")));

        assertThat(result.waits()).map(StatusReason::reason).containsExactly("D", "B", "A", "C");
    }

    private static StepResult write(String reason) {
        return StepResult.write(new Action.Delete(Fixtures.cluster(Json.object(), Json.object()), false, reason));
    }
}
