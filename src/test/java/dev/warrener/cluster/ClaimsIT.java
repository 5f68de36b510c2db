package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.ApiProxy;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Wait;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Whom the claims belong to, judged by the real garbage collector and StatefulSet controller. */
class ClaimsIT extends WithSimulatedBrokers {
    private static final String CLAIM = "PersistentVolumeClaim";
    private static final String FIRST = "persistence-mq-server-0";

    @Test
    void theyOutliveTheStatefulSetAndGoWithTheCluster() {
        Mq mq = Mq.create(namespace, "replicas: 2").awaitReady();
        awaitOwners("RabbitmqCluster");
        List<String> claims = liveClaims();

        deleteStatefulSet(mq, DeletionPropagation.BACKGROUND);
        deleteStatefulSet(mq, DeletionPropagation.FOREGROUND);
        mq.edit("replicas: 0").awaitReason("Ready", "ScaledToZero");
        deleteStatefulSet(mq, DeletionPropagation.FOREGROUND);

        assertThat(liveClaims()).hasSize(2).isEqualTo(claims);
        // Three repairs in a row count as a fight, which only this process knows of.
        operator.restart();
        assertAtRest();
        namespace.delete(Mq.KIND, "mq");
        awaitNoClaim();
    }

    /** A provisioner and the volume controller write a new claim several times, just when the operator first sees it. */
    @Test
    void aNewOneIsOwnedInOneWriteWhateverOthersWriteMeanwhile() {
        try (ApiProxy proxy = ApiProxy.open()) {
            proxy.intercept((call, server) -> {
                if (call.method().equals("PATCH") && call.path().endsWith(FIRST)) {
                    namespace.patch(CLAIM, FIRST, """
                            metadata:
                              annotations: {binder.test/write: "%s"}
                              ownerReferences: [{apiVersion: v1, kind: Namespace, name: %s, uid: %s}]
                            """.formatted(UUID.randomUUID(), namespace.name(), namespaceUid()));
                }
                return server.get();
            });
            operator.apiServer(proxy.url()).restart();
            AuditLog.Mark mark = settle();

            Mq.create(namespace, "{}");

            Wait.untilAsserted(() -> assertThat(namespace.list(CLAIM))
                    .flatMap(claim -> claim.at("/metadata/ownerReferences").findValuesAsString("kind"))
                    .containsExactlyInAnyOrder("Namespace", "RabbitmqCluster"));
            operator.awaitQuiet();
            assertThat(mark.writes())
                    .filteredOn(request -> request.name().equals(FIRST))
                    .hasSize(1);
        }
    }

    @Test
    void aNamedPolicyDecidesForAsLongAsItIsNamed() {
        Mq mq = Mq.create(namespace, "{}").awaitReady();
        List<String> pods = mq.podUids();

        mq.edit(policy("{whenDeleted: Delete, whenScaled: Delete}"));
        awaitOwners("StatefulSet");
        mq.edit(policy("{whenDeleted: Retain}"));
        awaitOwners();
        mq.edit(policy("null"));
        awaitOwners("RabbitmqCluster");
        assertThat(mq.podUids()).isEqualTo(pods);

        mq.edit(policy("{whenDeleted: Delete}"));
        awaitOwners("StatefulSet");
        operator.kill();
        namespace.delete("StatefulSet", "mq-server");
        awaitNoClaim();
    }

    /** Earlier releases left every cluster in the state that this policy gives. */
    @Test
    void thoseThatAStoppedStatefulSetOwnsAreTakenOver() {
        Mq mq = Mq.create(namespace, policy("{whenDeleted: Delete}")).awaitReady();
        awaitOwners("StatefulSet");
        mq.edit("replicas: 0").awaitReason("Ready", "ScaledToZero");

        mq.edit(policy("null"));

        awaitOwners("RabbitmqCluster");
    }

    @Test
    void oneThatWasNotYetPatchedGoesWithTheClusterAndAnotherApplicationsStays() {
        Mq.create(namespace, "{}").awaitReady();
        namespace.apply("""
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: backup-mq-server-0, labels: {app.kubernetes.io/name: mq}}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """);
        operator.kill();
        namespace.patch(CLAIM, FIRST, "metadata: {ownerReferences: null}");
        namespace.delete(Mq.KIND, "mq");

        operator.start();

        namespace.awaitGone(CLAIM, FIRST);
        assertThat(namespace.get(CLAIM, "backup-mq-server-0").at("/metadata/ownerReferences"))
                .isEmpty();
    }

    @Test
    void anOrphaningDeletionLeavesThemEvenWithNoStatefulSet() {
        Mq.create(namespace, "{}").awaitReady();
        awaitOwners("RabbitmqCluster");
        operator.kill();
        namespace.delete("StatefulSet", "mq-server");
        namespace
                .client()
                .genericKubernetesResources("rabbitmq.com/v1beta1", Mq.KIND)
                .withName("mq")
                .withPropagationPolicy(DeletionPropagation.ORPHAN)
                .delete();
        namespace.await(
                Mq.KIND,
                "mq",
                "has let its children go",
                cluster -> cluster.at("/metadata/finalizers").size() == 1);

        operator.start();

        namespace.awaitGone(Mq.KIND, "mq");
        assertThat(liveClaims()).hasSize(1);
        assertThat(namespace.get(CLAIM, FIRST).at("/metadata/ownerReferences")).isEmpty();
    }

    private void deleteStatefulSet(Mq mq, DeletionPropagation propagation) {
        JsonNode uid = mq.statefulSet().at("/metadata/uid");
        namespace
                .client()
                .apps()
                .statefulSets()
                .withName("mq-server")
                .withPropagationPolicy(propagation)
                .delete();
        namespace.await(
                "StatefulSet",
                "mq-server",
                "is back",
                set -> !set.at("/metadata/uid").equals(uid));
        namespace.awaitPodsOf("mq-server");
        mq.awaitReady();
    }

    private void awaitOwners(String... kinds) {
        Wait.untilAsserted(() -> assertThat(namespace.list(CLAIM))
                .isNotEmpty()
                .allSatisfy(claim -> assertThat(
                                claim.at("/metadata/ownerReferences").findValuesAsString("kind"))
                        .containsExactly(kinds)));
    }

    private String namespaceUid() {
        return namespace
                .client()
                .namespaces()
                .withName(namespace.name())
                .get()
                .getMetadata()
                .getUid();
    }

    private void awaitNoClaim() {
        Wait.until("no claim is left", () -> namespace.list(CLAIM).isEmpty());
    }

    private List<String> liveClaims() {
        return namespace.list(CLAIM).stream()
                .filter(claim -> !claim.get("metadata").has("deletionTimestamp"))
                .map(claim -> claim.at("/metadata/uid").asString())
                .toList();
    }

    private static String policy(String policy) {
        return "override: {statefulSet: {spec: {persistentVolumeClaimRetentionPolicy: " + policy + "}}}";
    }
}
