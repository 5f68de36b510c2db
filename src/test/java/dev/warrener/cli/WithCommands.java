package dev.warrener.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Commands;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Runs the real jar's commands beside a real operator, with a person's rights. */
abstract class WithCommands {
    private static final AtomicInteger NEXT_ADDRESS = new AtomicInteger(1);
    static final String CLUSTER =
            "apiVersion: rabbitmq.com/v1beta1\nkind: RabbitmqCluster\nmetadata: {name: mq}\nspec:\n";
    static final String IMAGE = "mirror/rabbitmq:4.1.5";

    @TempDir
    Path folder;

    TestNamespace namespace;
    OperatorProcess operator;

    /** Never started: it lends its account, which the audit log tells from the operator's. */
    OperatorProcess person;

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

    Commands.Result plan(String manifests, String... flags) throws IOException {
        Path file = Files.writeString(folder.resolve("plan.yaml"), manifests);
        return warrener(Stream.concat(Stream.of("plan", "-f", file.toString()), Stream.of(flags))
                .toArray(String[]::new));
    }

    /** Returns the cluster's forecast. */
    JsonNode planAndApply(String spec) throws IOException {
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

    void assertCameTrue(JsonNode forecast, AuditLog.Mark mark) {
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

    Commands.Result warrener(String... arguments) {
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
