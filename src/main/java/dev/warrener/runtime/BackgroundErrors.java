package dev.warrener.runtime;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.NodeApi;
import dev.warrener.kube.Failures;
import dev.warrener.kube.client.ApiException;
import dev.warrener.limit.TooLargeException;
import io.reactivex.rxjava3.exceptions.OnErrorNotImplementedException;
import io.vertx.core.http.HttpClosedException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports errors for which no caller is waiting. */
public final class BackgroundErrors {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundErrors.class);
    private static final List<Class<?>> FAILED_CALLS = List.of(
            IOException.class,
            HttpClosedException.class,
            TimeoutException.class,
            TooLargeException.class,
            ApiException.class,
            BrokerException.class,
            NodeApi.LockedOutException.class);

    private BackgroundErrors() {}

    /** A call that fails is routine. Any other error is a fault of ours, and its message may quote a secret. */
    public static void log(String what, Throwable error) {
        faultIn(error)
                .ifPresentOrElse(
                        fault -> LOG.error("{} failed unexpectedly: {}", what, fault),
                        () -> LOG.debug("{} failed: {}", what, Failures.cause(error)));
    }

    /** What was thrown and where; empty if it is only the failure of a call, which may come after its time-out. */
    public static Optional<String> faultIn(Throwable error) {
        List<Throwable> causes = Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                .limit(20)
                .toList();
        boolean isFailedCall =
                causes.stream().anyMatch(cause -> FAILED_CALLS.stream().anyMatch(type -> type.isInstance(cause)));
        boolean lackedHandler = error instanceof OnErrorNotImplementedException;
        return isFailedCall && !lackedHandler
                ? Optional.empty()
                : Optional.of(Failures.origin(causes.get(causes.size() - 1)));
    }
}
