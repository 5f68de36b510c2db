package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.UpstreamFiles;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Manifests written for the upstream operator work unchanged. */
@OnApiServer
class UpstreamExamplesIT {
    @Test
    void everyExampleRendersAndThenCausesNoWrites(TestNamespace namespace) throws IOException {
        List<ObjectNode> examples = List.copyOf(UpstreamFiles.examples(Mq.KIND).values());
        for (String secret : List.of("tls-secret", "ca-secret", "my-secret")) {
            namespace.apply("""
                    {apiVersion: v1, kind: Secret, metadata: {name: %s},
                     stringData: {tls.crt: a, tls.key: b, ca.crt: c, default_user.conf: d}}
                    """.formatted(secret));
        }
        namespace.apply(
                "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high-priority}, value: 1}");
        OperatorProcess operator = namespace.startOperator();
        for (int index = 0; index < examples.size(); index++) {
            // Several examples share a name.
            examples.get(index)
                    .withObjectProperty("metadata")
                    .put("name", "example-" + index)
                    .remove("namespace");
            namespace.apply(examples.get(index));
        }

        for (int index = 0; index < examples.size(); index++) {
            JsonNode cluster = namespace.awaitObserved("example-" + index);
            assertThat(cluster.at("/status/refusals"))
                    .as("%s", examples.get(index))
                    .isEmpty();
            namespace.awaitPodsOf("example-" + index + "-server");
        }
        assertThat(examples).hasSizeGreaterThan(20);
        operator.awaitQuiet();
        AuditLog.Mark mark = namespace.auditLog().mark();
        operator.restart().awaitQuiet();
        assertThat(mark.writes()).isEmpty();
    }
}
