package dev.warrener.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@OnApiServer
@Isolated("removes a CRD")
class MissingCrdsIT {
    @Test
    void clustersAreServedUntilTheCrdsArrive(TestNamespace namespace) {
        String crd = Manifests.read(Path.of("k8s/crds/rabbitmq.com_schemareplications.yaml"));
        var scene = new Scene(namespace, namespace);
        try {
            namespace.delete("CustomResourceDefinition", "schemareplications.rabbitmq.com");
            namespace.awaitGone("CustomResourceDefinition", "schemareplications.rabbitmq.com");
            scene.start();
            namespace.apply(SharedBroker.cluster(0, ""));
            scene.apply("Queue", "q", "name: q");
            namespace.awaitObserved(Scene.CLUSTER);
            Wait.until(
                    "it says what is missing",
                    () -> scene.operator().log().contains("waits for the CRDs of SchemaReplication:"));
        } finally {
            namespace.apply(crd);
        }

        scene.awaitSaying("Queue", "q", "scaled to zero");
        assertThat(scene.operator().log()).containsOnlyOnce("waits for the CRDs");
    }
}
