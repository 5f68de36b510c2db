package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.SimulatedKubelet;
import dev.warrener.testing.Wait;
import dev.warrener.testing.Warrener;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the events, the status and the log tell of an edit afterwards. */
class StoryIT extends Simulated {

    @Test
    void aRollCanBeToldAfterTheOperatorHasRestartedAndTheEventsHaveGone() throws Exception {
        Mq mq = Mq.create(namespace, "rabbitmq: {additionalConfig: heartbeat = 10}")
                .awaitReady();
        namespace.kubelet().runPods(pod -> SimulatedKubelet.PodState.NOT_READY);

        mq.edit("rabbitmq: {additionalConfig: \"heartbeat = 20\\nssl_options.password = hunter2\"}");
        Wait.until("the start is recorded", () -> events().toString().contains("RollingRestartStarted"));
        operator.restart();
        namespace.kubelet().runPods(pod -> SimulatedKubelet.PodState.READY);
        Wait.until("the end is recorded", () -> events().toString().contains("RollingRestartEnded"));

        assertThat(events())
                .filteredOn(event -> event.startsWith("RollingRestart"))
                .hasSize(2);
        assertThat(String.join("\n", events()))
                .contains("The edit changes spec.rabbitmq.additionalConfig (heartbeat, ssl_options.password)")
                .contains("ConfigMap mq-server-conf because heartbeat, ssl_options.password changed")
                .doesNotContain("warrener.dev/", "hunter2");
        assertAtRest();
        assertThat(why()).contains("RollingRestartEnded", "heartbeat");

        namespace.client().v1().events().delete();
        assertThat(why())
                .containsPattern(
                        "Z to .*Z  RollingRestart: 1 of 1 pods must restart because the configuration changed");
    }

    @Test
    void stoppingStartingAndGrowingEachHaveAStartAndAnEnd() {
        Mq mq = Mq.create(namespace, "{}").awaitReady();

        mq.edit("replicas: 0").awaitReady().edit("replicas: 1").awaitReady();
        namespace.kubelet().expandClaims(false);
        mq.edit("persistence: {storage: 20Gi}");
        Wait.until("the expansion has begun", () -> events().toString().contains("VolumeExpansionStarted"));
        namespace.kubelet().expandClaims(true);

        Wait.untilAsserted(() -> assertThat(events().stream().map(event -> event.replaceFirst(":.*", "")))
                .contains("StopStarted", "StopEnded", "StartStarted", "StartEnded", "VolumeExpansionEnded"));
        assertThat(String.join("\n", events()))
                .contains("spec.replicas from 1 to 0", "spec.persistence.storage from 10Gi to 20Gi")
                .doesNotContain("warrener.dev/");
    }

    /** No plan finds a volume growing, as when the storage is quicker than the operator. */
    @Test
    void anExpansionIsRecordedEvenIfNoPodWaitsForIt() {
        Mq mq = Mq.create(namespace, "{}").awaitReady().edit("replicas: 0").awaitReady();
        mq.edit("persistence: {storage: 20Gi}").awaitReady();

        Wait.untilAsserted(() -> assertThat(events().stream().map(event -> event.replaceFirst(":.*", "")))
                .containsOnlyOnce("VolumeExpansionStarted", "VolumeExpansionEnded"));
        assertAtRest();
    }

    @Test
    void jsonLinesNameTheirObject() {
        operator.stop();
        operator.flag("--log-format", "json").start();
        Mq.create(namespace, "{}").awaitReady();
        namespace.apply("{apiVersion: rabbitmq.com/v1beta1, kind: Queue, metadata: {name: q},"
                + " spec: {name: q, rabbitmqClusterReference: {name: mq, namespace: elsewhere}}}");

        Wait.untilAsserted(() -> assertThat(operator.log()
                        .lines()
                        .filter(line -> line.startsWith("{") && line.endsWith("}"))
                        .map(Manifests::parseOne))
                .extracting(line -> Fixtures.texts(Json.array().add(line), "namespace", "kind", "name")
                        .get(0))
                .contains(namespace.name() + " RabbitmqCluster mq", namespace.name() + " Queue q"));
    }

    private String why() throws Exception {
        return Warrener.succeed("why", "mq", "-n", namespace.name(), "--operator-namespace", namespace.name())
                .out();
    }

    private List<String> events() {
        return namespace.list("Event").stream()
                .filter(event -> event.at("/involvedObject/kind").asString("").equals(Mq.KIND))
                .map(event -> event.path("reason").asString() + ": "
                        + event.path("message").asString())
                .toList();
    }
}
