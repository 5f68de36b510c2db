package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Connection;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Mistakes that must cost no message, judged by reading the messages back from a real broker. */
@EndToEnd
class DataKeptIT {
    private static final String ABSENT_IMAGE = "rabbitmq:4.3.4-not-in-any-registry";

    @Test
    void aHeldUpgradeAndADeletedStatefulSet(TestNamespace namespace) throws Exception {
        namespace.startOperator();
        Mq mq = Mq.create(namespace, "image: '" + Brokers.IMAGE + "'").awaitReady();
        Brokers brokers = namespace.brokers("mq");
        Keepsakes keepsakes = Keepsakes.leftWith(brokers, "classic");
        try (Connection connection = brokers.connect()) {
            connection.createChannel().queueDeclare("transient", false, false, false, Map.of());
        }
        List<String> pods = mq.podUids();

        mq.edit("{image: '" + ABSENT_IMAGE + "', rabbitmq: {additionalConfig: 'channel_max = 77'}}");

        assertThat(mq.awaitReason("Stalled", "UpgradeBlocked"))
                .contains("Delete the queues", "deprecated_features.permit.transient_nonexcl_queues = true");
        assertThat(mq.awaitReason("RestartPending", "RestartHeld")).contains("spec.image");
        assertThat(mq.podUids()).isEqualTo(pods);

        mq.edit("{image: '" + Brokers.IMAGE + "', rollout: {paused: true}}");
        namespace.delete("StatefulSet", "mq-server");
        awaitOtherPod(mq, pods);

        keepsakes.assertAllThere();
    }

    @Test
    @LongScenario
    void theStatefulSetIsDeletedTwiceAndOnceWithNoOperator(TestNamespace namespace) throws Exception {
        OperatorProcess operator = namespace.startOperator();
        Mq mq = Mq.create(namespace, "{}").awaitReady();
        Keepsakes keepsakes = Keepsakes.leftWith(namespace.brokers("mq"), "quorum");

        List<String> pods = mq.podUids();
        JsonNode first = mq.statefulSet().at("/metadata/uid");
        namespace.delete("StatefulSet", "mq-server");
        namespace.await(
                "StatefulSet",
                "mq-server",
                "is back",
                set -> !set.at("/metadata/uid").equals(first));
        operator.kill();
        namespace.delete("StatefulSet", "mq-server");
        namespace.awaitGone("Pod", "mq-server-0");
        operator.start();
        awaitOtherPod(mq, pods);

        keepsakes.assertAllThere();
    }

    @Test
    @LongScenario
    void anOldExportDoesNotBringItsImageBack(TestNamespace namespace) throws Exception {
        namespace.startOperator();
        Mq mq = Mq.create(namespace, "image: 'rabbitmq:4.1.3-management'").awaitReady();
        Keepsakes keepsakes = Keepsakes.leftWith(namespace.brokers("mq"), "quorum");
        Exports.awaitVersion(mq, "4.1.3");
        JsonNode saved = mq.get();
        Exports.awaitVersion(mq.edit("image: '" + Brokers.IMAGE + "'"), "4.2.5");
        List<String> pods = mq.awaitReady().podUids();

        Exports.restore(mq, saved);

        assertThat(mq.awaitReason("Stalled", "UpgradeBlocked")).contains("downgrade");
        assertThat(mq.broker().path("image").asString()).isEqualTo(Brokers.IMAGE);
        keepsakes.assertAllThere();
        assertThat(mq.podUids()).isEqualTo(pods);
    }

    @Test
    @LongScenario
    void mirroredQueuesHoldTheUpgradeUntilTheirPolicyGoes(TestNamespace namespace) throws Exception {
        namespace.startOperator();
        Mq mq = Mq.create(namespace, "image: 'rabbitmq:3.13.7-management'").awaitReady();
        Brokers brokers = namespace.brokers("mq");
        Keepsakes keepsakes = Keepsakes.leftWith(brokers, "classic");
        brokers.management(
                "PUT", "policies/%2F/mirrors", "{\"pattern\": \"\", \"definition\": {\"ha-mode\": \"all\"}}");

        mq.edit("image: '" + Brokers.IMAGE + "'");

        assertThat(mq.awaitReason("Stalled", "UpgradeBlocked")).contains("classic_queue_mirroring", "one copy");

        brokers.management("DELETE", "policies/%2F/mirrors", "");
        Exports.awaitVersion(mq, "4.2.5");
        keepsakes.assertAllThere();
    }

    private static void awaitOtherPod(Mq mq, List<String> before) {
        mq.namespace()
                .await(
                        "Pod",
                        "mq-server-0",
                        "is another, and ready",
                        pod -> !before.contains(pod.at("/metadata/uid").asString())
                                && TestNamespace.condition(pod, "Ready")
                                        .path("status")
                                        .asString("")
                                        .equals("True"));
        mq.awaitReady();
    }
}
