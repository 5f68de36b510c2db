package dev.warrener.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cli.Cli;
import dev.warrener.kube.Json;
import dev.warrener.testing.HostileJson;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.UpstreamFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class OfflinePlanTest {
    private static final String CLUSTER =
            "apiVersion: rabbitmq.com/v1beta1\nkind: RabbitmqCluster\nmetadata: {name: mq}\nspec:\n";

    private record Result(int code, String out, String err) {
        JsonNode json() {
            return Json.parse(out.getBytes(UTF_8));
        }
    }

    @Test
    void theExamplesPass() {
        Result result = run(
                "",
                "-n",
                "default",
                "plan",
                "--offline",
                "-Rf",
                "k8s/examples",
                "--allowed-privileged-overrides=hostPath");
        assertThat(result.out()).contains("create StatefulSet", "Queue default/", "0 mistakes, 0 refusals");
        assertThat(result.out()).doesNotContain("Warning: k8s/examples");
        assertThat(result.code()).isZero();
    }

    /** Folder by folder, since separate examples use the same names. Those with Vault do need a setting here. */
    @Test
    void upstreamsTopologyExamplesRaiseNoAlarm() throws IOException {
        try (Stream<Path> folders = Files.list(UpstreamFiles.directory().resolve("examples/topology"))) {
            assertThat(folders.filter(Files::isDirectory).filter(folder -> !folder.endsWith("vault-support")))
                    .isNotEmpty()
                    .allSatisfy(folder -> assertThat(run("", "plan", "--offline", "-Rf", folder.toString())
                                    .out())
                            .contains(" 0 mistakes")
                            .doesNotContain("Warning: " + folder));
        }
    }

    @Test
    void whatMeansSomethingElseThanUpstreamIsAWarning() {
        Result result = plan("""
                apiVersion: v1
                kind: Secret
                metadata: {name: login}
                stringData: {username: app, password: "hush\\n"}
                ---
                apiVersion: rabbitmq.com/v1beta1
                kind: User
                metadata: {name: app}
                spec: {importCredentialsSecret: {name: login}, rabbitmqClusterReference: {name: mq}}
                """);

        assertThat(result.out()).contains("the password in Secret login ends").doesNotContain("hush");
        assertThat(result.code()).isZero();
    }

    @Test
    void aDeclarationThatNoBrokerTakesIsAMistake() {
        Result result = plan(queue("a", "name: one, type: qourum")
                + queue("b", "name: two, type: quorum, arguments: {x-message-ttl: '60000'}")
                + queue("c", "name: three"));

        assertThat(result.out())
                .contains(
                        "stdin:5: spec.type: must be one of classic, quorum, stream. Did you mean quorum?",
                        "stdin:10: spec.arguments.x-message-ttl: must be a whole number, not text",
                        "1 resource planned",
                        "2 mistakes");
        assertThat(result.code()).isEqualTo(1);
    }

    @Test
    void warningsBelongToTheirResourceAndChangeNoExitCode() {
        Result result = plan(
                queue("a", "name: one, type: quorum, arguments: {x-mesage-ttl: 1}")
                        + queue("b", "name: one, type: classic, arguments: {x-mesage-ttl: 1}"),
                "-ojson");

        assertThat(result.json().at("/resources/1/warnings").valueStream().map(JsonNode::asString))
                .containsExactly(
                        "stdin:10: spec.arguments.x-mesage-ttl: RabbitMQ does not know this argument, and ignores it."
                                + " Did you mean x-message-ttl?",
                        "stdin:10: spec.type: Queue default/a at stdin:2 declares the same object with another value."
                                + " Only one of the two can be applied");
        assertThat(result.code()).isZero();
    }

    @Test
    void anObjectPastALimitIsAMistakeAndSpoilsNoOther() {
        Result result = plan(queue("deep", "name: a, arguments: " + HostileJson.nested(510))
                + queue("just-past", "name: b, arguments: " + HostileJson.nested(101))
                + queue("large", "name: c, arguments: {a: " + "x".repeat(600_000) + "}")
                + queue("just-within", "name: d, arguments: " + HostileJson.nested(100))
                + "---\n" + CLUSTER + "  service:\n    annotations:\n      ? " + "k".repeat(50_001) + "\n      : v\n");

        assertThat(result.out())
                .contains(
                        "stdin:5: spec.arguments: this is nested more than 100 levels deep",
                        "stdin:10: spec.arguments: the object is nested more than 100 levels deep, so the operator would set",
                        "stdin:15: spec.arguments: the object is larger than 512 KiB",
                        "Queue default/just-within is created",
                        "stdin:26: spec.service: the object has a key of more than 1,024 characters",
                        "4 mistakes");
        assertThat(result.code()).isEqualTo(1);
    }

    @Test
    void itRendersWithTheDefaultsAndTheOperatorsFlags() {
        Result result = plan(
                CLUSTER + "  replicas: 3\n",
                "-ojson",
                "-n",
                "shop",
                "--default-rabbitmq-image",
                "mirror/rabbitmq:4.2.5");
        JsonNode statefulSet = Json.objects(result.json().at("/resources/0/objects")).stream()
                .filter(object -> object.get("kind").asString().equals("StatefulSet"))
                .findFirst()
                .orElseThrow()
                .get("object");
        assertThat(statefulSet.at("/metadata/namespace").asString()).isEqualTo("shop");
        assertThat(statefulSet.at("/spec/replicas").asInt()).isEqualTo(3);
        assertThat(statefulSet.at("/spec/template/spec/containers/0/image").asString())
                .isEqualTo("mirror/rabbitmq:4.2.5");
        assertThat(statefulSet
                        .at("/spec/volumeClaimTemplates/0/spec/resources/requests/storage")
                        .asString())
                .isEqualTo("10Gi");
    }

    @Test
    void thePlannersRefusalsHaveTheirLine() {
        String privileged = CLUSTER
                + "  replicas: 1\n  override:\n    statefulSet: {spec: {template: {spec: {containers: [], hostNetwork: true}}}}\n";
        Result refused = plan(privileged);
        assertThat(refused.out())
                .contains("REFUSED: stdin:7: spec.override.statefulSet.spec.template.spec.hostNetwork")
                .doesNotContain("create StatefulSet");
        assertThat(refused.code()).isEqualTo(1);
        assertThat(plan(privileged, "--allowed-privileged-overrides=hostNetwork")
                        .code())
                .isZero();
    }

    @Test
    void aSecretInTheInputCountsAndAnyOtherIsAssumed() {
        String cluster = CLUSTER + "  tls: {secretName: cert}\n";
        String secret = "---\n{apiVersion: v1, kind: Secret, metadata: {name: cert}, stringData: {tls.crt: a%s}}";
        assertThat(plan(cluster).out()).contains("Secret cert is not in the input", "0 refusals");
        assertThat(plan(cluster + secret.formatted("")).out()).contains("Secret cert has no tls.key");
        assertThat(plan(cluster + secret.formatted(", tls.key: b")).out())
                .contains("0 refusals")
                .doesNotContain("Note");
    }

    @Test
    void anExportedSecretOfAnEarlierClusterIsNamedAsWhatTheClusterWaitsFor() {
        Result result = plan(CLUSTER + """
                  replicas: 1
                ---
                apiVersion: v1
                kind: Secret
                metadata:
                  name: mq-default-user
                  creationTimestamp: 2024-01-01
                  ownerReferences: [{kind: RabbitmqCluster, name: mq, uid: earlier, controller: true}]
                """);

        assertThat(result.out())
                .contains("Then: It waits. The previous Secret mq-default-user")
                .doesNotContain("create StatefulSet");
    }

    @Test
    void aSuperStreamNeedsAKeyForEachPartition() {
        String stream = """
                apiVersion: rabbitmq.com/v1alpha1
                kind: SuperStream
                metadata: {name: s}
                spec: {name: s, partitions: 2, routingKeys: [%s], rabbitmqClusterReference: {name: mq}}
                """;

        assertThat(plan(stream.formatted("a")).out()).contains("REFUSED", "one key for each of the 2 partitions");
        assertThat(plan(stream.formatted("a, b")).code()).isZero();
    }

    @Test
    void onOpenShiftThePodsNameNoUser() {
        String cluster = CLUSTER + "  replicas: 1\n";

        assertThat(plan(cluster, "--show-objects").out()).contains("runAsUser");
        assertThat(plan(cluster, "--show-objects", "--openshift").out())
                .contains("create StatefulSet")
                .doesNotContain("runAsUser");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-ojson", "--show-objects"})
    void noSecretIsPrinted(String flag) {
        String input = CLUSTER + """
                  rabbitmq:
                    additionalConfig: "default_pass = hunter2\\nheartbeat = 31"
                    advancedConfig: '[{a, "hunter2"}].'
                    envConfig: A=hunter2
                  override: {statefulSet: {spec: {template: {spec: {containers: [{name: rabbitmq, env: [{name: A, value: hunter2}]}]}}}}}
                ---
                {apiVersion: v1, kind: Secret, metadata: {name: mq-erlang-cookie}, stringData: {.erlang.cookie: hunter2}}
                """;
        Result result = plan(input, flag);
        assertThat(result.code()).isZero();
        assertThat(result.out()).contains("heartbeat = 31", "default_user.conf").doesNotContain("hunter2", "aHVudGVy");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            plan --offline -f missing.yaml => missing.yaml: no such file or folder
            plan --offline -f - => the input holds no objects
            plan --offline => Missing required option
            plan --offline -f - -o table => --output
            plan --offline -f - --allowed-privileged-overrides=everything => is not one of
            why => NAME
            takeover => takeover needs --check
            """)
    void aBadCommandGetsOneLine(String command, String expected) {
        Result result = run("", command.split(" ", -1));
        assertThat(result.code()).isEqualTo(2);
        assertThat(result.err()).startsWith("warrener: ").contains(expected).hasLineCount(1);
        assertThat(result.out()).isEmpty();
    }

    @Test
    void theOperatorsOwnFlagsNameNoCommand() {
        assertThat(Cli.commandIn(List.of())).isEmpty();
        assertThat(Cli.commandIn(List.of("--operator-namespace", "plan"))).isEmpty();
        assertThat(Cli.commandIn(List.of("--kubeconfig", "why", "--leader-elect")))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "plan",
                "why",
                "takeover",
                "status",
                "report",
                "credentials",
                "manage",
                "restart",
                "pause",
                "resume",
                "backup"
            })
    void everyFlagIsDocumented(String command) {
        String help = run("", command, "--help").out();
        List<String> flags = Pattern.compile("--[a-z-]+")
                .matcher(help)
                .results()
                .map(match -> match.group())
                .toList();
        assertThat(help).contains("Exit codes:");
        assertThat(Manifests.read(Path.of("docs/cli.md"))).contains(flags);
        assertThat(run("", command, "--version").out()).startsWith("warrener ");
    }

    private static String queue(String name, String spec) {
        return """
                ---
                apiVersion: rabbitmq.com/v1beta1
                kind: Queue
                metadata: {name: %s}
                spec: {%s, rabbitmqClusterReference: {name: mq}}
                """.formatted(name, spec);
    }

    private static Result plan(String input, String... flags) {
        return run(
                input,
                Stream.concat(Stream.of("plan", "--offline", "-f", "-"), Stream.of(flags))
                        .toArray(String[]::new));
    }

    private static Result run(String input, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int code = Cli.run(
                Cli.commandIn(List.of(arguments)).orElseThrow(),
                new Cli.Context(
                        "test",
                        Main::settingsOf,
                        Map.of(),
                        new ByteArrayInputStream(input.getBytes(UTF_8)),
                        new PrintWriter(out),
                        new PrintWriter(err)));
        return new Result(code, out.toString(), err.toString());
    }
}
