package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokerErrorsTest {
    @ParameterizedTest
    @CsvSource({
        "overview,                              200,",
        "vhosts/shop,                           404,",
        "health/checks/node-is-quorum-critical, 503,",
        "health/checks/node-is-quorum-critical, 500, server_error",
        "queues/health/checks,                  503, server_error",
        "overview,                              503, server_error",
        "overview,                              401, unauthorized",
        "overview,                              403, unauthorized",
        "vhosts/shop,                           400, rejected"
    })
    void anAnswerIsAnErrorOnlyIfSomethingWentWrong(String path, int status, String cause) {
        MeterRegistry registry = new SimpleMeterRegistry();

        new BrokerErrors(registry).answered(Call.get(List.of(path.split("/", -1)), ""), status);

        assertThat(registry.get("warrener.broker.errors").counters())
                .filteredOn(counter -> counter.count() > 0)
                .extracting(counter -> counter.getId().getTag("cause"))
                .isEqualTo(Stream.ofNullable(cause).toList());
    }
}
