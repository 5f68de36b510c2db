package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.broker.Credentials;
import dev.warrener.broker.NodeApi;
import dev.warrener.broker.Observation;
import dev.warrener.broker.Placement;
import dev.warrener.broker.Recording;
import dev.warrener.broker.Recording.Situation;
import dev.warrener.kube.Json;
import dev.warrener.testing.Interceptor.Call;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The simulated brokers must answer as the real ones did, or the tests that use them prove nothing. */
class SimulationIT extends WithSimulatedBrokers {
    private static final Observation NO_HTTP = new Observation(Map.of(), Map.of());

    @ParameterizedTest
    @MethodSource("dev.warrener.broker.Recording#versions")
    void itAnswersAsRealBrokersDid(String version) {
        Recording real = Recording.of(version);
        Mq.create(namespace, "{replicas: 3, image: 'rabbitmq:%s'}".formatted(version))
                .awaitReady();
        operator.stop();
        SimulatedCluster cluster = brokers.cluster("mq");
        cluster.declare("payouts", 0, 1, 2);
        assertAlike(observe(), real.in(Situation.HEALTHY));
        assertSameQueue(cluster.placement(List.of(cluster.node("mq-server-2")), true), real.in(Situation.LEAVING));

        brokers.shortOfDisk.add("mq-server-0");
        assertAlike(observe(), real.in(Situation.ALARM));
        brokers.shortOfDisk.clear();

        cluster.setStopped("mq-server-2", true);
        assertAlike(observe(), real.in(Situation.PEER_STOPPED));
        assertThat(report(NO_HTTP, "mq-server-2")).isEqualTo(real.in(Situation.STOPPED));
        cluster.setStopped("mq-server-2", false);

        cluster.declare("payouts", 0, 1);
        assertAlike(observe(), real.in(Situation.TWO_MEMBERS));

        cluster.setUser("user", "another");
        assertSameHttp(observe(), real.in(Situation.WRONG_PASSWORD));
    }

    @Test
    void aRequestThatItDoesNotKnowFailsTheTest() {
        SimulatedBrokers other = new SimulatedBrokers(namespace);
        other.answer(new Call("GET", "/api/novelty", "mq-server-0", Map.of("Authorization", "Basic "), ""));

        assertThatThrownBy(other::close).hasMessageContaining("GET /api/novelty");
    }

    private Observation observe() {
        Observation overHttp = Observation.overHttp(brokers::answer, new Credentials("user", "password"));
        return asRecorded(report(overHttp, "mq-server-0"), Observation.class);
    }

    private Observation report(Observation before, String pod) {
        SimulatedShell shell = new SimulatedShell(brokers.cluster("mq"), pod);
        return before.withScript(
                "report",
                Json.object(),
                (name, program) ->
                        shell.run(List.of("sh", "-c", "", name), program).body());
    }

    private <T> T asRecorded(T value, Class<T> type) {
        String text = JsonMapper.shared().writeValueAsString(value);
        return JsonMapper.shared().readValue(text.replace(namespace.name(), Recording.NAMESPACE), type);
    }

    private void assertSameQueue(Placement simulated, Observation real) {
        Placement renamed = asRecorded(simulated, Placement.class);
        assertThat(real.placement().queues()).contains(renamed.queues().get(0));
        assertThat(renamed.members()).isEqualTo(real.placement().members());
        assertThat(renamed.outside()).isEqualTo(real.placement().outside());
    }

    private static void assertAlike(Observation simulated, Observation real) {
        assertSameHttp(simulated, real);
        assertInventsNothing(simulated.scripts().get("report"), real.scripts().get("report"), "report");
        assertThat(List.of(
                        simulated.replay(NodeApi::report),
                        simulated.reportByScript().report()))
                .allSatisfy(report -> assertThat(report)
                        .usingRecursiveComparison()
                        .ignoringFields("erlang", "data.id")
                        .isEqualTo(real.replay(NodeApi::report)));
    }

    private static void assertSameHttp(Observation simulated, Observation real) {
        assertThat(simulated.http()).containsOnlyKeys(real.http().keySet());
        simulated.http().forEach((uri, answer) -> {
            assertThat(answer.status()).as(uri).isEqualTo(real.http().get(uri).status());
            assertInventsNothing(answer.body(), real.http().get(uri).body(), uri);
        });
    }

    /** The simulation may leave out a field that nothing reads, but each of its own must be in the real answer. */
    private static void assertInventsNothing(JsonNode simulated, JsonNode real, String place) {
        assertThat(simulated.getNodeType()).as(place).isEqualTo(real.getNodeType());
        simulated
                .properties()
                .forEach(field -> assertInventsNothing(
                        field.getValue(), real.path(field.getKey()), place + "/" + field.getKey()));
        for (int index = 0; simulated.isArray() && index < simulated.size(); index++) {
            assertInventsNothing(simulated.get(index), real.path(index), place + "/" + index);
        }
    }
}
