package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.kube.Quantities;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Wait;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Volumes that grow, and volumes that outlive their cluster. */
class StorageIT extends WithSimulatedBrokers {
    private static final String CLAIM = "PersistentVolumeClaim";

    @Test
    void growthRestartsNoPodAndKeepsOtherWritersFields() {
        Mq mq = Mq.create(namespace, "{replicas: 3, skipPostDeploySteps: true, persistence: {storage: 6Gi}}")
                .awaitReady();
        AuditLog.Mark restart = settle();
        namespace.patch(
                "StatefulSet",
                "mq-server",
                "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: once}}}}");
        Wait.until("that restart is over", () -> Mq.restarts(restart).size() == 3);
        JsonNode template = mq.awaitReady().statefulSet().at("/spec/template");
        List<String> pods = mq.podUids();
        awaitBound(3);

        mq.edit("persistence: {storage: 12Gi}");
        awaitSizes(mq, "12Gi");
        mq.edit("override: {statefulSet: {metadata: {labels: {causes: an-apply}}}}")
                .awaitReady();

        assertThat(mq.statefulSet().at("/spec/template")).isEqualTo(template);
        assertThat(mq.podUids()).isEqualTo(pods);
        assertThat(mq.get().at("/metadata/annotations").has("warrener.dev/replacing-statefulset"))
                .isFalse();
        assertAtRest();
    }

    @Test
    void afterACrashInTheGapTheStatefulSetReturnsAsItWas() {
        Mq mq = Mq.create(namespace, "{replicas: 3, persistence: {storage: 6Gi}}")
                .awaitReady();
        mq.edit("resources: {limits: {memory: 1Mi}}").awaitRefusal("spec.resources");
        JsonNode template = mq.statefulSet().at("/spec/template");
        List<String> pods = mq.podUids();
        awaitBound(3);

        // The finalizer keeps the old one from going until the operator is dead.
        namespace.patch("StatefulSet", "mq-server", "metadata: {finalizers: [test.warrener.dev/hold]}");
        mq.edit("persistence: {storage: 16Gi}");
        namespace.await(
                "StatefulSet",
                "mq-server",
                "has let its pods go",
                set -> set.at("/metadata").has("deletionTimestamp")
                        && set.at("/metadata/finalizers").size() == 1);
        operator.kill();
        namespace.patch("StatefulSet", "mq-server", "metadata: {finalizers: null}");
        namespace.awaitGone("StatefulSet", "mq-server");
        namespace.patch(Mq.KIND, "mq", "spec: {persistence: {storage: 1Gi}}");
        operator.start();

        namespace.awaitObserved("mq");
        awaitSizes(mq, "16Gi");
        assertThat(mq.refusedFields()).containsExactlyInAnyOrder("spec.resources", "spec.persistence.storage");
        assertThat(mq.statefulSet().at("/spec/template")).isEqualTo(template);
        assertThat(mq.statefulSet().at("/spec/replicas").asInt()).isEqualTo(3);
        assertAtRest();
        assertThat(mq.podUids()).isEqualTo(pods);
    }

    @Test
    void growthThatCannotWorkDeletesNothing() {
        Mq mq = Mq.create(namespace, "persistence: {storage: 1Gi, storageClassName: fixed}")
                .awaitReady();
        JsonNode uid = mq.statefulSet().at("/metadata/uid");
        awaitBound(1);

        mq.edit("{persistence: {storage: 2Gi}, service: {labels: {goes: ahead}}}");

        assertThat(mq.awaitRefusal("spec.persistence.storage").get("message").asString())
                .contains("persistence-mq-server-0", "expansion");
        assertThat(mq.statefulSet().at("/metadata/uid")).isEqualTo(uid);
        assertThat(namespace.get("Service", "mq").at("/metadata/labels").has("goes"))
                .isTrue();
        mq.edit("persistence: {storage: 1Gi}").awaitReady();
    }

    @Test
    void aFailedGrowthShowsAndCanBeTakenBack() {
        Mq mq = Mq.create(namespace, "persistence: {storage: 1Gi}").awaitReady();
        List<String> pods = mq.podUids();
        awaitBound(1);
        namespace.kubelet().expandClaims(false);
        mq.edit("persistence: {storage: 900Gi}");
        awaitSizes(mq, "900Gi");

        namespace.patchStatus(CLAIM, "persistence-mq-server-0", """
                status:
                  allocatedResourceStatuses: {storage: ControllerResizeInfeasible}
                  conditions: [{type: ControllerResizeError, status: "True", message: the pool is too small}]
                """);
        assertThat(mq.awaitReason("Stalled", "VolumeExpansionFailed")).contains("the pool is too small", "back to 1Gi");

        mq.edit("persistence: {storage: 500Mi}");
        assertThat(mq.awaitRefusal("spec.persistence.storage").get("message").asString())
                .contains("1Gi or more");
        mq.edit("persistence: {storage: 9Gi}");
        awaitSizes(mq, "9Gi");

        mq.edit("persistence: {storage: 1Gi}").awaitReady();
        assertThat(mq.statefulSet().at("/spec/volumeClaimTemplates").findValuesAsString("storage"))
                .containsExactly("1Gi");
        assertThat(Quantities.of(namespace.list(CLAIM).get(0).at("/spec/resources/requests/storage")))
                .isEqualTo(Quantities.parse("1025Mi"));
        assertThat(mq.awaitReason("NoWarnings", "VolumeExpansionFailed")).contains("all the way back");

        namespace.kubelet().expandClaims(true);
        namespace.awaitCondition("mq", "NoWarnings", "True");
        assertThat(mq.podUids()).isEqualTo(pods);
        assertAtRest();
    }

    @Test
    void aClaimTemplateWithNoSizeIsNoShrink() {
        Mq mq = Mq.create(namespace, "persistence: {storage: 7Gi}").awaitReady();
        JsonNode before = mq.statefulSet().get("spec");

        mq.edit(
                "override: {statefulSet: {spec: {volumeClaimTemplates: [{metadata: {name: persistence, labels: {backup: nightly}}}]}}}");

        assertThat(mq.awaitReason("Stalled", "InvalidValue"))
                .contains(
                        "spec.override.statefulSet.spec.volumeClaimTemplates[0]",
                        "replaces the default",
                        "lacks a storage request")
                .doesNotContain("shrink");
        assertThat(mq.statefulSet().get("spec")).isEqualTo(before);
        mq.edit("override: null").awaitReady();
    }

    @Test
    void theClaimsOfEveryTemplateGrow() {
        Mq mq = Mq.create(namespace, templates("1Gi", "Delete")).awaitReady();
        List<String> pods = mq.podUids();
        awaitBound(2);

        mq.edit(templates("3Gi", "Delete"));

        awaitSizes(mq, "3Gi");
        assertThat(mq.awaitReady().podUids()).isEqualTo(pods);
    }

    @Test
    void retainedClaimsComeWithTheCredentialsThatOpenThem() {
        Mq.create(namespace, templates("1Gi", "Retain")).awaitReady();
        String password = namespace.secretValue("mq-default-user", "password");
        List<JsonNode> claims = claimUids();

        namespace.delete(Mq.KIND, "mq");
        namespace.awaitGone(Mq.KIND, "mq");
        Mq mq = Mq.create(namespace, templates("1Gi", "Retain")).awaitReady();

        assertThat(claimUids()).hasSize(2).isEqualTo(claims);
        assertThat(namespace.secretValue("mq-default-user", "password")).isEqualTo(password);

        mq.edit(templates("1Gi", "Delete")).awaitReady();
        Wait.until(
                "the claims are owned",
                () -> namespace.list(CLAIM).stream()
                        .allMatch(claim -> claim.at("/metadata").has("ownerReferences")));
        namespace.delete(Mq.KIND, "mq");
        Wait.until(
                "nothing is left",
                () -> Stream.of(CLAIM, "Secret", "Service", "Pod")
                        .allMatch(kind -> namespace.list(kind).isEmpty()));
    }

    @Test
    void ephemeralStorageHasNoClaimsAndStaysThatWay() {
        Mq mq = Mq.create(namespace, "persistence: {storage: 0, emptyDir: {medium: Memory, sizeLimit: 1024Mi}}")
                .awaitReady();
        assertThat(namespace.list(CLAIM)).isEmpty();
        assertThat(Json.named(mq.statefulSet().at("/spec/template/spec/volumes"), "persistence")
                        .orElseThrow()
                        .at("/emptyDir/medium")
                        .asString())
                .isEqualTo("Memory");
        assertAtRest();

        mq.edit("persistence: {storage: 1Gi}").awaitRefusal("spec.persistence.storage");
    }

    private static String templates(String size, String whenDeleted) {
        return """
                override:
                  statefulSet:
                    spec:
                      persistentVolumeClaimRetentionPolicy: {whenDeleted: %2$s, whenScaled: Retain}
                      volumeClaimTemplates:
                        - {metadata: {name: persistence}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %1$s}}}}
                        - {metadata: {name: wal}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %1$s}}}}
                """.formatted(size, whenDeleted);
    }

    private List<JsonNode> claimUids() {
        return namespace.list(CLAIM).stream()
                .map(claim -> claim.at("/metadata/uid"))
                .toList();
    }

    private void awaitBound(int claims) {
        Wait.until(
                "the claims are bound",
                () -> namespace.list(CLAIM).stream()
                                .filter(claim ->
                                        claim.at("/status/phase").asString("").equals("Bound"))
                                .count()
                        == claims);
    }

    private void awaitSizes(Mq mq, String size) {
        namespace.await(
                "StatefulSet",
                "mq-server",
                "asks for " + size,
                set -> set.at("/spec/volumeClaimTemplates").findValuesAsString("storage").stream()
                        .allMatch(size::equals));
        assertThat(namespace.list(CLAIM))
                .extracting(
                        claim -> claim.at("/spec/resources/requests/storage").asString())
                .containsOnly(size);
        JsonNode uid = mq.statefulSet().at("/metadata/uid");
        Wait.until(
                "the pods are adopted",
                () -> namespace.list("Pod").stream()
                        .allMatch(
                                pod -> pod.at("/metadata/ownerReferences/0/uid").equals(uid)));
    }
}
