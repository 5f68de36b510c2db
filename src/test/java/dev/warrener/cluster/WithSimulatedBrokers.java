package dev.warrener.cluster;

import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** For tests in which the simulated pods must answer the operator's questions. */
abstract class WithSimulatedBrokers extends Simulated {
    SimulatedBrokers brokers;

    @BeforeEach
    void startBrokers() throws IOException {
        brokers = new SimulatedBrokers(namespace);
    }

    @AfterEach
    void stopBrokers() {
        brokers.close();
    }
}
