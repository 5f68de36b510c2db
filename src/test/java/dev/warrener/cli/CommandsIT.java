package dev.warrener.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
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
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.SimulatedKubelet;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The real jar beside a real operator. Each plan is then applied with kubectl, and held against what happens. */
@OnApiServer
@NeedsLab
class CommandsIT {
    private static final AtomicInteger NEXT_ADDRESS = new AtomicInteger(1);
    private static final String CLUSTER =
            "apiVersion: rabbitmq.com/v1beta1\nkind: RabbitmqCluster\nmetadata: {name: mq}\nspec:\n";
    private static final String IMAGE = "mirror/rabbitmq:4.1.5";

    @TempDir
    Path folder;

    private TestNamespace namespace;
    private OperatorProcess operator;

    /** Never started: it lends its account, which the audit log tells from the operator's. */
    private OperatorProcess person;

    @BeforeEach
    void prepare(TestNamespace given) {
        namespace = given;
        namespace.kubelet();
        operator = namespace
                .operator()
                .flag("--leader-elect", "true")
                .env("DEFAULT_RABBITMQ_IMAGE", IMAGE)
                .env("POD_NAME", "leader");
        operator.env("LEASE_DURATION", "600").env("RENEW_DEADLINE", "500").env("RETRY_PERIOD", "60");
        operator.flag("--metrics-bind-address", "0.0.0.0:" + operator.metricsPort());
        giveTheOperatorAPod();
        person = namespace.operator();
        namespace.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: Role
                metadata: {name: person}
                rules:
                  - {apiGroups: [rabbitmq.com], resources: ['*'], verbs: [get, create, patch]}
                  - {apiGroups: ['', apps, coordination.k8s.io], resources: [pods/proxy, controllerrevisions, leases], verbs: [get, list]}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: person}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: person}
                subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: '%s'}]
                """.formatted(person.user()));
    }

    @Test
    void aPlanShowsWhichNodesStopForAVolumeMove() throws IOException {
        operator.start();
        planAndApply("  replicas: 3\n");
        Path file = folder.resolve("smaller.yaml");
        Files.writeString(file, CLUSTER + "  replicas: 3\n  persistence: {storage: 5Gi, replaceVolumes: true}\n");

        Commands.Result plan = warrener("plan", "-f", file.toString(), "--operator-namespace", namespace.name());

        assertThat(plan.output())
                .contains("mq-server-0, mq-server-1, mq-server-2 stop one at a time")
                .doesNotContain("REFUSED");
        assertThat(plan.status()).isZero();
        assertThat(namespace.list("PersistentVolumeClaim")).hasSize(3);
    }

    @Test
    @LongScenario
    void aPlanKnowsThatAFullStopWhoseNodesHaveNotComeBackIsUndoneWithNoApproval() throws IOException {
        operator.start();
        planAndApply("  replicas: 3\n");
        namespace.kubelet().runPods(pod -> SimulatedKubelet.PodState.NOT_READY);
        namespace.patch("RabbitmqCluster", "mq", """
                metadata: {annotations: {rabbitmq.com/version: 4.1.5, warrener.dev/approve-full-stop: issuer/ca}}
                spec: {tls: {interNode: {enabled: true, issuerRef: {name: ca}}}}
                """);
        Wait.until(
                "all pods are new",
                () -> namespace.list("Pod").stream()
                                .filter(pod -> pod.toString().contains("warrener-inter-node"))
                                .count()
                        == 3);
        operator.awaitQuiet();

        Commands.Result plan = plan(CLUSTER + "  replicas: 3\n  tls: null\n", "--operator-namespace", namespace.name());

        assertThat(plan.output()).contains("StatefulSet").doesNotContain("REFUSED");
        assertThat(plan.status()).isZero();
    }

    @Test
    void aPlanComesTrueAndWhyTellsOfIt() throws IOException {
        operator.start();
        JsonNode created = planAndApply("""
                  service: {annotations: {team: a}}
                  rabbitmq: {additionalConfig: default_pass = hunter2}
                """);
        assertThat(created.findValuesAsString("image")).containsOnly(IMAGE);

        JsonNode edited = planAndApply("""
                  persistence: {storage: 1Gi}
                  tls: {secretName: cert}
                  rabbitmq: {additionalConfig: "default_pass = hunter22\\nheartbeat = 31"}
                ---
                {apiVersion: v1, kind: Secret, metadata: {name: cert}, stringData: {tls.crt: hunter2, tls.key: hunter2}}
                """);
        assertThat(edited.at("/restart/reason").asString()).contains("the configuration changed");
        assertThat(edited.at("/refusals/0/message").asString()).contains("cannot shrink");
        assertThat(edited.get("objects").findValuesAsString("field"))
                .contains("metadata.annotations.team", "data[userDefinedConfiguration.conf][heartbeat]");

        Commands.Result why = warrener("why", "mq", "--operator-namespace", namespace.name());
        assertThat(why.output())
                .contains("has a change that is refused", "Held: spec.persistence", "RabbitmqCluster/mq spec changed")
                .containsPattern("Last restart: mq-server-0, .* because the configuration changed");
        assertThat(why.status()).isEqualTo(1);
    }

    @Test
    @LongScenario
    void harderPlansComeTrueToo() throws IOException {
        operator.start();
        planAndApply("  replicas: 1\n");
        assertThat(planAndApply("  replicas: 1\n").get("effect").asString()).isEqualTo("none");

        String grown = "  persistence: {storage: 20Gi}\n";
        JsonNode growth = planAndApply(grown + "  service: {type: NodePort, nodePorts: {prometheus: 31977}}\n");
        assertThat(growth.findValuesAsString("effect")).contains("replace");
        assertThat(growth.has("restart")).isFalse();

        JsonNode rejected = planAndApply(grown + "  tolerations: [{operator: Sometimes}]\n  image: rabbitmq:3.13.7\n");
        assertThat(rejected.get("refusals").findValuesAsString("reason"))
                .containsOnly("RejectedByAPIServer", "UpgradeBlocked");

        JsonNode held = planAndApply(grown + "  rollout: {paused: true}\n  rabbitmq: {envConfig: A=hunter2}\n");
        assertThat(held.at("/restart/held").asBoolean()).isTrue();
        assertThat(planAndApply(grown).has("restart"))
                .as("the pod has the template that comes back")
                .isFalse();

        assertThat(planAndApply("  persistence: {storage: 30Gi}\n  delayStartSeconds: 1\n")
                        .has("restart"))
                .isTrue();
    }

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

    private Commands.Result plan(String manifests, String... flags) throws IOException {
        Path file = Files.writeString(folder.resolve("plan.yaml"), manifests);
        return warrener(Stream.concat(Stream.of("plan", "-f", file.toString()), Stream.of(flags))
                .toArray(String[]::new));
    }

    /** Returns the cluster's forecast. */
    private JsonNode planAndApply(String spec) throws IOException {
        String file =
                Files.writeString(folder.resolve("mq.yaml"), CLUSTER + spec).toString();
        operator.awaitQuiet();
        AuditLog.Mark mark = namespace.auditLog().mark();

        Commands.Result plan = warrener("plan", "-f", file, "-o", "json", "--operator-namespace", namespace.name());

        assertThat(plan.output()).startsWith("{").doesNotContain("hunter2", "aHVudGVy");
        assertThat(mark.writes())
                .filteredOn(request -> request.user().equals(person.user()))
                .isNotEmpty()
                .allMatch(AuditLog.Request::dryRun);
        JsonNode forecast = Json.parse(plan.output().getBytes(UTF_8)).at("/resources/0");
        assertThat(plan.status()).isEqualTo(forecast.get("refusals").isEmpty() ? 0 : 1);

        Commands.succeed("kubectl", "apply", "-n", namespace.name(), "-f", file);
        assertCameTrue(forecast, mark);
        return forecast;
    }

    /** Kubernetes makes a new cluster's claims, so a plan cannot show that each is then given an owner. */
    private static boolean adoptsANewClaim(AuditLog.Request request, JsonNode forecast) {
        return request.resource().equals("persistentvolumeclaims")
                && forecast.get("effect").asString().equalsIgnoreCase("create");
    }

    private void assertCameTrue(JsonNode forecast, AuditLog.Mark mark) {
        namespace.awaitObserved("mq");
        JsonNode status = settledStatus();

        List<AuditLog.Request> done = mark.childWrites().stream()
                .filter(request -> !request.dryRun() && request.code() < 300)
                .toList();
        assertThat(done.stream()
                        .filter(request -> !request.resource().equals("pods") && !adoptsANewClaim(request, forecast))
                        .map(request -> request.resource() + "/" + request.name())
                        .collect(toSet()))
                .isEqualTo(forecast.get("objects")
                        .valueStream()
                        .map(object -> object.get("kind").asString().toLowerCase(Locale.ROOT) + "s/"
                                + object.get("name").asString())
                        .collect(toSet()));
        assertThat(done.stream()
                        .filter(request -> request.resource().equals("pods"))
                        .map(AuditLog.Request::name))
                .containsExactlyInAnyOrderElementsOf(
                        forecast.at("/restart/held").asBoolean(true)
                                ? List.of()
                                : forecast.at("/restart/pods")
                                        .valueStream()
                                        .map(JsonNode::asString)
                                        .toList());
        for (String part : List.of("field", "reason")) {
            assertThat(status.path("refusals").findValuesAsString(part))
                    .isEqualTo(forecast.get("refusals").findValuesAsString(part));
        }
    }

    private JsonNode settledStatus() {
        Wait.until("nothing is under way", () -> {
            operator.awaitQuiet();
            JsonNode reconciling = TestNamespace.condition(namespace.get("RabbitmqCluster", "mq"), "Reconciling");
            return reconciling.path("message").asString("").isEmpty();
        });
        return namespace.get("RabbitmqCluster", "mq").get("status");
    }

    private void assertOneLine(String expected, String... arguments) {
        Commands.Result result = warrener(arguments);
        assertThat(result.output()).contains(expected).hasLineCount(1);
        assertThat(result.status()).isEqualTo(3);
    }

    private Commands.Result warrener(String... arguments) {
        return person.runCommand(arguments);
    }

    /** The API server does not proxy to loopback, so the tests' own network gets one more address. */
    private void giveTheOperatorAPod() {
        String address = "10.201.0." + NEXT_ADDRESS.getAndIncrement();
        Commands.succeed("ip", "address", "replace", address + "/32", "dev", "lo");
        namespace.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: leader}
                spec: {containers: [{name: operator, image: warrener, ports: [{name: metrics, containerPort: %d}]}]}
                """.formatted(operator.metricsPort()));
        namespace.patchStatus("Pod", "leader", "status: {podIP: %1$s, podIPs: [{ip: %1$s}]}".formatted(address));
    }
}
