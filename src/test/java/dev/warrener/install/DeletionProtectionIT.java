package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.testing.Commands;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** The admission policy behind {@code spec.deletionProtection}, with no operator running. */
@OnApiServer
class DeletionProtectionIT {
    private static final String CLAIM = """
            apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: %s, labels: {app.kubernetes.io/name: %s}}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
            """;

    private TestNamespace namespace;

    /** The policy is renamed and bound to this namespace alone, because other tests share the API server. */
    @BeforeEach
    void install(TestNamespace given) {
        namespace = given;
        namespace.apply(
                "{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: mq}, spec: {deletionProtection: true}}");
        namespace.apply("{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: other-mq}}");
        namespace.apply(CLAIM.formatted("persistence-mq-server-0", "mq"));
        namespace.apply(CLAIM.formatted("persistence-other-mq-server-0", "other-mq"));
        namespace.apply(CLAIM.formatted("persistence-mq-server-0-new", "mq"));
        for (ObjectNode object : Manifests.parse(Manifests.read(Path.of("k8s/admission/deletion-protection.yaml")))) {
            object.withObject("/metadata").put("name", namespace.name());
            if (object.path("spec").has("policyName")) {
                object.withObject("/spec").put("policyName", namespace.name());
                object.withObject("/spec/matchResources/namespaceSelector/matchLabels")
                        .put("kubernetes.io/metadata.name", namespace.name());
            }
            namespace.apply(object);
        }
        Wait.until(
                "the policy is in force", () -> tryDelete("rabbitmqcluster/mq").status() != 0);
    }

    @AfterEach
    void removePolicy() {
        namespace.delete("ValidatingAdmissionPolicyBinding", namespace.name());
        namespace.delete("ValidatingAdmissionPolicy", namespace.name());
    }

    @Test
    void whatHoldsTheDataCannotBeDeletedUntilTheMessageIsFollowed() {
        List<String> guarded =
                List.of("rabbitmqcluster/mq", "pvc/persistence-mq-server-0", "namespace/" + namespace.name());
        for (String object : guarded) {
            assertThat(tryDelete(object).output())
                    .as(object)
                    .contains("Forbidden", "RabbitmqCluster mq has spec.deletionProtection");
        }
        for (String object : List.of(
                "rabbitmqcluster/other-mq", "pvc/persistence-other-mq-server-0", "pvc/persistence-mq-server-0-new")) {
            assertThat(tryDelete(object).status()).as(object).isZero();
        }
        assertThatThrownBy(() -> namespace
                        .client()
                        .persistentVolumeClaims()
                        .withLabel("app.kubernetes.io/name", "mq")
                        .delete())
                .hasMessageContaining("spec.deletionProtection");

        Commands.succeed("sh", "-c", tryDelete("rabbitmqcluster/mq").output().replaceFirst("(?s).*To lift that: ", ""));
        Wait.until(
                "all of them can be deleted",
                () -> guarded.stream().allMatch(object -> tryDelete(object).status() == 0));
    }

    @Test
    void oneClaimCanBeLetGo() {
        namespace.patch(
                "PersistentVolumeClaim",
                "persistence-mq-server-0",
                "metadata: {annotations: {warrener.dev/allow-deletion: 'true'}}");
        assertThat(tryDelete("pvc/persistence-mq-server-0").status()).isZero();
    }

    private Commands.Result tryDelete(String object) {
        return Commands.run("kubectl", "-n", namespace.name(), "delete", object, "--dry-run=server");
    }
}
