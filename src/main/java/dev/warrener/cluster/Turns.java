package dev.warrener.cluster;

import dev.warrener.cluster.plan.Turn;
import dev.warrener.kube.Ref;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Limits how many clusters are restarting at once. One that makes no progress loses its turn, and so holds up no other. */
final class Turns {
    private static final Duration LAPSES_AFTER = Duration.ofMinutes(5);

    private final int most;
    private final Clock clock;
    private final Consumer<Ref> wake;
    private final Map<Ref, Instant> lastRestarts = new HashMap<>();
    private final Set<Ref> waiting = new LinkedHashSet<>();

    Turns(int most, Clock clock, Consumer<Ref> wake) {
        this.most = most;
        this.clock = clock;
        this.wake = wake;
    }

    boolean mayRoll(Ref cluster) {
        return isOneFree() || lastRestarts.containsKey(cluster);
    }

    void restarting(Ref cluster) {
        lastRestarts.put(cluster, clock.instant());
    }

    /** Takes in where a cluster stands after a pass, and wakes the next in line if there is a turn for it. */
    void settle(Ref cluster, Turn turn) {
        if (turn == Turn.NOT_NEEDED) {
            lastRestarts.remove(cluster);
        }
        if (turn == Turn.AWAITED) {
            waiting.add(cluster);
        } else {
            waiting.remove(cluster);
        }
        if (isOneFree()) {
            waiting.stream().findFirst().ifPresent(wake);
        }
    }

    private boolean isOneFree() {
        lastRestarts.values().removeIf(restart -> restart.plus(LAPSES_AFTER).isBefore(clock.instant()));
        return lastRestarts.size() < most;
    }
}
