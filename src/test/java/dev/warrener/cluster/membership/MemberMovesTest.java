package dev.warrener.cluster.membership;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.Placement;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One queue with a target of three, whose members are on the nodes n0, n1 and so on. */
class MemberMovesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            QUORUM      | IN_SYNC IN_SYNC NON_VOTER | done
            QUORUM      | JOINING IN_SYNC IN_SYNC   | wait
            QUORUM      | BEHIND IN_SYNC IN_SYNC    | refill n0 in q
            QUORUM      | EMPTY IN_SYNC IN_SYNC     | refill n0 in q
            QUORUM      | IN_SYNC EMPTY EMPTY       | refill n1 in q
            QUORUM      | EMPTY EMPTY BEHIND        | wait
            QUORUM      | DOWN IN_SYNC IN_SYNC      | reseat n0 in q
            QUORUM      | IN_SYNC ABSENT IN_SYNC    | reseat n1 in q
            QUORUM      | IN_SYNC DOWN IN_SYNC      | wait
            QUORUM      | ABSENT IN_SYNC DOWN       | wait
            STREAM      | BEHIND IN_SYNC IN_SYNC    | wait
            STREAM      | EMPTY IN_SYNC IN_SYNC     | wait
            STREAM      | DOWN IN_SYNC IN_SYNC      | wait
            METADATA    | EMPTY IN_SYNC IN_SYNC     | refill n0 in q
            METADATA    | DOWN IN_SYNC IN_SYNC      | wait
            COORDINATOR | ABSENT IN_SYNC IN_SYNC    | remove n0 from q
            COORDINATOR | IN_SYNC IN_SYNC           | add n2 to q
            """)
    void fillingRepairsEachMemberThatLacksItsLogAndRemovesNoneThatMayHaveOne(
            Placement.Type type, String states, String expected) {
        assertThat(describe(MemberMoves.fill(placement(type, states), List.of("n0"))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            QUORUM   | IN_SYNC IN_SYNC IN_SYNC | remove n2 from q
            QUORUM   | IN_SYNC EMPTY IN_SYNC   | refill n1 in q
            QUORUM   | BEHIND BEHIND BEHIND    | wait
            STREAM   | IN_SYNC EMPTY IN_SYNC   | wait
            METADATA | IN_SYNC IN_SYNC IN_SYNC | done
            METADATA | IN_SYNC EMPTY IN_SYNC   | refill n1 in q
            """)
    void anEmptyMemberIsNoPartOfTheMajorityThatStays(Placement.Type type, String states, String expected) {
        assertThat(describe(MemberMoves.vacate(placement(type, states), "n2", List.of("n0", "n1"))))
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
    void aLeavingMemberStaysUntilItsReplacementHasCaughtUp(Placement.Type type, String states, String expected) {
        assertThat(describe(MemberMoves.vacate(placement(type, states), "n0", List.of("n1", "n2", "n3"))))
                .isEqualTo(expected);
    }

    private static Placement placement(Placement.Type type, String states) {
        String[] each = states.split(" ", -1);
        List<Placement.Replica> replicas = IntStream.range(0, each.length)
                .mapToObj(node -> new Placement.Replica("n" + node, Placement.State.valueOf(each[node])))
                .toList();
        List<Placement.Queue> log =
                List.of(new Placement.Queue("/", "q", type, 3, states.contains("IN_SYNC"), replicas));
        boolean internal = type == Placement.Type.METADATA || type == Placement.Type.COORDINATOR;
        return new Placement(
                Set.of("n0", "n1", "n2"), internal ? List.of() : log, internal ? log : List.of(), List.of());
    }

    private static String describe(MemberMoves.Decision decision) {
        if (decision.moves().isEmpty()) {
            return decision.isDone() ? "done" : "wait";
        }
        return decision.moves().stream().map(Object::toString).collect(joining(", "));
    }
}
