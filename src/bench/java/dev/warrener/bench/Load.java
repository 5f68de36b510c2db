package dev.warrener.bench;

import dev.warrener.testing.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Ways to do many things, and to wait. */
final class Load {
    static final int USUAL_CONCURRENCY = 8;
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    private Load() {}

    static void each(int count, IntConsumer task) {
        each(count, USUAL_CONCURRENCY, task);
    }

    static void each(int count, int concurrency, IntConsumer task) {
        ExecutorService threads = Executors.newFixedThreadPool(concurrency);
        IntStream.range(0, count)
                .mapToObj(number -> CompletableFuture.runAsync(() -> task.accept(number), threads))
                .toList()
                .forEach(CompletableFuture::join);
        threads.shutdown();
    }

    /** Starts the tasks on schedule, whether or not the earlier ones have ended, until there is no more to do. */
    static CompletableFuture<Void> paced(int perSecond, IntPredicate isWanted, IntConsumer task) {
        ExecutorService threads = Executors.newFixedThreadPool(USUAL_CONCURRENCY + 1);
        return CompletableFuture.runAsync(
                        () -> {
                            Instant start = Instant.now();
                            List<CompletableFuture<Void>> started = new ArrayList<>();
                            for (int next = 0; isWanted.test(next); next++) {
                                int number = next;
                                pauseUntil(start.plusMillis(number * 1000L / perSecond));
                                started.add(CompletableFuture.runAsync(() -> task.accept(number), threads));
                            }
                            started.forEach(CompletableFuture::join);
                        },
                        threads)
                .whenComplete((done, error) -> threads.shutdown());
    }

    static void pauseUntil(Instant time) {
        while (Instant.now().isBefore(time)) {
            LockSupport.parkNanos(Duration.between(Instant.now(), time).toNanos());
        }
    }

    static void until(String what, Duration interval, Callable<Boolean> condition) {
        Wait.patiently(what).atMost(PATIENCE).pollInterval(interval).until(condition);
    }
}
