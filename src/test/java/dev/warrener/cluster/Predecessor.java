package dev.warrener.cluster;

import dev.warrener.testing.Manifests;
import dev.warrener.testing.TestNamespace;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Leaves a running cluster behind as another operator would. */
public final class Predecessor {
    public static final String MANAGER = "manager";
    public static final String IMAGE = "rabbitmq:4.1.3";

    private static final String SPEC = """
            replicas: 3
            image: rabbitmq:4.1.3
            skipPostDeploySteps: true
            scaling: {growQueues: false}
            service: {type: NodePort}
            override: {service: {spec: {ports: [{name: extra, port: 9000}]}}}
            rabbitmq:
              additionalConfig: "heartbeat = 30\\nmotd_file = \\"unquoted\\""
              advancedConfig: "% nothing yet"
            """;

    private Predecessor() {}

    /** Makes the cluster "mq", and waits until its pods are ready. No operator may be running. */
    public static void leaveCluster(TestNamespace namespace) {
        leaveCluster(namespace, "mq");
    }

    /** The same under another name. */
    public static void leaveCluster(TestNamespace namespace, String name) {
        JsonNode cluster = namespace.apply(Mq.manifest(
                name, "{finalizers: [deletion.finalizers.rabbitmqclusters.rabbitmq.com], labels: {team: shop}}", SPEC));
        ObjectNode shared = Manifests.parseOne("""
                labels:
                  team: shop
                  app.kubernetes.io/name: %1$s
                  app.kubernetes.io/component: rabbitmq
                  app.kubernetes.io/part-of: rabbitmq
                ownerReferences:
                  - {apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, name: %1$s, uid: %2$s, controller: true}
                """.formatted(name, cluster.at("/metadata/uid")));
        String children = Manifests.read(Path.of("src/test/resources/dev/warrener/cluster/predecessor.yaml"));
        for (ObjectNode child : Manifests.parse(children.replaceAll("\\bmq\\b", name))) {
            child.withObjectProperty("metadata").setAll(shared);
            namespace.createAs(MANAGER, child);
        }
        awaitRolledOut(namespace, name);
    }

    static void awaitRolledOut(TestNamespace namespace) {
        awaitRolledOut(namespace, "mq");
    }

    private static void awaitRolledOut(TestNamespace namespace, String name) {
        namespace.await("StatefulSet", name + "-server", "is rolled out", found -> {
            JsonNode status = found.path("status");
            return status.path("observedGeneration").equals(found.at("/metadata/generation"))
                    && status.path("updatedReplicas").equals(found.at("/spec/replicas"))
                    && status.path("readyReplicas").equals(found.at("/spec/replicas"));
        });
    }
}
