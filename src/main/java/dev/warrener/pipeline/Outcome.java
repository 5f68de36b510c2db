package dev.warrener.pipeline;

import java.time.Duration;

/** How a run ended. All retry policy is the pipeline's. */
public sealed interface Outcome {
    Outcome DONE = new Done();

    /** Nothing to do until the next event. */
    record Done() implements Outcome {}

    /** Run again after this long, or sooner if an event comes. */
    record Again(Duration delay) implements Outcome {}

    /**
     * Run again after a back-off.
     *
     * @param retryAfter the least pause that a server asked for, or zero
     */
    record Failed(Duration retryAfter) implements Outcome {}
}
