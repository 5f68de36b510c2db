package dev.warrener.scenario;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** What runs beside the steps. The first failure of any task ends the next wait of the run. */
final class Tasks implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> faults = new CopyOnWriteArrayList<>();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();

    void start(Runnable task) {
        threads.execute(() -> {
            try {
                task.run();
            } catch (RuntimeException | AssertionError e) {
                failure.compareAndSet(null, e);
            }
        });
    }

    /** Starts a fault that ends by itself. The cluster does not count as Ready before it has. */
    void startFault(String name, Runnable fault) {
        faults.add(name);
        start(() -> {
            fault.run();
            faults.remove(name);
        });
    }

    List<String> faults() {
        return List.copyOf(faults);
    }

    void fail(String why) {
        failure.compareAndSet(null, new AssertionError(why));
    }

    void throwIfFailed() {
        Throwable first = failure.get();
        if (first != null) {
            throw new AssertionError(first instanceof AssertionError ? first.getMessage() : first.toString(), first);
        }
    }

    /** Returns whether the condition came true within the limit. */
    boolean await(Duration limit, BooleanSupplier condition) {
        Instant start = Instant.now();
        while (true) {
            throwIfFailed();
            if (condition.getAsBoolean()) {
                return true;
            }
            if (Time.hasPassed(limit, start)) {
                return false;
            }
            Time.pause(Time.TICK);
        }
    }

    void pause(int seconds) {
        await(Duration.ofSeconds(seconds), () -> false);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
