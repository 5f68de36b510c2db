package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Certificates;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestNamespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@OnApiServer
class ExamplesIT {
    @Test
    void everyExampleIsAcceptedInFull(TestNamespace namespace, @TempDir Path folder) throws IOException {
        List<ObjectNode> examples;
        try (Stream<Path> files = Files.walk(Path.of("k8s/examples"))) {
            examples = files.filter(Files::isRegularFile)
                    .flatMap(file -> Manifests.parse(Manifests.read(file)).stream())
                    .toList();
        }
        new Certificates(folder).applyServerSecret(namespace, "secure-tls", "DNS:secure");
        namespace.kubelet();
        examples.forEach(namespace::apply);
        namespace.startOperator();

        assertThat(examples).isNotEmpty();
        for (JsonNode example : examples) {
            String kind = example.get("kind").asString();
            String name = example.at("/metadata/name").asString();
            if (kind.equals("RabbitmqCluster")) {
                namespace.awaitCondition(name, "AllReplicasReady", "True");
                assertThat(namespace.get(kind, name).at("/status/refusals"))
                        .as(name)
                        .isEmpty();
            } else if (example.get("apiVersion").asString().startsWith("rabbitmq.com/")) {
                // No broker answers here, so the most that it can do is to wait for one.
                namespace.awaitCondition(kind, name, "Reconciling", "True");
            }
        }
    }
}
