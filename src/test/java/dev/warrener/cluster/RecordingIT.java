package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.Credentials;
import dev.warrener.broker.NodeApi;
import dev.warrener.broker.Observation;
import dev.warrener.broker.Recording;
import dev.warrener.broker.Recording.Mistake;
import dev.warrener.broker.Recording.Situation;
import dev.warrener.kube.Json;
import dev.warrener.testing.Forwarder;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.Manifests;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Records what real brokers answer, into target/recordings, and checks that the stored recordings still hold. */
@LongScenario
class RecordingIT extends WithRealBrokers {
    private static final String LOCATOR = "x-queue-leader-locator";
    private static final Observation NO_HTTP = new Observation(Map.of(), Map.of());

    /** Starts a second broker in the pod, on a file with a mistake in it. */
    private static final String BOOT = """
            cd "$(mktemp -d -p /var/lib/rabbitmq)" && printf '%s\\n' "$1" >"$0" && touch rabbitmq.conf
            RABBITMQ_NODENAME=mistake@localhost RABBITMQ_USE_LONGNAME=false RABBITMQ_DIST_PORT=25699 \\
              RABBITMQ_CONFIG_FILE=$PWD/rabbitmq.conf RABBITMQ_CONFIG_FILES=$PWD/none \\
              RABBITMQ_ADVANCED_CONFIG_FILE=$PWD/advanced.config RABBITMQ_MNESIA_BASE=$PWD RABBITMQ_LOGS=- \\
              timeout 60 rabbitmq-server 2>&1 || true
            """;

    private final Map<Situation, Observation> seen = new EnumMap<>(Situation.class);

    @ParameterizedTest
    @MethodSource("dev.warrener.broker.Recording#versions")
    void realBrokersAnswerAsRecorded(String version) throws Exception {
        create(3, version);
        operator.stop();
        declare("payouts", "quorum", 0, LOCATOR);
        observeNodes();
        observeMembers(version);
        String text = new Recording(seen, bootLogs()).text(namespace.name());
        Files.writeString(
                Files.createDirectories(Path.of("target/recordings")).resolve(Recording.fileName(version)), text);

        Recording fresh = JsonMapper.shared().readValue(text, Recording.class);
        Recording stored = Recording.of(version);
        for (Situation situation : List.of(Situation.HEALTHY, Situation.ALARM, Situation.TWO_MEMBERS)) {
            assertThat(fresh.in(situation).replay(NodeApi::report))
                    .usingRecursiveComparison()
                    .ignoringFields("data.id", "erlang")
                    .isEqualTo(stored.in(situation).replay(NodeApi::report));
        }
        for (Situation situation : List.of(Situation.LEAVING, Situation.EMPTY_MEMBER)) {
            assertThat(fresh.in(situation).placement())
                    .isEqualTo(stored.in(situation).placement());
        }
    }

    private void observeNodes() {
        awaitListed("\"queues\":1");
        awaitNoAlarm();
        seen.put(Situation.HEALTHY, observe());
        seen.put(Situation.WRONG_PASSWORD, overHttp("wrong"));

        brokers.exec(0, "rabbitmqctl", "set_disk_free_limit", "100000GB");
        awaitListed("\"disk_free_alarm\":true");
        seen.put(Situation.ALARM, observe());
        brokers.exec(0, "rabbitmqctl", "set_disk_free_limit", "1MB");
        awaitNoAlarm();

        brokers.exec(2, "rabbitmqctl", "stop_app");
        awaitListed("\"running\":false");
        seen.put(Situation.PEER_STOPPED, observe());
        seen.put(Situation.STOPPED, script(NO_HTTP, 2, "report", Json.object()));
        brokers.exec(2, "rabbitmqctl", "start_app");
        awaitNoAlarm();

        brokers.exec(0, "rabbitmq-queues", "delete_member", "payouts", node(2));
        seen.put(Situation.TWO_MEMBERS, observe());
        brokers.exec(0, "rabbitmq-queues", "add_member", "payouts", node(2), "--membership", "voter");
    }

    private void observeMembers(String version) {
        declare("log", "stream", 0, LOCATOR);
        declare("only-copy", "classic", 2, version.startsWith("3.") ? "x-queue-master-locator" : LOCATOR);
        await(
                "every log is whole",
                () -> placement(false).placement().incomplete().findAny().isEmpty());
        seen.put(Situation.LEAVING, placement(true, node(2)));

        // A node that boots on an empty volume starts its members in this way.
        eval(2, """
                {ok, Queue} = rabbit_amqqueue:lookup(rabbit_misc:r(<<"/">>, queue, <<"payouts">>)),
                ok = ra:force_delete_server(quorum_queues, {'%2F_payouts', node()}),
                rabbit_quorum_queue:recover(<<"/">>, [Queue]), ok.
                """);
        seen.put(Situation.EMPTY_MEMBER, placement(false));
    }

    private Map<Mistake, String> bootLogs() {
        Map<Mistake, String> logs = new EnumMap<>(Mistake.class);
        logs.put(Mistake.UNKNOWN_KEY, boot("rabbitmq.conf", "heartbeet = %s"));
        logs.put(Mistake.WRONG_TYPE, boot("rabbitmq.conf", "heartbeat = %s"));
        logs.put(Mistake.MISSING_FILE, boot("rabbitmq.conf", "ssl_options.keyfile = /%s"));
        logs.put(Mistake.BAD_SYNTAX, boot("advanced.config", "[{rabbit, [{default_pass, x %s}]}]."));
        return logs;
    }

    private String boot(String file, String line) {
        return brokers.exec(0, "sh", "-c", BOOT, file, line.formatted(Recording.SECRET));
    }

    private void awaitListed(String text) {
        await(
                "the answers have " + text,
                () -> overHttp(brokers.password()).toString().contains(text));
    }

    /** A node's statistics come seconds after it starts, and on 3.13 the first may show a memory alarm. */
    private void awaitNoAlarm() {
        await(
                "every node runs, and its statistics show no alarm",
                () -> overHttp(brokers.password()).replay(NodeApi::members).all().stream()
                        .allMatch(member -> member.running() && member.alarms().equals(Optional.of(List.of()))));
    }

    private Observation observe() {
        return script(overHttp(brokers.password()), 0, "report", Json.object());
    }

    private Observation placement(boolean leaving, String... nodes) {
        JsonNode question =
                Manifests.parseOne("most: 50").put("leaving", leaving).set("nodes", Json.trees(List.of(nodes)));
        return script(NO_HTTP, 0, "inventory", question);
    }

    private Observation script(Observation before, int ordinal, String name, JsonNode arguments) {
        return before.withScript(name, arguments, (unused, program) -> eval(ordinal, program));
    }

    private Observation overHttp(String password) {
        String address = namespace.get("Pod", "mq-server-0").at("/status/podIP").asString();
        try (Forwarder broker = new Forwarder("http://" + address + ":15672")) {
            return Observation.overHttp(broker::send, new Credentials(brokers.username(), password));
        }
    }

    private void declare(String queue, String type, int ordinal, String locator) {
        brokers.management("PUT", "queues/%2F/" + queue, """
                {"durable": true, "node": "%s",
                 "arguments": {"x-queue-type": "%s", "%s": "client-local"}}
                """.formatted(node(ordinal), type, locator));
    }
}
