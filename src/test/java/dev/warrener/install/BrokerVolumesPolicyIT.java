package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorAccount;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/** The admission policy that confines the operator's right to patch PersistentVolumes. */
@OnApiServer
class BrokerVolumesPolicyIT {
    private static final String VOLUME = """
            apiVersion: v1
            kind: PersistentVolume
            metadata: {name: %1$s-%2$s}
            spec:
              accessModes: [ReadWriteOnce]
              capacity: {storage: 1Gi}
              hostPath: {path: /nowhere}
              claimRef: {namespace: %1$s, name: %2$s}
            """;

    @Test
    void onlyABrokersVolumeMayBeReboundAndOnlyInItsNamespace(TestNamespace namespace) {
        String user = "system:serviceaccount:" + namespace.name() + ":warrener";
        OperatorAccount.grantOperatorRightsEverywhere(namespace, user);
        List.of("persistence-mq-server-0-new-0a1b2c3d", "database")
                .forEach(claim -> namespace.apply(VOLUME.formatted(namespace.name(), claim)));
        namespace.apply(Manifests.read(Path.of("k8s/admission/broker-volumes.yaml")));
        BiFunction<String, String, String> rebind = (claim, claimRef) -> {
            String patch =
                    Manifests.parseOne("spec: {claimRef: " + claimRef + "}").toString();
            String path = "/api/v1/persistentvolumes/" + namespace.name() + "-" + claim;
            KubernetesClient operator = new KubernetesClientBuilder()
                    .withConfig(new ConfigBuilder(namespace.client().getConfiguration())
                            .withImpersonateUsername(user)
                            .build())
                    .build();
            try (operator) {
                HttpClient http = operator.getHttpClient();
                HttpRequest request = http.newHttpRequestBuilder()
                        .uri(operator.getMasterUrl() + path.substring(1) + "?dryRun=All")
                        .patch("application/merge-patch+json", patch)
                        .build();
                HttpResponse<String> response =
                        http.sendAsync(request, String.class).join();
                return response.isSuccessful() ? "patched" : response.body();
            }
        };

        Wait.untilAsserted(() -> assertThat(rebind.apply("database", "{name: persistence-mq-server-0}"))
                .contains("only a volume of a broker's claim"));
        assertThat(rebind.apply("persistence-mq-server-0-new-0a1b2c3d", "{name: persistence-mq-server-0}"))
                .contains("patched");
        assertThat(rebind.apply("persistence-mq-server-0-new-0a1b2c3d", "{name: database}"))
                .contains("only a volume of a broker's claim");
        assertThat(rebind.apply("persistence-mq-server-0-new-0a1b2c3d", "{namespace: elsewhere}"))
                .contains("only within its namespace");
    }
}
