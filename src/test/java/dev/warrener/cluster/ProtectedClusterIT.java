package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.LongScenario;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the operator itself does for {@code spec.deletionProtection}, on a real broker and with no admission policy. */
@LongScenario
class ProtectedClusterIT extends WithRealBrokers {
    private static final String RESOURCE =
            "{apiVersion: rabbitmq.com/v1beta1, kind: %s, metadata: {name: %s}, spec: {name: %s, rabbitmqClusterReference: {name: mq}, %s}}";

    @Test
    void deletingItsQueuesItsVhostOrItselfCostsNoMessage() throws Exception {
        Mq mq = awaitReady(Mq.create(namespace, "deletionProtection: true"));
        Keepsakes keepsakes = Keepsakes.leftWith(brokers, "quorum");
        namespace.apply(RESOURCE.formatted("Vhost", "root", "/", ""));
        namespace.apply(RESOURCE.formatted("Queue", "full", Keepsakes.QUEUE, "type: quorum, durable: true"));
        namespace.apply(RESOURCE.formatted("Queue", "empty", "empty", "durable: true"));
        Stream.of("full", "empty").forEach(queue -> namespace.awaitCondition("Queue", queue, "Ready", "True"));

        Stream.of("full", "empty").forEach(queue -> namespace.delete("Queue", queue));
        namespace.awaitGone("Queue", "empty");
        namespace.await(
                "Queue", "full", "says why it waits", queue -> queue.toString().contains("spec.deletionProtection"));
        namespace.delete("Vhost", "root");
        namespace.await(
                "Vhost", "root", "says why it waits", vhost -> vhost.toString().contains("spec.deletionProtection"));
        namespace.delete(Mq.KIND, "mq");
        assertThat(mq.awaitReason("Stalled", "DeletionProtected")).contains("Set the field to false");
        keepsakes.assertAllThere();
        assertThat(namespace
                        .get("PersistentVolumeClaim", "persistence-mq-server-0")
                        .at("/metadata/ownerReferences"))
                .isEmpty();

        namespace.patch(Mq.KIND, "mq", "spec: {deletionProtection: false}");
        namespace.awaitGone("PersistentVolumeClaim", "persistence-mq-server-0");
    }
}
