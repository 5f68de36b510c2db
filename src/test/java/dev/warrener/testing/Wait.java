package dev.warrener.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waiting for a condition. The limits are generous: they bound a failure and measure nothing. */
public final class Wait {
    private static final Duration LIMIT =
            Duration.ofSeconds(Long.parseLong(System.getenv().getOrDefault("WAIT_SECONDS", "240")));

    private Wait() {}

    public static void until(String what, Callable<Boolean> condition) {
        patiently(what).until(condition);
    }

    /** Repeats the assertions until they pass. */
    public static void untilAsserted(ThrowingRunnable assertions) {
        patiently(null).untilAsserted(assertions);
    }

    /** Awaitility as the other methods set it up, for a test that needs another limit or ignores exceptions. */
    public static ConditionFactory patiently(String what) {
        return Awaitility.await(what)
                .atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(200))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }
}
