package dev.warrener.app;

import java.lang.management.ManagementFactory;
import javax.management.NotificationEmitter;

/**
 * Has the heap collected whenever it has had to grow. The serial collector of JDK 17 does that by itself. That of JDK 25
 * first grows the heap to its limit, so that the process would take twice the memory that it needs.
 */
final class HeapGrowth {
    private static final String SERIAL_YOUNG_COLLECTOR = "Copy";
    private static final int LAST_JDK_THAT_COLLECTS = 21;

    /** A small heap would otherwise be collected after every few megabytes. */
    private static final long LEAST_GROWTH = 4 * 1024 * 1024;

    private long collectedAt = Runtime.getRuntime().totalMemory();

    private HeapGrowth() {}

    static void limit() {
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            if (Runtime.version().feature() > LAST_JDK_THAT_COLLECTS
                    && collector.getName().equals(SERIAL_YOUNG_COLLECTOR)
                    && collector instanceof NotificationEmitter emitter) {
                HeapGrowth growth = new HeapGrowth();
                emitter.addNotificationListener((notification, unused) -> growth.check(), null, null);
            }
        }
    }

    private void check() {
        long size = Runtime.getRuntime().totalMemory();
        if (size > collectedAt + LEAST_GROWTH) {
            System.gc();
            collectedAt = Runtime.getRuntime().totalMemory();
        } else {
            collectedAt = Math.min(collectedAt, size);
        }
    }
}
