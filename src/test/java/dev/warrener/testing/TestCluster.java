package dev.warrener.testing;

import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The cluster that {@code scripts/test} started, with the CRDs and the operator's ClusterRole installed. */
public final class TestCluster {
    private static KubernetesClient admin;

    private TestCluster() {}

    /** Shared by all tests: do not close it. */
    public static synchronized KubernetesClient admin() {
        if (admin == null) {
            auditLog(); // Without this check, a test started by hand would use the developer's own cluster.
            KubernetesClient client = new KubernetesClientBuilder()
                    .editOrNewConfig()
                    .withRequestTimeout(60_000) // Deleting fifty Services can take more than the default 10 s.
                    .endConfig()
                    .build();
            installCrds(client);
            apply(client, Path.of("k8s/rbac/cluster-role.yaml"));
            admin = client;
        }
        return admin;
    }

    static Path auditLog() {
        String path = System.getenv("WARRENER_AUDIT_LOG");
        if (path == null) {
            throw new IllegalStateException("This test needs a test cluster: run it with scripts/test");
        }
        return Path.of(path);
    }

    private static void installCrds(KubernetesClient client) {
        try (Stream<Path> files = Files.list(Path.of("k8s/crds"))) {
            files.forEach(file -> apply(client, file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        var crds = client.apiextensions().v1().customResourceDefinitions();
        Wait.until("the CRDs are served", () -> crds.list().getItems().stream().allMatch(crd -> isServed(client, crd)));
    }

    private static boolean isServed(KubernetesClient client, CustomResourceDefinition crd) {
        CustomResourceDefinitionSpec spec = crd.getSpec();
        APIResourceList served = client.getApiResources(
                spec.getGroup() + "/" + spec.getVersions().get(0).getName());
        return served != null
                && served.getResources().stream()
                        .anyMatch(resource ->
                                resource.getName().equals(spec.getNames().getPlural()));
    }

    private static void apply(KubernetesClient client, Path file) {
        Manifests.parse(Manifests.read(file)).forEach(object -> new RawApi(client, "default").apply(object));
    }
}
