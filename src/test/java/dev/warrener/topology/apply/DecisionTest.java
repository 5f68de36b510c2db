package dev.warrener.topology.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Manifests;
import dev.warrener.topology.Samples;
import dev.warrener.topology.model.Observed;
import dev.warrener.topology.model.Resource;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class DecisionTest {
    @Test
    void aClaimantThatDisagreesWithAProtectingOwnerNeverHoldsTheQueue() {
        Resource younger = queue("name: younger", "type: quorum");
        Observed classic =
                object -> Optional.of(Manifests.parseOne("{type: classic, durable: true, auto_delete: false}"));
        Function<String, Decision> against = spec -> Decision.of(
                younger, Samples.declare(younger, Map.of()), classic, Optional.of(queue("name: older", spec)));

        assertThat(((Decision.Blocked) against.apply("")).shares()).isTrue();
        assertThat(((Decision.Blocked) against.apply("deletionPolicy: retain")).shares())
                .isFalse();
    }

    private static Resource queue(String metadata, String spec) {
        return Samples.resource("Queue", metadata, "name: q, " + spec);
    }
}
