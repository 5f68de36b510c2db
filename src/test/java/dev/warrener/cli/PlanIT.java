package dev.warrener.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Commands;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.NeedsLab;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.SimulatedKubelet;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A plan is applied with kubectl, and held against what happens. */
@OnApiServer
@NeedsLab
class PlanIT extends WithCommands {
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
}
