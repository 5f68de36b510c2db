package dev.warrener.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.warrener.testing.Backups;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.Wait;
import dev.warrener.testing.Warrener;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The commands of {@code kubectl warrener} that operate a cluster, on a real broker. */
@LongScenario
class PluginIT extends WithRealBrokers {

    private static final String SPEC = """
            service: {ports: [amqp]}
            rabbitmq:
              additionalConfig: "default_user = keeper\\ndefault_pass = hunter2-one"
              advancedConfig: '[{rabbit, [{anything, "hunter2-two"}]}].'
            override: {statefulSet: {spec: {template: {spec: {containers: [{name: rabbitmq, env: [{name: A, value: hunter2-three}]}]}}}}}
            """;

    @Test
    void aPersonOnCallLooksAndActs(@TempDir Path folder) throws Exception {
        Mq mq = awaitReady(Mq.create(namespace, SPEC));
        Keepsakes kept = Keepsakes.leftWith(brokers, "quorum");
        namespace.apply("{apiVersion: rabbitmq.com/v1beta1, kind: Queue, metadata: {name: q},"
                + " spec: {name: q, durable: true, type: classic, rabbitmqClusterReference: {name: mq}}}");
        namespace.awaitCondition("Queue", "q", "Ready", "True");

        assertThat(succeed("why", "queue/q")).contains("Queue " + namespace.name() + "/q is ready", "/mq is ready");
        assertThat(succeed("credentials", "mq")).contains("username: keeper", "password: hunter2-one");
        Wait.untilAsserted(() -> assertThat(succeed("status"))
                .containsPattern("mq-server-0 +Ready +4\\.2\\.5 +none +[\\d.]+ GiB +1 +1 +1\n"));
        brokers.exec(0, "rabbitmqctl", "set_disk_free_limit", "1000000GB");
        Wait.untilAsserted(() -> assertThat(run("status", "mq").out()).containsPattern("4\\.2\\.5 +disk "));
        assertTheUiIsServed();
        restartTheContainer();
        assertTheBundleHasNoSecret(folder.resolve("bundle.zip"));

        List<String> pods = mq.podUids();
        assertThat(succeed("restart", "mq", "--dry-run")).startsWith("Would write StatefulSet");
        assertThat(mq.statefulSet().toString()).doesNotContain("restartedAt");
        assertThat(succeed("pause", "mq")).startsWith("Wrote RabbitmqCluster");
        assertThat(succeed("pause", "mq")).startsWith("Wrote nothing");
        mq.awaitReason("Ready", "Paused");
        assertThat(run("restart", "mq", "--follow").status()).isOne();
        assertThat(mq.podUids()).isEqualTo(pods);
        succeed("resume", "mq");
        await("the pod is replaced", () -> !mq.podUids().containsAll(pods));
        succeed("status", "mq", "--follow");

        List<String> restarted = mq.podUids();
        succeed("restart", "mq", "--follow");
        assertThat(mq.podUids()).hasSize(1).doesNotContainAnyElementsOf(restarted);
        kept.assertAllThere();

        assertThat(run("backup", "mq").errors()).contains("--secret or --claim");
        Backups.onClaim(namespace);
        succeed("backup", "mq", "--claim", "backups", "--follow");
        assertThat(namespace.list("RabbitmqBackup"))
                .singleElement()
                .satisfies(
                        backup -> assertThat(backup.at("/status/id").asString()).isNotEmpty());
    }

    private void restartTheContainer() {
        brokers.exec(0, "rabbitmqctl", "eval", "timer:apply_after(2000, init, stop, []).");
        await("the container runs again", () -> {
            JsonNode container = namespace.get("Pod", "mq-server-0").at("/status/containerStatuses/0");
            return container.get("restartCount").asInt() > 0
                    && container.get("ready").asBoolean();
        });
    }

    private void assertTheUiIsServed() throws Exception {
        Process manage = Warrener.start("manage", "mq", "-n", namespace.name(), "--port", "0");
        try {
            String url = manage.inputReader().readLine().replaceFirst(".* at (http\\S+),.*", "$1");
            HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                    .version(HttpClient.Version.HTTP_1_1)
                    .build();
            assertThat(HttpClient.newHttpClient()
                            .send(request, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("RabbitMQ Management");
            assertThat(run(
                                    "manage",
                                    "mq",
                                    "--port",
                                    Integer.toString(URI.create(url).getPort()))
                            .errors())
                    .contains("cannot listen");
        } finally {
            manage.destroyForcibly().waitFor();
        }
    }

    private void assertTheBundleHasNoSecret(Path file) throws Exception {
        succeed("report", "mq", "--broker-logs", "--file", file.toString());
        Map<String, String> entries = new TreeMap<>();
        try (ZipFile zip = new ZipFile(file.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                entries.put(
                        entry.getName().replaceFirst("[^/]*/", ""),
                        new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
            }
        }
        assertThat(entries)
                .containsKeys(
                        "cluster.yaml",
                        "pods.yaml",
                        "configmaps.yaml",
                        "queues.yaml",
                        "events.yaml",
                        "why.txt",
                        "status.txt",
                        "logs/mq-server-0.log",
                        "logs/mq-server-0.previous.log");
        String cookie = namespace.secretValue("mq-erlang-cookie", ".erlang.cookie");
        // The operator's annotations hold the spec as gzip in base64, which starts with those four letters.
        assertThat(entries)
                .allSatisfy((name, text) -> assertThat(text).as(name).doesNotContain("hunter2", cookie, "H4sI"));
        assertThat(run("report", "mq", "--file", file.toString()).errors()).contains("exists already");
    }

    private Warrener.Result run(String... arguments) throws Exception {
        return Warrener.run(Stream.concat(Stream.of(arguments), Stream.of("-n", namespace.name()))
                .toArray(String[]::new));
    }

    private String succeed(String... arguments) throws Exception {
        Warrener.Result result = run(arguments);
        assertThat(result.status()).as("%s", result).isZero();
        return result.out();
    }
}
