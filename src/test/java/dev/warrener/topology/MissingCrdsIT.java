package dev.warrener.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@OnApiServer
@Isolated("removes a CRD")
class MissingCrdsIT {

    @Test
    void aMissingCrdTurnsOffOnlyItsKindUntilItArrives(TestNamespace namespace) {
        var scene = new Scene(namespace, namespace);
        try {
            remove(namespace, "schemareplications");
            scene.start();
            namespace.apply(SharedBroker.cluster(0, ""));
            scene.apply("Queue", "q", "name: q");
            namespace.awaitObserved(Scene.CLUSTER);
            Wait.until(
                    "it says what is missing",
                    () -> scene.operator().log().contains("waits for the CRDs of SchemaReplication:"));
            scene.awaitSaying("Queue", "q", "scaled to zero");
        } finally {
            namespace.installCrd("rabbitmq.com", "schemareplications");
        }

        scene.apply("SchemaReplication", "late", "upstreamSecret: {name: upstream}");
        scene.awaitSaying("SchemaReplication", "late", "scaled to zero");
        assertThat(scene.operator().log()).containsOnlyOnce("waits for the CRDs");
    }

    @Test
    void aSuperStreamWaitsForTheKindsOfItsPartsAndAPermissionDoesNotNeedUsers(TestNamespace namespace) {
        var scene = new Scene(namespace, namespace);
        try {
            remove(namespace, "users");
            remove(namespace, "bindings");
            namespace.apply(SharedBroker.cluster(0, ""));
            scene.apply("SuperStream", "orders", "name: orders, partitions: 1");
            scene.start();
            scene.apply("Permission", "p", "vhost: /, userReference: {name: app}, permissions: {read: a}");
            scene.awaitSaying("Permission", "p", "scaled to zero");
            assertThat(scene.operator().log()).contains("waits for the CRDs of User, Binding:");
            assertThat(namespace.list("Exchange")).isEmpty();

            namespace.installCrd("rabbitmq.com", "bindings");
            scene.awaitSaying("SuperStream", "orders", "scaled to zero");
            scene.awaitSaying("Binding", "orders-binding-0", "scaled to zero");
        } finally {
            namespace.installCrd("rabbitmq.com", "users");
            namespace.installCrd("rabbitmq.com", "bindings");
        }

        scene.apply("User", "app", "");
        scene.awaitSaying("User", "app", "scaled to zero");
        assertThat(scene.operator().log())
                .containsOnlyOnce("waits for the CRDs")
                .doesNotContain("ERROR");
        scene.deleteAndAwait("SuperStream", "orders");
    }

    @Test
    void aDeletionGoesAheadWhileACrdIsMissing(TestNamespace namespace) {
        var scene = new Scene(namespace, namespace);
        try {
            remove(namespace, "vhosts");
            namespace.apply(SharedBroker.cluster(0, ""));
            scene.start();
            scene.apply("Queue", "q", "name: q, deletionPolicy: retain");
            scene.awaitSaying("Queue", "q", "scaled to zero");
            namespace.patch("Queue", "q", "metadata: {finalizers: [deletion.finalizers.queues.rabbitmq.com]}");

            scene.deleteAndAwait("Queue", "q");
        } finally {
            namespace.installCrd("rabbitmq.com", "vhosts");
        }
    }

    private static void remove(TestNamespace namespace, String plural) {
        // Other tests may have left resources whose finalizers nobody removes, and those would keep the CRD.
        var type = new ResourceDefinitionContext.Builder()
                .withGroup("rabbitmq.com")
                .withVersion("v1beta1")
                .withPlural(plural)
                .withNamespaced(true)
                .build();
        var resources = namespace.client().genericKubernetesResources(type);
        // A resource of a namespace that is being deleted can go between the list and the patch.
        Wait.patiently("no resource has a finalizer")
                .ignoreException(KubernetesClientException.class)
                .untilAsserted(() -> resources.inAnyNamespace().list().getItems().stream()
                        .filter(left -> !left.getFinalizers().isEmpty())
                        .forEach(left -> resources
                                .inNamespace(left.getMetadata().getNamespace())
                                .withName(left.getMetadata().getName())
                                .patch(
                                        PatchContext.of(PatchType.JSON_MERGE),
                                        "{\"metadata\": {\"finalizers\": null}}")));
        namespace.delete("CustomResourceDefinition", plural + ".rabbitmq.com");
        namespace.awaitGone("CustomResourceDefinition", plural + ".rabbitmq.com");
    }
}
