package dev.warrener.testing;

import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;

/** Node maintenance, for tests marked {@link NeedsSeveralNodes}. */
public final class Nodes {
    private Nodes() {}

    public static List<String> names() {
        return TestCluster.admin().nodes().list().getItems().stream()
                .map(node -> node.getMetadata().getName())
                .toList();
    }

    /** Evicts the namespace's pods from the node, runs the action while it is cordoned, and uncordons it. */
    public static void drain(TestNamespace namespace, String node, Runnable whileDrained) {
        namespace.patch("Node", node, "spec: {unschedulable: true}");
        try {
            var pods = namespace.client().pods();
            var onNode = pods.withField("spec.nodeName", node);
            for (Pod pod : onNode.list().getItems()) {
                String name = pod.getMetadata().getName();
                Wait.until(
                        "the eviction of " + name + " is allowed",
                        () -> pods.withName(name).evict());
            }
            Wait.until(node + " is empty", () -> onNode.list().getItems().isEmpty());
            whileDrained.run();
        } finally {
            namespace.patch("Node", node, "spec: {unschedulable: null}");
        }
    }
}
