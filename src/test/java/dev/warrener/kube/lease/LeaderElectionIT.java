package dev.warrener.kube.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.Rig;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@OnApiServer
class LeaderElectionIT {
    @Test
    void deletingTheLeaseDoesNotMakeTwoLeaders(TestNamespace namespace) {
        try (Rig rig = new Rig(namespace)) {
            Ref lease = Kind.LEASE.ref(namespace.name(), "leader");
            // The standby looks far more often, so it is the first to find the Lease gone.
            var leader = new LeaderElection(rig.api, rig.loop, lease, "leader", timing(Duration.ofSeconds(3)));
            var standby = new LeaderElection(rig.api, rig.loop, lease, "standby", timing(Duration.ofMillis(100)));
            rig.await(() -> leader.campaign().toSingleDefault(true));
            rig.onLoop(standby::campaign);
            String acquired =
                    namespace.get("Lease", "leader").at("/spec/renewTime").asString();
            namespace.await(
                    "Lease",
                    "leader",
                    "is renewed",
                    found -> !Json.text(found, "/spec/renewTime").equals(acquired));

            namespace.delete("Lease", "leader");

            assertThat(Json.text(namespace.await("Lease", "leader"), "/spec/holderIdentity"))
                    .isEqualTo("leader");
            assertThat(standby.timeToWrite()).isEmpty();
            rig.await(() -> leader.resign().toSingleDefault(true));
            Wait.until("the standby leads", () -> standby.timeToWrite().isPresent());
            assertThat(leader.timeToWrite()).isEmpty();
            rig.await(() -> standby.resign().toSingleDefault(true));
        }
    }

    private static LeaderElection.Timing timing(Duration retryPeriod) {
        return new LeaderElection.Timing(Duration.ofMinutes(10), Duration.ofMinutes(5), retryPeriod);
    }
}
