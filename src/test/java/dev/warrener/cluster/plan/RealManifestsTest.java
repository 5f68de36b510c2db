package dev.warrener.cluster.plan;

import static dev.warrener.cluster.plan.World.NAMES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.template.UpstreamDifferences;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.SecretData;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** Manifests as people have written them for the upstream operator. */
class RealManifestsTest extends WithPlannedCluster {
    private static final String EXTERNAL = "secretBackend: {externalSecret: {name: mq-login}}";

    @Test
    void aSecretThatAMountMakesKeepsNoPodFromBeingMade() {
        create(Fixtures.podOverride("volumes: [{name: store, csi: {driver: secrets-store.csi.k8s.io}}]")
                .setAll(Fixtures.yaml(EXTERNAL)));

        assertThat(stage.replicas()).isOne();
        assertThat(condition("Reconciling")).startsWith("True AwaitingSecret").contains("mq-login");

        settle(0);
        settle(1);
        assertThat(stage.replicas())
                .as("the driver deletes the Secret with the last pod")
                .isOne();
    }

    @ParameterizedTest
    @CsvSource({
        "secrets-store.csi.k8s.io, true, false",
        "secrets-store.csi.k8s.io, false, true",
        "csi.cert-manager.io, false, false"
    })
    void aRunningClusterTakesAMissingSecretOnlyWithTheVolumeThatMakesIt(
            String driver, boolean mountedBefore, boolean accepted) {
        cluster(1);
        ObjectNode withVolume = Fixtures.podOverride("volumes: [{name: store, csi: {driver: " + driver + "}}]");
        stage.spec = mountedBefore ? withVolume : Json.object();
        settle(1);

        stage.spec = withVolume.deepCopy().setAll(Fixtures.yaml(EXTERNAL));
        settle(1);

        assertThat(stage.child(NAMES.statefulSet()).toString().contains("mq-login"))
                .isEqualTo(accepted);
        assertThat(condition("Stalled")).startsWith(accepted ? "False" : "True CredentialsMissing");
    }

    @Test
    void aQuotedDefaultUserIsLeftToTheSecretThatMayHoldItsQuotes() {
        cluster(1);
        stage.setPassword("\"s3cret\"");
        stage.spec = Fixtures.config("additionalConfig", "default_user = user\ndefault_pass = \"s3cret\"");

        settle(1);

        assertThat(stage.child(NAMES.serverConf()).path("data").toString())
                .contains("default_user")
                .doesNotContain("default_pass");
        assertThat(SecretData.of(KubeObject.of(Kind.SECRET, stage.child(NAMES.defaultUser())))
                        .values())
                .containsEntry("default_user.conf", "default_user = user\ndefault_pass = \"s3cret\"\n");
    }

    @Test
    void withNothingToMakeItTheSecretIsAskedFor() {
        create(Fixtures.yaml(EXTERNAL));

        assertThat(stage.replicas()).isOne();
        assertThat(condition("Stalled")).startsWith("True CredentialsMissing").contains("mq-login");
    }

    @Test
    void aPasswordThatWouldBeCutSeedsNothingUntilItIsQuoted() {
        create(Fixtures.config("additionalConfig", "default_user = \"boss\"\ndefault_pass = s3cr#et"));

        assertThat(condition("Stalled"))
                .contains("default_pass", "single quotes")
                .doesNotContain("s3cr");
        assertThat(stage.has(NAMES.defaultUser())).isFalse();
        assertThat(stage.has(NAMES.statefulSet())).isFalse();

        stage.spec = Fixtures.config("additionalConfig", "default_user = \"boss\"\ndefault_pass = 's3cr#et'");
        settle(1);

        assertThat(SecretData.of(KubeObject.of(Kind.SECRET, stage.child(NAMES.defaultUser())))
                        .values())
                .containsEntry("username", "boss")
                .containsEntry("password", "s3cr#et");
        assertThat(stage.replicas()).isOne();
    }

    @Test
    void aRunningBrokerIsNotRestartedIntoADoubtfulSemicolon() {
        cluster(1);
        settle(1);

        stage.spec = Fixtures.config("additionalConfig", "log.console.level = info;quiet");
        settle(1);

        assertThat(condition("Stalled")).startsWith("True InvalidConfiguration").contains("log.console.level");
        assertThat(stage.child(NAMES.serverConf()).toString()).doesNotContain("quiet");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | startup probe, a GET of /api/health/checks/reached-target-cluster-size on port management
            true  | readiness probe, a connection to port amqp
            """)
    void aProbeThatFailsWhileTheBrokerRunsIsNamed(boolean started, String probe) {
        cluster(1);
        pods.put(0, BrokerPod.of(KubeObject.of(Kind.POD, Fixtures.yaml("""
                metadata:
                  name: mq-server-0
                  namespace: shop
                  labels: {controller-revision-hash: new}
                  ownerReferences: [{kind: StatefulSet, name: mq-server, uid: set, controller: true}]
                status:
                  conditions: [{type: Ready, status: 'False', lastTransitionTime: '1970-01-01T00:00:00Z'}]
                  containerStatuses: [{name: rabbitmq, started: %s, state: {running: {startedAt: '1970-01-01T00:00:00Z'}}}]
                """.formatted(started)))));

        assertThat(List.of(readyAt(40), readyAt(60))).allMatch(ready -> ready.startsWith("False PodsNotReady"));
        assertThat(readyAt(90)).startsWith("False ProbeFailing").contains(probe);
        assertThat(condition("Stalled")).startsWith("False");
        readyAt(220);
        assertThat(condition("Stalled")).startsWith("True ProbeFailing");
    }

    @Test
    void aPlainPortThatTheSpecPointsAtIsNotClosedInSilence() {
        String spec = """
                tls: {secretName: t, disableNonTLSListeners: true}
                service: {annotations: {prometheus.io/port: '%d'}}
                """;

        assertThat(UpstreamDifferences.closedPorts(Fixtures.model(spec.formatted(15692)), Optional.empty()))
                .hasValueSatisfying(found -> assertThat(found.message()).contains("prometheus.tcp.port = 15692"));
        assertThat(UpstreamDifferences.closedPorts(Fixtures.model(spec.formatted(15691)), Optional.empty()))
                .isEmpty();
    }

    @Test
    void aTagOfNoKnownSeriesGetsTheRightsThatAnOldBrokerNeeds() {
        create(Json.object().put("image", "own/mq:7.2"));

        assertThat(stage.has(NAMES.role())).isTrue();
    }

    @Test
    void whatPodsSayIsCutBeforeItReachesTheStatus() {
        cluster(1);
        pods.put(0, BrokerPod.of(KubeObject.of(Kind.POD, Fixtures.yaml("""
                metadata: {name: mq-server-0, namespace: shop}
                status: {containerStatuses: [{name: rabbitmq, state: {waiting: {reason: Odd, message: %s}}}]}
                """.formatted("x".repeat(500_000))))));
        stage.now = Instant.EPOCH.plusSeconds(60);

        settle(1);

        assertThat(condition("Stalled")).contains("xxx...", "delete the pod").hasSizeLessThan(2000);
    }

    private String readyAt(int seconds) {
        stage.now = Instant.EPOCH.plusSeconds(seconds);
        settle(1);
        return condition("Ready");
    }

    private void create(ObjectNode spec) {
        stage = new Stage(1);
        stage.dropAnnotations();
        NAMES.children().forEach(stage::delete);
        stage.spec = spec;
        settle(1);
    }
}
