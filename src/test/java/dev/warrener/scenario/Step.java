package dev.warrener.scenario;

/** An action, what the next step waits for, and how much longer it then waits. */
record Step(Action action, Await await, int pauseSeconds) {
    enum Await {
        NOTHING,
        /** The status shows that the operator has seen the step. */
        REACTED,
        /** Passing faults are over, stalls are remedied, the status is green and the judge agrees. */
        READY
    }

    Step untilReady() {
        return new Step(action, Await.READY, 0);
    }
}
