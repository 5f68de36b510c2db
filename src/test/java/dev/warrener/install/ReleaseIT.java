package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Commands;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.TestNamespace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What {@code scripts/release} has built and pushed, used in a folder outside the checkout as docs/install.md says. */
@EndToEnd
@EnabledIfEnvironmentVariable(
        named = "WARRENER_RELEASE",
        matches = ".+",
        disabledReason = "run it with scripts/test release")
class ReleaseIT {

    private final Path release = Path.of(System.getenv().getOrDefault("WARRENER_RELEASE", "none"));
    private final String version = release.getFileName().toString();

    @TempDir
    Path folder;

    @Test
    void theChartAndTheCommandLineRunAClusterAndExplainIt(TestNamespace namespace) {
        shell("cp \"$WARRENER_RELEASE\"/* . && sha256sum --check --strict SHA256SUMS");
        assertThat(Manifests.parseOne(shell("cat warrener-$1.cdx.json"))
                        .at("/metadata/component/version")
                        .asString())
                .isEqualTo(version);
        assertThat(shell("cat warrener-$1.cdx.json"))
                .contains("pkg:maven/io.vertx/vertx-core@")
                .doesNotContain("junit");
        assertThat(shell("tar -xOf warrener-$1-image-arm64.tar config.json")).contains("\"architecture\":\"arm64\"");
        shell(
                "helm pull \"oci://$WARRENER_REGISTRY/charts/warrener\" --version $1 --plain-http --destination $(mktemp -d -p .) && cmp tmp.*/*.tgz warrener-$1.tgz");
        shell(
                "tar -xzf kubectl-warrener-$1.tar.gz && mkdir bin && ln -s \"$PWD/kubectl-warrener-$1/kubectl-warrener\" bin/");
        assertThat(shell("kubectl warrener version").strip()).isEqualTo("warrener " + version);
        assertThat(shell("kubectl warrener stauts; echo exit $?")).contains("Usage", "exit 2");

        // The flags are for the CRDs and the role that the tests have installed.
        shell(
                "kubectl delete clusterrole warrener && helm install warrener warrener-$1.tgz --namespace rabbitmq-system --create-namespace --wait"
                        + " --set crds.adopt=true --take-ownership --force-conflicts --set brokerDefaults.image.tag=4.2.5-management");
        namespace.apply("""
                apiVersion: rabbitmq.com/v1beta1
                kind: RabbitmqCluster
                metadata: {name: mq}
                spec: {delayStartSeconds: 0, resources: {requests: {cpu: 100m}, limits: {memory: 600Mi}}}
                """);
        String cluster = " mq --namespace " + namespace.name();
        assertThat(shell("kubectl warrener status --follow --timeout 240" + cluster))
                .containsPattern("mq-server-0 +Ready");
        assertThat(shell("kubectl warrener why" + cluster)).contains("is ready", "Recent reconciles, oldest first");
        assertThat(shell("kubectl warrener report --output json" + cluster)).contains("operator.log", "operator.json");
        assertThat(shell("kubectl logs --namespace rabbitmq-system deployment/warrener"))
                .contains("Warrener " + version + " serves");

        JsonNode pod = namespace.get("Pod", "mq-server-0").at("/metadata/uid");
        shell(
                "helm uninstall warrener --namespace rabbitmq-system --wait && kubectl apply --server-side --force-conflicts --filename warrener-$1.yaml"
                        + " && kubectl rollout status deployment/warrener --namespace rabbitmq-system --timeout 4m");
        namespace.patch("RabbitmqCluster", "mq", "spec: {service: {labels: {seen: by-the-manifest}}}");
        namespace.awaitReady("mq");
        assertThat(namespace.get("Pod", "mq-server-0").at("/metadata/uid")).isEqualTo(pod);
    }

    /** The script gets the version as $1. */
    private String shell(String script) {
        return Commands.succeed(
                "bash", "-c", "cd \"$0\" && PATH=$PWD/bin:$PATH && " + script, folder.toString(), version);
    }
}
