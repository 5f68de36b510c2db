package dev.warrener.cluster.plan;

import static dev.warrener.cluster.plan.World.NAMES;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.Condition;
import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.health.ReadNodeStatuses;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.task.BrokerTask;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthTest {
    private static final int ROUNDS = 12;

    /** The first three columns are the ordinals that each pod finds running; an empty one does not answer. */
    @ParameterizedTest(name = "{4}")
    @CsvSource(delimiter = '|', textBlock = """
            012 | 012 | 012 | Healthy     | all see each other
            01  | 01  | 2   | Partitioned | one is cut off
            01  | 012 | 12  | Partitioned | one link is broken
            01  | 01  |     | BrokerNotAnswering | one is down
            01  | 01  | 012 | BrokerDown  | one booted after the others were asked
            0   | 0   | 0   | BrokerDown  | two are booting
            """)
    void runningNodesThatMissEachOtherArePartitioned(
            String first, String second, String third, String reason, String why) {
        String[] seen = {first, second, third};
        Map<String, NodeReport> reports = new HashMap<>();
        IntStream.range(0, 3)
                .filter(ordinal -> seen[ordinal] != null)
                .forEach(ordinal ->
                        reports.put(NAMES.pod(ordinal), World.report(nodes("012"), nodes(seen[ordinal]), false)));

        assertThat(conditionsGiven(reports))
                .filteredOn(condition -> condition.type().equals("BrokersHealthy"))
                .extracting(Condition::reason)
                .as(why)
                .containsExactly(reason);
    }

    private static List<Condition> conditionsGiven(Map<String, NodeReport> reports) {
        List<BrokerPod> pods = IntStream.range(0, 3)
                .mapToObj(ordinal -> World.pod(new World.Node(ordinal, World.Broker.READY, false, true), false))
                .toList();
        Stage stage = new Stage(3);
        for (int round = 0; round < ROUNDS; round++) {
            for (BrokerTask task : stage.round(3, pods).tasks()) {
                if (task instanceof ReadNodeStatuses statuses) {
                    stage.report(statuses, reports);
                }
            }
        }
        return stage.round(3, pods).status().orElseThrow().conditions();
    }

    private static Set<String> nodes(String ordinals) {
        return ordinals.chars().mapToObj(digit -> NAMES.node(digit - '0')).collect(toSet());
    }
}
