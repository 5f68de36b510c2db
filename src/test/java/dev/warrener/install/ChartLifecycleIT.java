package dev.warrener.install;

import static dev.warrener.install.Helm.CHART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Commands;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.UpstreamFiles;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever Helm is asked to do, the CRDs and the resources stay. */
@OnBareApiServer
class ChartLifecycleIT {
    private static final String HOME = "rabbitmq-system";
    private static final String CLUSTERS = "rabbitmqclusters.rabbitmq.com";
    private static final String TOPOLOGY_OFF = "--set=topology.enabled=false";
    private static final int UPSTREAM_CRDS = 14;
    private static final int BACKUP_CRDS = 2;
    private static final String OPERATOR_KINDS = "deployments,serviceaccounts,roles,rolebindings,clusterroles,"
            + "clusterrolebindings,validatingadmissionpolicies,validatingadmissionpolicybindings,configmaps";
    private static final String OURS = "--selector=app.kubernetes.io/name=warrener";

    @BeforeEach
    void startEmpty() {
        kubectl("apply", "--filename=k8s/namespace.yaml");
        kubectl("delete", "secrets", "--selector=owner=helm", "--wait=false");
        kubectl("delete", OPERATOR_KINDS, OURS, "--wait=false");
        kubectl("delete", "crds", "--all", "--wait=false");
        Wait.until("the CRDs are gone", () -> names("crds").isEmpty());
    }

    @ParameterizedTest
    @MethodSource("dev.warrener.install.Helm#versions")
    void installUpgradeRollBackAndUninstall(Helm helm, @TempDir Path folder) throws IOException {
        Helm.Release release = helm.release("operator", HOME);
        release.install(olderChart(helm, folder), TOPOLOGY_OFF, "--set=backup.enabled=false");
        assertThat(names("crds")).singleElement().asString().endsWith(CLUSTERS);
        assertThat(clusterSchema()).contains("olderField");
        awaitRightToQueues(false);
        create("three-nodes");

        release.upgrade(CHART, "--set=topology.enabled=true");
        assertThat(clusterSchema()).contains("delayStartSeconds").doesNotContain("olderField");
        awaitRightToQueues(true);
        create("topology");
        String kept = identities();
        assertThat(kubectl(
                        "get",
                        "secret",
                        "sh.helm.release.v1.operator.v2",
                        "--output=go-template={{.data.release | base64decode | len}}"))
                .satisfies(bytes -> assertThat(Integer.parseInt(bytes))
                        .as("half of what a Secret may hold")
                        .isLessThan(512 * 1024));

        release.upgrade(CHART, TOPOLOGY_OFF);
        awaitRightToQueues(false);
        assertThat(identities()).isEqualTo(kept);

        release.rollback(2);
        awaitRightToQueues(true);
        release.rollback(1);
        awaitRightToQueues(false);
        assertThat(identities()).isEqualTo(kept);

        release.upgrade(CHART, "--set=topology.enabled=true");
        release.uninstall();
        assertThat(names(OPERATOR_KINDS, OURS)).isEmpty();
        assertThat(identities()).isEqualTo(kept);
    }

    @LongScenario
    @ParameterizedTest
    @MethodSource("dev.warrener.install.Helm#versions")
    void upstreamsCrdsAreLeftAloneUntilTheyAreAdopted(Helm helm) {
        String upstream = "--filename=" + UpstreamFiles.directory().resolve("crds");
        kubectl("apply", "--server-side", "--field-manager=upstream", upstream);
        kubectl("patch", "crd", "queues.rabbitmq.com", "--type=merge", """
                --patch={"metadata": {"annotations": {"cert-manager.io/inject-ca-from": "rabbitmq-system/gone"}},
                 "spec": {"conversion": {"strategy": "Webhook", "webhook": {
                   "conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://127.0.0.1:1/convert"}}}}}""");
        create("topology");
        String kept = identities();
        String before = clusterSchema();

        Helm.Release release = helm.release("warrener", HOME);
        assertThat(release.install(CHART))
                .contains(
                        "does NOT update",
                        CLUSTERS,
                        String.join(" ", helm.takeOver()).replace("--set=", "--set "));
        assertThat(clusterSchema()).isEqualTo(before).doesNotContain("disruptionBudget");

        assertThat(release.upgrade(CHART, helm.takeOver())).doesNotContain("does NOT update");
        assertThat(kubectl("diff", "--server-side", "--force-conflicts", "--filename=k8s/crds"))
                .isEmpty();
        create("three-nodes");
        kubectl("delete", "rabbitmqcluster", "three-nodes");

        // On the way back. It also removes the annotation that tells Helm to keep them.
        kubectl("replace", upstream);
        release.upgrade(CHART, withForcedConflicts(helm, "--set=crds.enabled=false"));
        release.uninstall();
        assertThat(identities().lines())
                .containsAll(kept.lines().toList())
                .hasSize((int) kept.lines().count() + BACKUP_CRDS);
    }

    @LongScenario
    @ParameterizedTest
    @MethodSource("dev.warrener.install.Helm#versions")
    void helmTakesOverFromKustomize(Helm helm) {
        kubectl("apply", "--kustomize=k8s");
        create("three-nodes");
        String kept = identities();
        String operator = kubectl("get", "deployment", "warrener", "--output=jsonpath={.metadata.uid}");

        Helm.Release release = helm.release("warrener", HOME);
        assertThat(release.install(CHART, Helm.concat(helm.takeOver(), "--set=image.tag=next")))
                .doesNotContain("does NOT update");
        assertThat(kubectl("get", "deployment", "warrener", "--output=jsonpath={.metadata.uid} {..image}"))
                .isEqualTo(operator + " warrener:next");

        release.uninstall();
        assertThat(names(OPERATOR_KINDS, OURS)).singleElement().asString().endsWith("service-binding-role");
        assertThat(identities()).isEqualTo(kept);
    }

    @LongScenario
    @Test
    void theManualsRemovalWithoutHelmKeepsTheCrds() {
        kubectl("apply", "--kustomize=k8s");
        create("three-nodes");
        String kept = identities();
        String removal = Pattern.compile("(?s)### If Helm did not install it.*?```sh\n(.*?)```")
                .matcher(Manifests.read(Path.of("docs/install.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);

        Commands.succeed("bash", "-ec", removal);

        assertThat(names(OPERATOR_KINDS, OURS)).isEmpty();
        assertThat(identities()).isEqualTo(kept);
        assertThat(kubectl("get", "namespace", HOME, "--output=jsonpath={.status.phase}"))
                .isEqualTo("Active");
    }

    /** The packaged chart, with one more field in the cluster's schema. */
    private static String olderChart(Helm helm, Path folder) throws IOException {
        helm.run("package", CHART, "--version=0.0.1", "--destination=" + folder);
        Commands.succeed("tar", "-xf", folder.resolve("warrener-0.0.1.tgz").toString(), "-C", folder.toString());
        Path crd = folder.resolve("warrener/files/crds/rabbitmq.com_rabbitmqclusters.yaml");
        Files.writeString(
                crd,
                Files.readString(crd).replaceFirst("(?m)^( +)delayStartSeconds:", "$1olderField: {type: string}\n$0"));
        return folder.resolve("warrener").toString();
    }

    private static String[] withForcedConflicts(Helm helm, String flag) {
        return helm.mergesOnTheServer() ? new String[] {flag, "--force-conflicts"} : new String[] {flag};
    }

    private static void create(String example) {
        kubectl("wait", "--for=condition=Established", "crd/" + CLUSTERS);
        Wait.untilAsserted(() -> kubectl("apply", "--validate=false", "--filename=k8s/examples/" + example + ".yaml"));
    }

    /** The UIDs of the CRDs and of the resources, and whether any is being deleted. */
    private static String identities() {
        String format =
                "--output=jsonpath={range .items[*]}{.metadata.uid} {.metadata.deletionTimestamp}{\"\\n\"}{end}";
        String all = kubectl("get", "crds," + CLUSTERS + ",queues.rabbitmq.com", format);
        assertThat(all.lines()).hasSizeGreaterThan(UPSTREAM_CRDS);
        return all;
    }

    private static String clusterSchema() {
        return kubectl("get", "crd", CLUSTERS, "--output=jsonpath={.spec.versions}");
    }

    private static void awaitRightToQueues(boolean granted) {
        String operator = "--as=system:serviceaccount:" + HOME + ":warrener";
        Wait.untilAsserted(() -> {
            String rights = kubectl("auth", "can-i", "--list", operator);
            assertThat(rights).contains(CLUSTERS);
            assertThat(rights.contains("queues.rabbitmq.com")).as(rights).isEqualTo(granted);
        });
    }

    private static List<String> names(String kinds, String... flags) {
        return kubectl(Helm.concat(new String[] {"get", kinds, "--output=name"}, flags))
                .lines()
                .toList();
    }

    private static String kubectl(String... arguments) {
        return Commands.succeed(Helm.concat(new String[] {"kubectl", "--namespace=" + HOME}, arguments));
    }
}
