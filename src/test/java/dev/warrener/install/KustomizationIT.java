package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Brokers;
import dev.warrener.testing.Commands;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestNamespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnApiServer
class KustomizationIT {
    @Test
    void theApiServerAcceptsTheInstallUnderTheRestrictedStandard() {
        Commands.succeed("kubectl", "apply", "--filename=k8s/namespace.yaml");

        // A pod template that breaks the standard draws a warning.
        String output = Commands.succeed(
                "kubectl",
                "apply",
                "--kustomize=k8s",
                "--server-side",
                "--force-conflicts",
                "--dry-run=server",
                "--warnings-as-errors");
        assertThat(output).contains("deployment.apps/warrener");
    }

    @Test
    void everyCrdIsInstalled() throws IOException {
        try (Stream<Path> crds = Files.list(Path.of("k8s/crds"))) {
            assertThat(Manifests.read(Path.of("k8s/kustomization.yaml")))
                    .contains(crds.map(crd -> "crds/" + crd.getFileName()).toList());
        }
    }

    @Test
    void theExampleFitsTheSchema(TestNamespace namespace) {
        namespace.apply(Manifests.read(Path.of("k8s/examples/three-nodes.yaml")));

        assertThat(namespace
                        .get("RabbitmqCluster", "three-nodes")
                        .at("/spec/image")
                        .asString())
                .isEqualTo(Brokers.IMAGE);
    }
}
