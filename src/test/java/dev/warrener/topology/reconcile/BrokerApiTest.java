package dev.warrener.topology.reconcile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.broker.Call;
import dev.warrener.broker.Reply;
import dev.warrener.kube.Json;
import dev.warrener.kube.client.Fence;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.testing.Manifests;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BrokerApiTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            401 | error: not_authorised, reason: Not_Authorized    | FAILING | AccessRefused
            404 | error: not_found, reason: Not Found              | FAILING | AccessRefused
            404 | error: not_found, reason: vhost_not_found        | FAILING | BrokerError
            400 | error: bad_request, reason: [no_such_exchange, e] | WAITING | DependencyMissing
            400 | error: bad_request, reason: [invalid_regexp, x]  | REFUSED | BrokerRefused
            """)
    void aRefusalIsNamedByItsCause(int status, String body, ReadyState.Phase state, String cause) {
        Reply reply = new Reply(status, Manifests.parseOne("{" + body + "}"));

        assertThat(Problem.stateOf(new BrokerApi(null, null).failure("declare it", reply, List.of())))
                .extracting(ReadyState::phase, ReadyState::cause)
                .containsExactly(state, cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"amqp://u:hush@h\" is odd",
                "not a valid URI: list_to_integer [\"hush\"]",
                "bad <<104,117,115,104>> hush",
                "bad value top-hush"
            })
    void theBrokersReasonLosesWhatItQuotes(String reason) {
        assertThat(BrokerApi.reason(new Reply(400, Json.object().put("reason", reason)), List.of("top-hush")))
                .doesNotContain("hush", "104");
    }

    @Test
    void withoutTheLeaseNothingIsSent() {
        Fence closed = Optional::empty;
        var tools = new Dependencies(
                new ControllerContext(null, null, null, null, null, null, closed, null, null),
                null,
                null,
                null,
                null,
                null,
                null);
        var api = new BrokerApi(tools, null);

        assertThatThrownBy(() ->
                        api.write(Call.delete(List.of("queues", "/", "q"), "")).blockingGet())
                .hasMessageContaining("no longer holds the Lease");
        assertThat(api.writes()).isZero();
    }
}
