package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Commands;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** The admission policy as kustomize builds it, seen through kubectl. */
@OnApiServer
class StorageShrinkPolicyIT {
    private static final String COMPLAINT = "spec.persistence.storage is lowered";

    private TestNamespace namespace;

    @BeforeEach
    void createCluster(TestNamespace namespace) {
        this.namespace = namespace;
        namespace.apply("""
                apiVersion: rabbitmq.com/v1beta1
                kind: RabbitmqCluster
                metadata: {name: mq}
                spec: {persistence: {storage: 20Gi}}
                """);
    }

    @AfterEach
    void removePolicy() {
        namespace.delete("ValidatingAdmissionPolicyBinding", namespace.name());
        namespace.delete("ValidatingAdmissionPolicy", namespace.name());
    }

    @Test
    void aShrinkIsAcceptedWithAWarning() {
        install(Path.of("k8s"));

        Commands.Result shrink = tryStorage("\"5Gi\"");
        assertThat(shrink.status()).isZero();
        assertThat(shrink.output()).contains("Warning:", COMPLAINT + " from 20Gi to 5Gi");
    }

    @Test
    void sizesAreComparedByValueHoweverTheyAreWritten() {
        install(Path.of("k8s"));

        for (String lower : List.of("\"20G\"", "21474836479", "0", "\"0\"", "null")) {
            assertThat(tryStorage(lower).output()).as(lower).contains(COMPLAINT);
        }
        for (String notLower : List.of("\"20480Mi\"", "21474836480", "\"100Gi\"", "\"1Ti\"")) {
            assertThat(tryStorage(notLower).output())
                    .as(notLower)
                    .contains("patched")
                    .doesNotContain("Warning");
        }

        namespace.patch("RabbitmqCluster", "mq", "spec: {persistence: {storage: 32212254720}}");
        assertThat(tryStorage("\"29Gi\"").output()).contains(COMPLAINT + " from 32212254720 to 29Gi");
    }

    @Test
    void theComponentTurnsTheWarningIntoADenial(@TempDir Path overlay) throws IOException {
        Path base = overlay.toRealPath().relativize(Path.of("k8s").toRealPath());
        Files.writeString(
                overlay.resolve("kustomization.yaml"),
                "{resources: ['%1$s'], components: ['%1$s/deny-shrink']}".formatted(base));
        install(overlay);

        Commands.Result shrink = tryStorage("\"5Gi\"");
        assertThat(shrink.status()).isNotZero();
        assertThat(shrink.output()).contains("denied", COMPLAINT);
        assertThat(tryStorage("\"30Gi\"").status()).isZero();
    }

    // Renamed and bound to this namespace alone, because other tests share the API server.
    private void install(Path kustomization) {
        for (ObjectNode object : Manifests.parse(Commands.succeed("kubectl", "kustomize", kustomization.toString()))) {
            String kind = object.get("kind").asString();
            if (!object.at("/metadata/name").asString().equals("warrener-storage-shrink")) {
                continue;
            }
            if (kind.equals("ValidatingAdmissionPolicyBinding")) {
                assertThat(object.at("/spec/policyName").asString()).isEqualTo("warrener-storage-shrink");
                object.withObject("/spec").put("policyName", namespace.name());
                object.withObject("/spec/matchResources/namespaceSelector/matchLabels")
                        .put("kubernetes.io/metadata.name", namespace.name());
            }
            if (kind.startsWith("ValidatingAdmissionPolicy")) {
                object.withObject("/metadata").put("name", namespace.name());
                namespace.apply(object);
            }
        }
        Wait.until(
                "the policy is in force", () -> tryStorage("\"1Gi\"").output().contains(COMPLAINT));
    }

    private Commands.Result tryStorage(String json) {
        String patch = "--patch={\"spec\": {\"persistence\": {\"storage\": " + json + "}}}";
        return Commands.run(
                "kubectl",
                "-n",
                namespace.name(),
                "patch",
                "rabbitmqcluster/mq",
                "--type=merge",
                "--dry-run=server",
                patch);
    }
}
