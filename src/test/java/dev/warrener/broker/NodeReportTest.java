package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.kube.Json;
import dev.warrener.testing.Manifests;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class NodeReportTest {
    @Test
    void aStableFlagHoldsAnUpgradeUntilItIsFullyEnabled() {
        var flags = NodeReport.Flags.of(Manifests.parseOne("""
                flags:
                - {name: khepri_db, state: state_changing, stability: stable}
                - {name: pending, state: disabled, stability: stable}
                - {name: done, state: enabled, stability: stable}
                - {name: trial, state: disabled, stability: experimental}
                """).path("flags"));

        assertThat(flags.disabledStable()).containsExactly("khepri_db", "pending");
    }

    @Test
    void longTextsAndListsOfExamplesAreCut() {
        String huge = "x".repeat(10_000);
        ObjectNode answer =
                Json.object().put("running", true).put("version", huge).put("dataId", huge);
        for (int entry = 0; entry < 100; entry++) {
            answer.withArrayProperty("critical").addObject().put("name", huge);
            answer.withArrayProperty("unmirrored").addObject().put("name", huge);
            answer.withArrayProperty("alarms").add(huge);
        }

        NodeReport report = NodeShell.readReport(answer).report();

        assertThat(report.critical().orElseThrow()).hasSize(20);
        assertThat(report.toString().length()).isLessThan(40_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"members", "runningMembers", "deprecated"})
    void aListThatWouldMisleadIfItWereCutIsRefused(String list) {
        List<String> many = IntStream.range(0, 201).mapToObj(Integer::toString).toList();

        for (List<String> names : List.of(many, List.of("x".repeat(256)))) {
            assertThatThrownBy(() -> NodeShell.readReport(Json.object().set(list, Json.trees(names))))
                    .isInstanceOf(BrokerException.class);
        }
    }
}
