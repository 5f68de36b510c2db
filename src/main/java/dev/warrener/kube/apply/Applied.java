package dev.warrener.kube.apply;

import dev.warrener.kube.KubeObject;
import dev.warrener.pipeline.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * What we remember of our last write to an object. Losing it costs at most one more write.
 *
 * @param wanted the digest of what we sent
 * @param got the digest of what the server made of it
 * @param repairs how many times in quick succession we have had to send that same thing again
 * @param contested what we had to repair, and who had changed it
 */
public record Applied(String wanted, String got, Instant at, int repairs, String contested) {
    private static final int FREE_REPAIRS = 3;
    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(10), Duration.ofMinutes(10));
    private static final Duration REPAIRS_COUNT_FOR = Duration.ofMinutes(2);

    public static Applied after(
            Optional<Applied> earlier, Desired desired, KubeObject result, Sync.Write write, Instant now) {
        int repairs = earlier.filter(last -> now.isBefore(last.repairsExpireAt()))
                .map(Applied::repairs)
                .orElse(0);
        String contested = write.repair()
                ? write.reason()
                : earlier.map(Applied::contested).orElse("");
        return new Applied(desired.digest(), result.digest(), now, write.repair() ? repairs + 1 : repairs, contested);
    }

    /** Whether another writer has recently undone our write several times. */
    public boolean isContested(Instant now) {
        return repairs >= FREE_REPAIRS && now.isBefore(repairsExpireAt());
    }

    /** When the repairs so far stop counting, if no other has been needed by then. */
    public Instant repairsExpireAt() {
        return nextRepairAt().plus(REPAIRS_COUNT_FOR);
    }

    Instant nextRepairAt() {
        return repairs < FREE_REPAIRS ? at : at.plus(BACKOFF.pauseAfter(repairs - FREE_REPAIRS + 1));
    }
}
