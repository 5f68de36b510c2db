package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A blocked restart is a wait at first, and then needs a person. */
class BlockedRestartIT extends WithSimulatedBrokers {
    private static final String LONG_AGO = "2020-01-01T00:00:00Z";

    @Test
    void itStallsTheClusterOnlyOnceItHasLasted() {
        Mq mq = Mq.create(namespace, "{replicas: 3, skipPostDeploySteps: true}").awaitReady();
        List<String> pods = List.of("mq-server-0", "mq-server-1", "mq-server-2");
        brokers.critical.addAll(pods);
        pods.forEach(pod -> backdateConditions("Pod", pod));

        mq.edit("rabbitmq: {additionalConfig: heartbeat = 5}").awaitReason("Reconciling", "RestartBlocked");
        operator.kill();
        backdateConditions(Mq.KIND, "mq");
        operator.start();

        assertThat(mq.awaitReason("Stalled", "RestartBlocked")).contains("mq-server-2", "delete the pod");
        brokers.critical.clear();
        mq.awaitReady();
    }

    private void backdateConditions(String kind, String name) {
        JsonNode conditions = namespace.get(kind, name).at("/status/conditions");
        Json.objects(conditions).forEach(condition -> condition.put("lastTransitionTime", LONG_AGO));
        namespace.patchStatus(kind, name, "status: {conditions: " + conditions + "}");
    }
}
