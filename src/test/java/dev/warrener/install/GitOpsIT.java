package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Commands;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.SimulatedKubelet;
import dev.warrener.testing.TestNamespace;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The health rules for Argo CD and Flux, on statuses that a real operator has written. */
@OnApiServer
class GitOpsIT {

    private static final String CLUSTER = "RabbitmqCluster";

    private TestNamespace namespace;

    @BeforeEach
    void prepare(TestNamespace given) {
        namespace = given;
    }

    @Test
    void aClusterIsHealthyOnlyWhenItsPresentSpecIsInEffect() {
        namespace.kubelet().runPods(pod -> SimulatedKubelet.PodState.NOT_READY);
        namespace.apply("{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: mq}, spec: {}}");
        assertHealth(CLUSTER, "mq", "Progressing", "InProgress");

        OperatorProcess operator = namespace.startOperator();
        namespace.awaitCondition("mq", "Reconciling", "True");
        assertHealth(CLUSTER, "mq", "Progressing", "InProgress");

        namespace.kubelet().runPods(pod -> SimulatedKubelet.PodState.READY);
        namespace.awaitReady("mq");
        assertHealth(CLUSTER, "mq", "Healthy", "Current");

        operator.stop();
        namespace.patch(CLUSTER, "mq", "spec: {persistence: {storage: 1Gi}}");
        assertHealth(CLUSTER, "mq", "Progressing", "InProgress");

        operator.start();
        namespace.awaitCondition("mq", "Stalled", "True");
        assertHealth(CLUSTER, "mq", "Degraded", "Failed");

        namespace.patch(CLUSTER, "mq", "spec: {persistence: {storage: 10Gi}, replicas: 0}");
        namespace.awaitReady("mq");
        assertHealth(CLUSTER, "mq", "Healthy", "Current");

        namespace.patch(
                CLUSTER, "mq", "{metadata: {labels: {rabbitmq.com/pauseReconciliation: 'true'}}, spec: {replicas: 1}}");
        namespace.awaitObserved("mq");
        assertHealth(CLUSTER, "mq", "Suspended", "InProgress");
    }

    @Test
    void otherKindsTellAWaitFromARefusal() {
        namespace.startOperator();
        namespace.apply("""
                ---
                {apiVersion: rabbitmq.com/v1beta1, kind: Queue, metadata: {name: early},
                 spec: {name: q, rabbitmqClusterReference: {name: later}}}
                ---
                {apiVersion: rabbitmq.com/v1beta1, kind: Queue, metadata: {name: astray},
                 spec: {name: q, rabbitmqClusterReference: {name: mq, namespace: elsewhere}}}
                ---
                {apiVersion: warrener.dev/v1alpha1, kind: RabbitmqBackupSchedule, metadata: {name: never},
                 spec: {cluster: mq, schedule: "61 * * * *", repository: {claimName: backups}}}
                """);

        namespace.awaitCondition("Queue", "early", "Reconciling", "True");
        assertHealth("Queue", "early", "Progressing", "InProgress");
        namespace.awaitCondition("Queue", "astray", "Stalled", "True");
        assertHealth("Queue", "astray", "Degraded", "Failed");
        namespace.awaitCondition("RabbitmqBackupSchedule", "never", "Stalled", "True");
        assertHealth("RabbitmqBackupSchedule", "never", "Degraded", "Failed");
    }

    @Test
    void fluxHasARuleForEveryKindAndKubectlListsThemAll() {
        List<JsonNode> crds = Manifests.parse(Commands.succeed("kubectl", "kustomize", "k8s")).stream()
                .filter(object -> object.get("kind").asString().equals("CustomResourceDefinition"))
                .map(crd -> crd.get("spec"))
                .toList();

        assertThat(HealthRules.FLUX.findValuesAsString("kind"))
                .containsExactlyInAnyOrderElementsOf(crds.stream()
                        .map(crd -> crd.at("/names/kind").asString())
                        .toList());
        assertThat(Commands.succeed("kubectl", "api-resources", "--categories=rabbitmq", "--output=name"))
                .contains(crds.stream()
                        .map(crd -> crd.at("/names/plural").asString() + "."
                                + crd.get("group").asString())
                        .toList());
    }

    private void assertHealth(String kind, String name, String inArgo, String inFlux) {
        JsonNode resource = namespace.get(kind, name);
        assertThat(List.of(HealthRules.inArgo(resource), HealthRules.inFlux(resource)))
                .as("%s", resource.path("status"))
                .containsExactly(inArgo, inFlux);
    }
}
