package dev.warrener.broker;

import static dev.warrener.broker.Recording.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.broker.Recording.Mistake;
import dev.warrener.broker.Recording.Situation;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The operator's parsers, on what real brokers have answered in situations that are known. */
@ParameterizedClass
@MethodSource("dev.warrener.broker.Recording#versions")
class RecordedAnswersTest {
    private static final String PAYOUTS = "queue 'payouts' in vhost '/'";

    private final String version;
    private final Recording recording;

    RecordedAnswersTest(String version) {
        this.version = version;
        this.recording = Recording.of(version);
    }

    @ParameterizedTest
    @EnumSource(names = {"HEALTHY", "ALARM", "PEER_STOPPED", "TWO_MEMBERS"})
    void httpAndExecSayTheSame(Situation situation) {
        Observation seen = recording.in(situation);

        assertThat(seen.replay(NodeApi::report)).isEqualTo(seen.reportByScript().report());
        assertThat(seen.reportByScript().deprecatedFeatures()).contains(seen.replay(NodeApi::deprecatedFeaturesInUse));
    }

    @Test
    void aHealthyNodeHasNothingToReport() {
        NodeReport report = report(Situation.HEALTHY);

        assertThat(report.version()).isEqualTo(version);
        assertThat(report.runningMembers()).containsExactlyInAnyOrder(node(0), node(1), node(2));
        assertThat(report.alarms()).isEmpty();
        assertThat(report.critical()).contains(List.of());
        assertThat(report.flags()).isEqualTo(new NodeReport.Flags(List.of(), hasKhepri()));
        assertThat(report.data().id()).startsWith("rabbitmq-cluster-id-");
        assertThat(report.data().mayHaveQueues()).isTrue();
        assertThat(report.data().unmirrored()).contains(List.of());
    }

    @Test
    void eachFaultIsRead() {
        assertThat(report(Situation.ALARM).alarms()).containsExactly("disk");
        assertThat(report(Situation.TWO_MEMBERS).critical()).contains(List.of(PAYOUTS));
        assertThat(report(Situation.PEER_STOPPED).runningMembers()).containsExactlyInAnyOrder(node(0), node(1));
        assertThat(report(Situation.PEER_STOPPED).critical())
                .contains(hasKhepri() ? List.of(PAYOUTS, "the metadata store") : List.of(PAYOUTS));
        assertThat(recording.in(Situation.STOPPED).reportByScript().report().running())
                .isFalse();
        assertThatThrownBy(() -> report(Situation.WRONG_PASSWORD)).isInstanceOf(NodeApi.LockedOutException.class);
    }

    @Test
    void aCheckWhoseAnswerIsNotUnderstoodHasNotPassed() {
        Map<String, Observation.Response> answers =
                new TreeMap<>(recording.in(Situation.HEALTHY).http());
        JsonNode blank = JsonNodeFactory.instance.objectNode();
        answers.replaceAll((uri, real) -> uri.contains("/checks/") ? new Observation.Response(200, blank) : real);

        assertThat(new Observation(answers, Map.of()).replay(NodeApi::report).critical())
                .isEmpty();
    }

    @Test
    void aLeavingNodeHasItsQueuesListed() {
        Placement placement = recording.in(Situation.LEAVING).placement();

        assertThat(placement.queues())
                .extracting(queue -> queue.type() + " " + queue.name())
                .containsExactlyInAnyOrder("CLASSIC only-copy", "STREAM log", "QUORUM payouts");
        assertThat(placement.internal()).hasSize(hasKhepri() ? 2 : 1);
        assertThat(placement.incomplete()).isEmpty();
        assertThat(placement.outside()).containsExactly(new Placement.Outside(node(2), true, 0, 0));
    }

    @Test
    void anEmptyMemberMakesTheOthersIndispensable() {
        Placement placement = recording.in(Situation.EMPTY_MEMBER).placement();

        assertThat(placement.incomplete().flatMap(log -> log.on(node(2)).stream()))
                .containsExactly(new Placement.Replica(node(2), Placement.State.EMPTY));
        assertThat(placement.dependingOn(node(0))).containsExactly(PAYOUTS);
        assertThat(placement.dependingOn(node(2))).isEmpty();
    }

    @Test
    void anInventoryThatLacksAPartIsNotTakenToBeEmpty() {
        ObjectNode real =
                (ObjectNode) recording.in(Situation.EMPTY_MEMBER).scripts().get("inventory");
        for (String part : real.propertyNames()) {
            var lacking = new Observation(
                    Map.of(), Map.of("inventory", real.deepCopy().without(part)));

            assertThatThrownBy(lacking::placement, "without %s", part).isInstanceOf(RuntimeException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "UNKNOWN_KEY, there is no setting named heartbeet",
        "WRONG_TYPE, the value of heartbeat is not one that it takes",
        "MISSING_FILE, the value of ssl_options.keyfile is invalid",
        "BAD_SYNTAX, advanced.config has a syntax error"
    })
    void aFailedBootIsExplainedWithoutTheValue(Mistake mistake, String cause) {
        assertThat(BootLog.cause(recording.bootLogs().get(mistake))).contains(cause);
    }

    private NodeReport report(Situation situation) {
        return recording.in(situation).replay(NodeApi::report);
    }

    private boolean hasKhepri() {
        return version.startsWith("4.2");
    }
}
