package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Manifests;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MembersTest {
    private static final String OTHER = "{name: b, running: true}";
    private static final NodeReport HEALTHY = new NodeReport(
            true,
            "4.2.5",
            "27",
            Set.of("a", "b"),
            Set.of("a", "b"),
            false,
            List.of(),
            Optional.of(List.of()),
            new NodeReport.Flags(List.of(), true),
            NodeReport.Data.UNKNOWN);

    @Test
    void aListingThatSaysTheSameBearsOutAReport() {
        assertThat(bearsOut("{name: a, running: true, partitions: [], mem_alarm: false}", OTHER))
                .isTrue();
        assertThat(bearsOut("{name: a, running: true}", OTHER))
                .as("a node that keeps no statistics")
                .isTrue();
    }

    @Test
    void anAlarmAPartitionOrAnotherMembershipDoesNot() {
        assertThat(bearsOut("{name: a, running: true, mem_alarm: true}", OTHER)).isFalse();
        assertThat(bearsOut("{name: a, running: true, disk_free_alarm: true}", OTHER))
                .isFalse();
        assertThat(bearsOut("{name: a, running: true, partitions: [b]}", OTHER)).isFalse();
        assertThat(bearsOut("{name: a, running: true}", "{name: b, running: false}"))
                .isFalse();
        assertThat(bearsOut("{name: a, running: true}")).isFalse();
    }

    private static boolean bearsOut(String... nodes) {
        return Members.of(Manifests.parseOne("nodes: " + List.of(nodes)).get("nodes"))
                .confirm(HEALTHY, "a"::equals);
    }
}
