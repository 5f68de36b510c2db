package dev.warrener.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.ApiProxy;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.Interceptor.Answer;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import dev.warrener.topology.model.ManagedObjects;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.node.ObjectNode;

@EndToEnd
@LongScenario
@ExtendWith(SharedBroker.class)
class OwnershipIT {
    private static final String POLICY = "vhost: $V, name: cap, pattern: x, definition: {max-length: %d}";

    @Test
    void anotherNamespaceGainsNothingByAgeOrByForgery(Scene scene, TestNamespace other) throws Exception {
        try (var rivals = new Rivals(scene, other)) {
            assertRivalsGainNothing(scene, other, rivals);
        }
    }

    static void assertRivalsGainNothing(Scene scene, TestNamespace other, Rivals rivals) throws Exception {
        OperatorProcess operator = scene.operator().alsoWatching(other);
        scene.start();
        scene.declareVhost();
        rivals.arrange();
        rivals.assertOwnersDecide();
        operator.restart();
        rivals.assertOwnersDecide();
        rivals.assertOwnersCanRevoke();
    }

    @Test
    void whatAnEarlierReleaseStoredKeepsItsOwnersWithNoWrite(Scene scene) {
        OperatorProcess operator = scene.start("1s");
        scene.declareVhost();
        declareOwnerBySecretAndYoungerByCluster(scene);
        operator.stop();
        for (String name : List.of("owner", "younger")) {
            scene.namespace.patchStatus("Policy", name, "status: {claims: null}");
            scene.namespace.edit("Policy", name, policy -> {
                ObjectNode annotations = policy.withObject("/metadata/annotations");
                ObjectNode managed = Manifests.parseOne(
                        annotations.get(ManagedObjects.ANNOTATION).asString());
                managed.retain("uid", "kind", "namespace", "name", "since", "keys");
                annotations.put(ManagedObjects.ANNOTATION, managed.toString());
            });
        }

        AuditLog.Mark mark = scene.namespace.auditLog().mark();
        operator.start();
        Wait.until("both references have been swept", () -> scene.sweeps() >= 6);
        assertThat(scene.brokerWrites()).isZero();
        assertThat(mark.writes()).isEmpty();

        // The younger gets its record first.
        scene.edit("Policy", "younger", "priority: 1");
        scene.awaitSaying("Policy", "younger", "Policy $V/owner is older");
        scene.edit("Policy", "owner", "definition: {max-length: 3}");
        scene.awaitReady("Policy", "owner");
        scene.deleteAndAwait("Policy", "younger");
        assertThat(maxLength(scene)).isEqualTo(3);
    }

    @Test
    void aHolderWithNoRecordKeepsItsQueueWhileItIsNotReady(Scene scene) throws Exception {
        OperatorProcess operator = scene.start("1s");
        scene.declareVhost();
        scene.declare("Queue", "fellow", "vhost: $V, name: shared");
        scene.useSecret("by-name", "%s.%s.svc.cluster.local:15672".formatted(Scene.CLUSTER, scene.home.name()));
        scene.declare("Queue", "holder", "vhost: $V, name: shared");
        scene.publish("$V", "", "shared", 2);
        scene.namespace.patch("Secret", "by-name", "stringData: {password: wrong}");
        scene.awaitSaying("Queue", "holder", "answered 401");
        assertThat(scene.namespace
                        .get("Queue", "holder")
                        .at("/status/claims/objects/0/suspended")
                        .asBoolean(false))
                .isTrue();
        operator.stop();
        scene.namespace.patchStatus("Queue", "holder", "status: {claims: null}");
        operator.start();

        scene.deleteAndAwait("Queue", "fellow");

        assertThat(scene.drain("$V", "shared")).isEqualTo(2);
    }

    @Test
    void anOwnerThatIsSetAsideKeepsItsObject(Scene scene) {
        OperatorProcess operator = scene.start("1s");
        scene.declareVhost();
        declareOwnerBySecretAndYoungerByCluster(scene);
        scene.namespace.edit(
                "Policy",
                "owner",
                policy -> IntStream.range(0, 11_000)
                        .forEach(number ->
                                policy.withObject("/metadata/annotations").put("a" + number, "")));
        scene.awaitSaying("Policy", "owner", "is set aside");

        operator.restart();
        scene.edit("Policy", "younger", "priority: 1");
        scene.awaitSaying("Policy", "younger", "Policy $V/owner is older");
        scene.deleteAndAwait("Policy", "younger");

        assertThat(maxLength(scene)).isEqualTo(1);
    }

    @Test
    void aResourceThatNamedAnothersObjectByMistakeCanBeRenamed(Scene scene) {
        scene.start();
        scene.declareVhost();
        declareOwnerBySecretAndYoungerByCluster(scene);

        scene.edit("Policy", "younger", "name: its-own");

        scene.awaitReady("Policy", "younger");
        assertThat(scene.names("policies/$V")).containsOnly("cap", "its-own");
        assertThat(maxLength(scene)).isEqualTo(1);
    }

    @Test
    void aSecretThatCannotBeReadHoldsUpNoOtherNamespace(Scene scene, TestNamespace other) {
        var neighbour = new Scene(other, scene.home);
        neighbour.useSecret("broker", scene.directUri());
        neighbour.apply("Queue", "q", "name: q");
        try (ApiProxy api = ApiProxy.open()) {
            var reads = new AtomicInteger();
            api.intercept((call, server) -> {
                if (!call.path().endsWith(other.name() + "/secrets/broker")) {
                    return server.get();
                }
                reads.incrementAndGet();
                return Answer.failure(500, "InternalError");
            });
            scene.operator()
                    .alsoWatching(other)
                    .apiServer(api.url())
                    .env("OPERATOR_SCOPE_NAMESPACE", scene.namespace.name() + "," + other.name());
            scene.start();
            Wait.until("the Secret has been asked for", () -> reads.get() > 0);
            scene.useSecret("broker", scene.directUri());

            scene.declareVhost();

            assertThat(scene.names("vhosts")).contains(scene.vhost);
        }
    }

    private static void declareOwnerBySecretAndYoungerByCluster(Scene scene) {
        scene.useSecret("by-name", "%s.%s.svc.cluster.local:15672".formatted(Scene.CLUSTER, scene.home.name()));
        scene.declare("Policy", "owner", POLICY.formatted(1));
        scene.useCluster();
        scene.apply("Policy", "younger", POLICY.formatted(2));
        scene.awaitSaying("Policy", "younger", "Policy $V/owner is older");
    }

    private static int maxLength(Scene scene) {
        return scene.get("policies/$V/cap").at("/definition/max-length").asInt();
    }
}
