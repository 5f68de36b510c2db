package dev.warrener.broker;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;

/** Counts the calls to the management API that went wrong. */
public record BrokerErrors(MeterRegistry registry) {

    public BrokerErrors {
        // Each series starts at zero, so that a rate sees its first error.
        List.of("no_answer", "unauthorized", "rejected", "server_error").forEach(cause -> counter(registry, cause));
    }

    void unanswered() {
        counter(registry, "no_answer").increment();
    }

    /** A 404, or a health check that does not pass, is no error. */
    void answered(Call call, int status) {
        boolean isHealthCheck = call.path().stream().limit(2).toList().equals(List.of("health", "checks"));
        if (status < 400 || status == 404 || (status == 503 && isHealthCheck)) {
            return;
        }
        String refusal = status == 401 || status == 403 ? "unauthorized" : "rejected";
        counter(registry, status < 500 ? refusal : "server_error").increment();
    }

    private static Counter counter(MeterRegistry registry, String cause) {
        return registry.counter("warrener.broker.errors", "cause", cause);
    }
}
