package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.step.Action;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.testing.Manifests;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReconcileHistoryTest {
    private static final Action WRITE = new Action.Delete(
            KubeObject.of(Kind.ROLE, Manifests.parseOne("metadata: {name: mq}")), false, "it is not needed");

    private final ReconcileHistory history = new ReconcileHistory();

    @Test
    void pollingDoesNotPushOutTheLastReconcileThatWrote() {
        history.add(Instant.EPOCH, "edit", List.of(WRITE), false);
        for (int minute = 1; minute <= 100; minute++) {
            history.add(Instant.ofEpochSecond(minute), "timer", List.of(), false);
            history.add(Instant.ofEpochSecond(minute), "broker", List.of(), false);
        }
        assertThat(history.entries())
                .containsExactly(
                        new ReconcileHistory.Entry(Instant.EPOCH, 1, "edit", "Role mq (it is not needed)", false),
                        new ReconcileHistory.Entry(Instant.ofEpochSecond(100), 100, "timer", "", false),
                        new ReconcileHistory.Entry(Instant.ofEpochSecond(100), 100, "broker", "", false));
    }

    @Test
    void itStaysSmall() {
        for (int reconcile = 0; reconcile < 100; reconcile++) {
            history.add(Instant.EPOCH, reconcile + "x".repeat(1000), Collections.nCopies(50, WRITE), false);
        }
        assertThat(history.entries()).hasSize(ReconcileHistory.MOST_ENTRIES);
        assertThat(history.entries().get(ReconcileHistory.MOST_ENTRIES - 1).triggers())
                .startsWith("99x");
        assertThat(Json.bytes(history.entries())).hasSizeLessThan(4096);
    }
}
