package dev.warrener.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.faults.Testbed.Copy;
import dev.warrener.testing.Commands;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.NeedsLab;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Every scenario is under way when something large fails, and ends the same. It runs alone, since it stops the API server. */
@OnApiServer
@LongScenario
@Isolated
@NeedsLab
class OutageIT {
    private static final List<Scenario> SCENARIOS = List.of(Scenario.values());
    private static final String LEASE = "warrener-leader";

    /** A watch that fails is opened again after a pause, which doubles until it is this long. */
    private static final Duration LONG_PAUSE = Duration.ofSeconds(15);

    private static final int QUICK_RETRIES = 10;

    @Test
    void theApiServerIsKilledTheLeaseIsLostAndAWatchGoesSilent(TestNamespace namespace) {
        try (Testbed bed = new Testbed(namespace)) {
            // The Lease outlasts the API server's restart, so that it is the same process that has to recover.
            bed.operator
                    .flag("--leader-elect", "true")
                    .env("LEASE_DURATION", "3600")
                    .env("RENEW_DEADLINE", "600")
                    .start();
            bed.runReferences(SCENARIOS);

            interrupt(bed, "a restart of the API server", () -> Commands.succeed("scripts/lab/lab", "restart-api"));
            interrupt(bed, "a lost Lease", () -> {
                namespace.patch("Lease", LEASE, "spec: {holderIdentity: another, leaseDurationSeconds: 1}");
                assertThat(bed.operator.awaitExit()).isOne();
                bed.operator.start();
            });
            interrupt(bed, "a silent watch", () -> bed.proxy.watches().silence("pods"));
        }
    }

    /** The outage comes when the roll has deleted its first pod. No new pod starts until it is over. */
    private static void interrupt(Testbed bed, String trouble, Runnable outage) {
        List<Copy> copies = SCENARIOS.stream()
                .map(scenario -> bed.newCopy(scenario, trouble))
                .toList();
        bed.setUp(copies);
        Map<Copy, Trail> trails = new HashMap<>();
        copies.forEach(copy -> trails.put(copy, bed.saboteur.follow(copy.name(), Map.of())));
        AtomicBoolean rolling = new AtomicBoolean();
        Map<String, Integer> watchesOpened = new ConcurrentHashMap<>();
        bed.proxy.intercept((call, server) -> {
            if (Step.describe(call).startsWith("DELETE pods/") && !rolling.get()) {
                bed.startPods(false);
                rolling.set(true);
            }
            if (call.isWatch()) {
                watchesOpened.merge(call.path() + call.parameters("labelSelector"), 1, Integer::sum);
            }
            return bed.saboteur.intercept(call, server);
        });

        long begun = System.nanoTime();
        bed.begin(copies);
        Wait.until("the roll has begun", rolling::get);
        outage.run();
        bed.startPods(true);

        bed.assertSameEndAsWithoutFaults(copies);
        trails.forEach(bed::assertRestraint);
        long most = QUICK_RETRIES + Duration.ofNanos(System.nanoTime() - begun).dividedBy(LONG_PAUSE);
        assertThat(watchesOpened)
                .isNotEmpty()
                .allSatisfy((watch, count) -> assertThat(count).as(watch).isLessThanOrEqualTo((int) most));
    }
}
