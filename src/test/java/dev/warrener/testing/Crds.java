package dev.warrener.testing;

import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;

/** For tests that run alone, since CRDs are shared by all. */
public final class Crds {
    private Crds() {}

    /** Gives an installed CRD the spec in the file. The API server takes a moment to serve it. */
    public static void replace(Path file) {
        KubernetesClient client = TestCluster.admin();
        var wanted =
                client.getKubernetesSerialization().unmarshal(Manifests.read(file), CustomResourceDefinition.class);
        client.apiextensions()
                .v1()
                .customResourceDefinitions()
                .withName(wanted.getMetadata().getName())
                .edit(crd -> {
                    crd.setSpec(wanted.getSpec());
                    return crd;
                });
    }
}
