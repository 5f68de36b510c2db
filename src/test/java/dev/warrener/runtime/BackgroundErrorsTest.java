package dev.warrener.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.BrokerException;
import dev.warrener.kube.client.ApiException;
import io.reactivex.rxjava3.exceptions.OnErrorNotImplementedException;
import io.reactivex.rxjava3.exceptions.UndeliverableException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class BackgroundErrorsTest {
    @Test
    void theLateFailureOfACallIsNoFault() {
        assertThat(List.of(
                        new IOException(), new TimeoutException(), ApiException.noAnswer(""), new BrokerException("")))
                .allMatch(error -> BackgroundErrors.faultIn(new UndeliverableException(error))
                        .isEmpty());
    }

    @Test
    void aFaultIsNamedWithoutItsMessage() {
        assertThat(BackgroundErrors.faultIn(new UndeliverableException(new NumberFormatException("hunter2")))
                        .orElseThrow())
                .contains("NumberFormatException", "BackgroundErrorsTest")
                .doesNotContain("hunter2");
    }

    @Test
    void aSubscriptionWithNoErrorHandlerIsAFault() {
        assertThat(BackgroundErrors.faultIn(new OnErrorNotImplementedException(new IOException())))
                .isPresent();
    }
}
