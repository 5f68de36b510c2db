package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import org.junit.jupiter.api.BeforeEach;

/** For tests with an operator and simulated pods. */
@OnApiServer
abstract class Simulated {
    TestNamespace namespace;
    OperatorProcess operator;

    @BeforeEach
    void startOperator(TestNamespace given) {
        namespace = given;
        namespace.kubelet();
        operator = namespace.startOperator();
    }

    /** A mark from which on the operator has nothing left to do. */
    AuditLog.Mark settle() {
        operator.awaitQuiet();
        return namespace.auditLog().mark();
    }

    /** Shows that neither another reconcile nor another process finds anything to write. */
    void assertAtRest() {
        AuditLog.Mark mark = settle();
        operator.restart().awaitQuiet();
        assertThat(operator.metrics().sum("warrener_reconciles_total", "controller=cluster"))
                .isPositive();
        assertThat(mark.writes()).isEmpty();
    }
}
