package dev.warrener.faults;

import static dev.warrener.faults.Testbed.CLUSTERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.faults.Testbed.Copy;
import dev.warrener.kube.Json;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The operator sees what becomes of the children, but is behind on the cluster itself. */
@OnApiServer
class StaleCacheIT {
    private TestNamespace namespace;
    private Testbed bed;
    private Copy copy;
    private String statefulSet;

    @BeforeEach
    void runACluster(TestNamespace given) {
        namespace = given;
        bed = new Testbed(namespace);
        bed.operator.start();
        copy = bed.newCopy(Scenario.EDIT, "a stale cache");
        statefulSet = copy.name() + "-server";
        bed.setUp(List.of(copy));
    }

    @AfterEach
    void close() {
        bed.close();
    }

    @Test
    void orphansAreNotAdoptedByTheClusterThatHasLetThemGo() {
        List<String> children = children();
        Trail trail = bed.saboteur.follow(copy.name(), Map.of());
        bed.proxy.watches().hold(CLUSTERS);

        namespace
                .client()
                .genericKubernetesResources("rabbitmq.com/v1beta1", Scenario.KIND)
                .withName(copy.name())
                .withPropagationPolicy(DeletionPropagation.ORPHAN)
                .delete();
        namespace.await(
                Scenario.KIND,
                copy.name(),
                "has let its children go",
                cluster -> !cluster.at("/metadata/finalizers").toString().contains("orphan"));
        Wait.until("the operator has noticed", () -> trail.requests() > 0);
        awaitPasses(2);
        bed.proxy.watches().release(CLUSTERS);
        namespace.awaitGone(Scenario.KIND, copy.name());
        bed.operator.awaitQuiet();

        assertThat(children()).isEqualTo(children);
        assertThat(namespace.get("StatefulSet", statefulSet).at("/metadata/ownerReferences"))
                .isEmpty();
    }

    @Test
    @LongScenario
    void aClusterThatIsDeletedAndMadeAnewUnseenGetsItsOwnChildren() {
        List<String> children = children();
        String userSecret = copy.name() + "-default-user";
        bed.proxy.watches().hold(CLUSTERS);

        namespace.patch(Scenario.KIND, copy.name(), "metadata: {finalizers: null}");
        namespace.delete(Scenario.KIND, copy.name());
        Wait.until("the children have gone", () -> Collections.disjoint(children(), children));
        // As a GitOps tool does, which restores the credentials along with the cluster.
        namespace.apply(
                "{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {username: kept, password: kept}}"
                        .formatted(userSecret));
        Scenario.CREATE.begin(namespace, copy.name());
        awaitPasses(3);
        bed.proxy.watches().expire(CLUSTERS);

        JsonNode successor = namespace.awaitReady(copy.name());
        assertThat(namespace.secretValue(userSecret, "password")).isEqualTo("kept");
        assertThat(namespace.get("StatefulSet", statefulSet).at("/metadata/ownerReferences/0/uid"))
                .isEqualTo(successor.at("/metadata/uid"));
    }

    /** Pods that come and go keep the reconciles coming, whatever the operator makes of the rest. */
    private void awaitPasses(int count) {
        double before = reconciles();
        Wait.until(count + " more reconciles have run", () -> {
            namespace.apply("""
                    apiVersion: v1
                    kind: Pod
                    metadata:
                      name: %1$s-server-9
                      labels: {app.kubernetes.io/name: %1$s, app.kubernetes.io/part-of: rabbitmq, app.kubernetes.io/component: rabbitmq}
                    spec: {containers: [{name: none, image: none}]}
                    """.formatted(copy.name()));
            // The StatefulSet controller may delete it first, which this client does not take for an error.
            namespace.client().pods().withName(statefulSet + "-9").delete();
            return reconciles() >= before + count;
        });
    }

    private double reconciles() {
        return bed.operator.metrics().sum("warrener_reconciles_total", "controller=cluster");
    }

    private List<String> children() {
        return Stream.of("StatefulSet", "Secret", "Service", "PersistentVolumeClaim", "Pod")
                .flatMap(kind -> namespace.list(kind).stream())
                .filter(child -> !child.path("metadata").has("deletionTimestamp"))
                .map(child -> Json.text(child, "/metadata/name") + " " + Json.text(child, "/metadata/uid"))
                .toList();
    }
}
