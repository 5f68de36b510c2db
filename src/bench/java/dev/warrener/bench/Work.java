package dev.warrener.bench;

import java.time.Instant;

/** Something that is timed. */
interface Work {
    void run() throws Exception;

    static double seconds(Work work) throws Exception {
        Instant start = Instant.now();
        work.run();
        return Figures.seconds(start, Instant.now());
    }
}
