package dev.warrener.cluster.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.Inventory;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One queue with a target of three, whose members are on the nodes n0, n1 and so on. */
class PlacementTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            QUORUM      | BEHIND IN_SYNC IN_SYNC                | done
            QUORUM      | JOINING IN_SYNC IN_SYNC               | wait
            QUORUM      | DOWN IN_SYNC IN_SYNC                  | reseat n0 in q
            QUORUM      | EMPTY IN_SYNC IN_SYNC IN_SYNC IN_SYNC | reseat n0 in q
            QUORUM      | EMPTY IN_SYNC DOWN                    | wait
            STREAM      | BEHIND IN_SYNC IN_SYNC                | wait
            STREAM      | DOWN IN_SYNC IN_SYNC                  | wait
            COORDINATOR | DOWN IN_SYNC IN_SYNC                  | remove n0 from q
            """)
    void fillingReseatsOnlyAMemberThatIsDownOrHasLostItsLog(Inventory.Type type, String states, String expected) {
        assertThat(describe(Placement.fill(inventory(type, states), List.of("n0"))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            QUORUM | IN_SYNC IN_SYNC IN_SYNC         | add n3 to q
            QUORUM | IN_SYNC IN_SYNC IN_SYNC JOINING | wait
            QUORUM | IN_SYNC IN_SYNC IN_SYNC IN_SYNC | remove n0 from q
            QUORUM | IN_SYNC BEHIND IN_SYNC IN_SYNC  | remove n0 from q
            STREAM | IN_SYNC IN_SYNC IN_SYNC BEHIND  | wait
            STREAM | IN_SYNC IN_SYNC IN_SYNC IN_SYNC | remove n0 from q
            """)
    void aLeavingMemberStaysUntilItsReplacementHasCaughtUp(Inventory.Type type, String states, String expected) {
        assertThat(describe(Placement.vacate(inventory(type, states), "n0", List.of("n1", "n2", "n3"))))
                .isEqualTo(expected);
    }

    private static Inventory inventory(Inventory.Type type, String states) {
        String[] each = states.split(" ", -1);
        List<Inventory.Replica> replicas = IntStream.range(0, each.length)
                .mapToObj(node -> new Inventory.Replica("n" + node, Inventory.State.valueOf(each[node])))
                .toList();
        return new Inventory(Set.of(), List.of(new Inventory.Queue("/", "q", type, 3, replicas)));
    }

    private static String describe(Placement.Decision decision) {
        if (decision.moves().isEmpty()) {
            return decision.isDone() ? "done" : "wait";
        }
        return decision.moves().stream().map(Object::toString).collect(joining(", "));
    }
}
