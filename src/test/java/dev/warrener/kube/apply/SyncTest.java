package dev.warrener.kube.apply;

import static dev.warrener.kube.apply.DesiredTest.desired;
import static dev.warrener.kube.apply.DesiredTest.stored;
import static dev.warrener.testing.Manifests.parseOne;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SyncTest {
    private final Desired wanted = desired(Kind.SERVICE, "spec: {type: ClusterIP, other: 1}");
    private final KubeObject edited = storedWith("""
            metadata: {managedFields: [{manager: rival, operation: Update}]}
            spec: {type: NodePort}
            """);
    private Optional<Applied> applied = Optional.empty();
    private Instant now = Instant.EPOCH;

    @Test
    void whatIsAsWeWantItNeedsNoWriteEvenWithNoMemory() {
        assertThat(sync(wanted, storedWith("{metadata: {labels: {foreign: x}}, spec: {clusterIP: None}}")))
                .isEqualTo(new Sync.Same());
    }

    @Test
    void aNewWishIsNoRepair() {
        assertThat(sync(desired(Kind.SERVICE, "spec: {type: NodePort}"), stored(wanted)))
                .isEqualTo(new Sync.Write("spec.type has a new value", false));
        assertThat(sync(desired(Kind.SERVICE, "spec: {type: ClusterIP}"), stored(wanted)))
                .isEqualTo(new Sync.Write("a field is no longer wanted", false));
    }

    @Test
    void anAbsentObjectIsARepairOnlyIfWeWroteIt() {
        assertThat(Sync.of(wanted, Optional.empty(), applied, now))
                .isEqualTo(new Sync.Write("it does not exist", false));
        remember(new Sync.Write("", false), stored(wanted));
        assertThat(Sync.of(wanted, Optional.empty(), applied, now)).isEqualTo(new Sync.Write("it was deleted", true));
    }

    @Test
    void aRepairNamesTheFieldAndTheWriter() {
        assertThat(sync(wanted, edited)).isEqualTo(new Sync.Write("spec.type was changed by rival", true));
    }

    @Test
    void whatTheServerAltersIsNotSentAgain() {
        remember(new Sync.Write("", false), edited);

        assertThat(sync(wanted, edited)).isEqualTo(new Sync.Altered("spec.type"));
    }

    @Test
    void aFightSlowsDownToOneRepairInTenMinutes() {
        assertThat(fight(12)).containsExactly(0L, 0L, 0L, 10L, 20L, 40L, 80L, 160L, 320L, 600L, 600L, 600L);
        assertThat(applied.orElseThrow().isContested(now)).isTrue();
        assertThat(applied.orElseThrow().contested()).isEqualTo("spec.type was changed by rival");
    }

    @Test
    void aFightDoesNotHoldUpANewWish() {
        fight(5);

        assertThat(sync(desired(Kind.SERVICE, "spec: {type: LoadBalancer}"), edited))
                .isEqualTo(new Sync.Write("spec.type has a new value", false));
    }

    @Test
    void aTruceEndsTheFight() {
        fight(5);
        now = applied.orElseThrow().repairsExpireAt();

        assertThat(applied.orElseThrow().isContested(now)).isFalse();
        assertThat(fight(4)).containsExactly(0L, 0L, 0L, 10L);
    }

    /** The seconds that each repair waits, when the rival undoes every one at once. */
    private List<Long> fight(int repairs) {
        List<Long> waits = new ArrayList<>();
        while (waits.size() < repairs) {
            Instant undoneAt = now;
            if (sync(wanted, edited) instanceof Sync.Postponed postponed) {
                now = postponed.until();
            }
            remember((Sync.Write) sync(wanted, edited), stored(wanted));
            waits.add(Duration.between(undoneAt, now).toSeconds());
        }
        return waits;
    }

    private Sync sync(Desired desired, KubeObject live) {
        return Sync.of(desired, Optional.of(live), applied, now);
    }

    private void remember(Sync.Write write, KubeObject result) {
        applied = Optional.of(Applied.after(applied, wanted, result, write, now));
    }

    private KubeObject storedWith(String changes) {
        return KubeObject.of(Kind.SERVICE, StrategicMerge.merge(wanted.body(), parseOne(changes)));
    }
}
