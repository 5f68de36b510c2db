package dev.warrener.broker;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;

/** Counts the calls to the management API that went wrong. */
final class BrokerErrors {
    private static final List<String> HEALTH_CHECKS = List.of("health", "checks");

    private final Counter noAnswer;
    private final Counter unauthorized;
    private final Counter rejected;
    private final Counter serverError;

    BrokerErrors(MeterRegistry registry) {
        noAnswer = counter(registry, "no_answer");
        unauthorized = counter(registry, "unauthorized");
        rejected = counter(registry, "rejected");
        serverError = counter(registry, "server_error");
    }

    void unanswered() {
        noAnswer.increment();
    }

    /** That something does not exist, or that a health check does not pass, is an answer like any other. */
    void answered(Call call, int status) {
        if (status < 400 || status == 404 || (status == 503 && isHealthCheck(call.path()))) {
            return;
        }
        if (status == 401 || status == 403) {
            unauthorized.increment();
        } else if (status < 500) {
            rejected.increment();
        } else {
            serverError.increment();
        }
    }

    private static boolean isHealthCheck(List<String> path) {
        return path.stream().limit(HEALTH_CHECKS.size()).toList().equals(HEALTH_CHECKS);
    }

    private static Counter counter(MeterRegistry registry, String cause) {
        return registry.counter("warrener.broker.errors", "cause", cause);
    }
}
