package dev.warrener.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RemedyTest {
    private static final Pod STOPPING = new Pod(1, "uid", 0, "image", "node-0", true, true);

    /** After a lost volume on node 2, with pod 1 stopping and an image held. */
    private static Optional<Remedy> remedy(String reason, String message, int seconds) {
        return Remedy.of(new Remedy.Stall(
                reason,
                message,
                Duration.ofSeconds(seconds),
                false,
                false,
                List.of(STOPPING),
                Optional.of("held"),
                Optional.of(2)));
    }

    private static Optional<Remedy> remedy(String reason, boolean misspelt, boolean frozen) {
        return Remedy.of(new Remedy.Stall(
                reason, "", Duration.ofMinutes(1), misspelt, frozen, List.of(), Optional.empty(), Optional.empty()));
    }

    @Test
    void aFaultIsUndoneOnlyIfTheRunMadeIt() {
        assertThat(remedy("CrashLoopBackOff", true, false)).contains(new Remedy.RevertConfig());
        assertThat(remedy("CrashLoopBackOff", false, true)).isEmpty();
        assertThat(remedy("BrokerNotAnswering", false, true)).contains(new Remedy.Thaw());
        assertThat(remedy("BrokerNotAnswering", true, false)).isEmpty();
        assertThat(remedy("MajorityLost", false, true)).contains(new Remedy.Thaw());
        assertThat(remedy("MajorityLost", false, false)).isEmpty();
    }

    @Test
    void theMessageMustNameWhatIsActedOn() {
        assertThat(remedy("ScaleDownBlocked", "queue 'idle-classic'", 0)).containsInstanceOf(Remedy.DeleteQueue.class);
        assertThat(remedy("ScaleDownBlocked", "queue 'idle-quorum-a'", 0)).isEmpty();
        assertThat(remedy("PodStuckStopping", "Pod mq-server-1 waits", 0))
                .contains(new Remedy.Release(List.of(STOPPING)));
        assertThat(remedy("PodStuckStopping", "Pod mq-server-0 waits", 0)).isEmpty();
    }

    @Test
    void onlyANodeThatHasLostItsVolumeIsGivenAnother() {
        assertThat(remedy("NodeNotJoined", "mq-server-2", 60)).contains(new Remedy.ReplaceVolume(2));
        assertThat(remedy("NodeNotJoined", "mq-server-2", 5)).isEmpty();
        assertThat(remedy("NodeNotJoined", "mq-server-0", 60)).isEmpty();
    }

    @Test
    void aCrashingNodeIsGivenAnotherVolumeOnlyIfTheStatusAdvisesIt() {
        assertThat(remedy("CrashLoopBackOff", "mq-server-2: delete its claim and its pod", 60))
                .contains(new Remedy.ReplaceVolume(2));
        assertThat(remedy("CrashLoopBackOff", "mq-server-2: revert the last change", 60))
                .isEmpty();
        assertThat(remedy("CrashLoopBackOff", "mq-server-0: delete its claim and its pod", 60))
                .isEmpty();
    }

    @Test
    void aHeldUpgradeIsTakenBackUnlessFlagsWouldFreeIt() {
        assertThat(remedy("UpgradeBlocked", "Run `rabbitmqctl enable_feature_flag all`", 60))
                .contains(new Remedy.EnableFeatureFlags());
        assertThat(remedy("UpgradeBlocked", "is a downgrade", 0)).contains(new Remedy.SetImage("held"));
        assertThat(remedy("UpgradeBlocked", "no broker has answered yet", 5)).isEmpty();
        assertThat(remedy("UpgradeBlocked", "no broker has answered yet", 60)).contains(new Remedy.SetImage("held"));
    }
}
