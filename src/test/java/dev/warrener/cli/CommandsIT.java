package dev.warrener.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Predecessor;
import dev.warrener.kube.Json;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Commands;
import dev.warrener.testing.HostileJson;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.NeedsLab;
import dev.warrener.testing.OnApiServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The commands that read a cluster, and what they say when they cannot. */
@OnApiServer
@NeedsLab
class CommandsIT extends WithCommands {
    /** No command can run in a simulated pod. */
    @Test
    void credentialsComeFromTheSecret() throws IOException {
        operator.start();
        planAndApply("  replicas: 1\n");

        assertThat(warrener("credentials", "mq").output())
                .contains("password: " + namespace.secretValue("mq-default-user", "password"));
    }

    @Test
    @LongScenario
    void whatCannotBeAskedIsSaidInALine() throws IOException {
        operator.start();
        planAndApply("  replicas: 1\n");
        planAndApply("  delayStartSeconds: 1\n");
        assertThat(warrener("why", "mq", "-ojson", "--operator-url", "http://127.0.0.1:" + operator.metricsPort())
                        .output())
                .contains("spec changed");
        assertOneLine("there is no RabbitmqCluster other", "why", "other");
        assertOneLine("A namespace goes after -n", "why", "shop/mq");
        assertOneLine("a right is missing", "why", "mq", "-n", "default");
        assertOneLine("no context named other", "--context", "other", "why", "mq");

        operator.stop();
        Commands.Result why = warrener("why", "mq", "--operator-namespace", namespace.name());
        assertThat(why.output())
                .contains("is ready", "because the pod template changed", "Note: Recent reconciles are not known");
        assertThat(why.status()).isZero();

        ObjectNode anonymous = Manifests.parseOne(Commands.succeed("kubectl", "config", "view", "--raw", "--minify"));
        anonymous.withObject("/users/0").putObject("user");
        Path kubeconfig = Files.writeString(folder.resolve("anonymous"), anonymous.toString());
        assertOneLine("gave no credentials", "why", "mq", "--kubeconfig", kubeconfig.toString());

        person.apiServer("https://127.0.0.1:1");
        assertOneLine("cannot reach the API server", "takeover", "--check");
    }

    @Test
    @LongScenario
    void aTakeoverGoesAsItsCheckSays() {
        Predecessor.leaveCluster(namespace);
        namespace.patch("RabbitmqCluster", "mq", "spec: {replicas: 1}");
        namespace.apply("""
                apiVersion: coordination.k8s.io/v1
                kind: Lease
                metadata: {name: rabbitmq-cluster-operator-leader-election}
                spec: {holderIdentity: them, leaseDurationSeconds: 3600, renewTime: '%s.000000Z'}
                """.formatted(Instant.now().toString().substring(0, 19)));
        AuditLog.Mark mark = namespace.auditLog().mark();

        Commands.Result check = warrener("takeover", "--check", "-ojson");

        assertThat(check.output()).startsWith("{").doesNotContain("their-cookie", "H4sI");
        assertThat(mark.writes()).isNotEmpty().allMatch(AuditLog.Request::dryRun);
        JsonNode report = Json.parse(check.output().getBytes(UTF_8));
        JsonNode forecast = report.at("/clusters/0");
        assertThat(report.get("upstreamRunning").asBoolean()).isTrue();
        assertThat(forecast.has("restart")).isFalse();
        assertThat(forecast.get("deferred").asString()).contains("keep the template of the previous operator");
        assertThat(forecast.at("/refusals/0/field").asString()).isEqualTo("spec.replicas");
        assertThat(check.status()).isEqualTo(1);

        namespace.delete("Lease", "rabbitmq-cluster-operator-leader-election");
        operator.start();
        assertCameTrue(forecast, mark);
    }

    @Test
    @LongScenario
    void objectsPastALimitAreNamedAndStopNoCommand() throws IOException {
        String queue = """
                ---
                apiVersion: rabbitmq.com/v1beta1
                kind: Queue
                metadata: {name: %s}
                spec: {rabbitmqClusterReference: {name: %s}, %s}
                """;
        String longKey = "k".repeat(2_000);
        namespace.createAs("test", Manifests.parseOne(CLUSTER + "  service: {annotations: {? " + longKey + " : v}}"));
        namespace.apply(queue.formatted("deep", "mq", "name: deep, arguments: " + HostileJson.nested(200)));
        namespace.apply(queue.formatted("stored", "mq", "name: q, type: quorum"));

        Commands.Result why = warrener("why", "mq");
        assertThat(why.output()).contains("is past a limit", "Held: the object has a key of more than 1,024");
        assertThat(why.status()).isEqualTo(1);
        namespace.apply("""
                apiVersion: rabbitmq.com/v1alpha1
                kind: SuperStream
                metadata: {name: log}
                spec: {name: other, rabbitmqClusterReference: {name: mq}}
                """);
        Commands.Result takeover = warrener("takeover", "--check");
        assertThat(takeover.output()).contains("would be set aside", "/log: a new super stream is named");
        assertThat(takeover.status()).isEqualTo(1);

        String corrected = CLUSTER + "  replicas: 1\n";
        Commands.Result plan = plan(corrected
                + queue.formatted("rival", "mq", "name: q, type: classic")
                + queue.formatted("lost", "qm", "name: lost"));
        assertThat(plan.output())
                .contains("mq is updated", "create StatefulSet", "The stored resource is past a limit")
                .contains("spec.type: the stored Queue " + namespace.name() + "/stored declares the same object")
                .contains("/qm is neither stored nor planned here");
        assertThat(plan.status()).isZero();

        Commands.Result merged = plan(corrected, "--server-side");
        assertThat(merged.output()).contains("REFUSED", "as it would be stored", "a key of more than 1,024");
        assertThat(merged.status()).isEqualTo(1);

        namespace.patch("RabbitmqCluster", "mq", "spec: {service: null}");
        ObjectNode child = Manifests.parseOne("{apiVersion: v1, kind: ConfigMap, metadata: {name: mq-server-conf}}");
        IntStream.range(0, 31_000)
                .forEach(key -> child.withObjectProperty("data").put("k" + key, ""));
        namespace.createAs("test", child);
        assertStandsStillFor("ConfigMap mq-server-conf", plan(corrected + queue.formatted("q", "mq", "name: q")));

        namespace.delete("ConfigMap", "mq-server-conf");
        ObjectNode budget =
                Manifests.parseOne("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}}");
        IntStream.range(0, 31_000)
                .forEach(key -> budget.withObject("/spec/selector/matchLabels").put("k" + key, ""));
        namespace.createAs("test", budget);
        assertStandsStillFor("PodDisruptionBudget b", plan(corrected + queue.formatted("q", "mq", "name: q")));
    }

    private static void assertStandsStillFor(String object, Commands.Result plan) {
        assertThat(plan.output()).contains("nothing is applied while " + object + " is set aside", "/q is created");
        assertThat(plan.status()).isEqualTo(1);
    }

    private void assertOneLine(String expected, String... arguments) {
        Commands.Result result = warrener(arguments);
        assertThat(result.output()).contains(expected).hasLineCount(1);
        assertThat(result.status()).isEqualTo(3);
    }
}
