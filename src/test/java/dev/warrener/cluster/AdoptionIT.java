package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Adopting another operator's cluster, and outliving a release of our own, with no restart. */
@OnApiServer
class AdoptionIT {
    private static final String APPROVAL = "metadata: {annotations: {warrener.dev/approve-takeover: 'true'}}";

    private TestNamespace namespace;
    private SimulatedBrokers brokers;
    private OperatorProcess operator;
    private Mq mq;

    @BeforeEach
    void leaveACluster(TestNamespace given) throws IOException {
        namespace = given;
        brokers = new SimulatedBrokers(namespace);
        operator = namespace.operator();
        mq = new Mq(namespace);
        Predecessor.leaveCluster(namespace);
    }

    @AfterEach
    void stopBrokers() {
        brokers.close();
    }

    @Test
    void nothingRestartsUntilAChangeNeedsItAndThenNothingOfTheirsRemains() {
        List<String> pods = mq.podUids();
        Map<String, Integer> nodePorts = mq.nodePorts();
        JsonNode template = template();
        JsonNode files = files();
        JsonNode user = namespace.get("Secret", "mq-default-user").path("data");

        operator.start();
        assertThat(mq.awaitReady().awaitReason("TemplateCurrent", "KeptFromUpstream"))
                .contains("log.console", "rabbitmq.lifecycle", "had yet to restart them")
                .doesNotContain("heartbeat", "motd_file", "unquoted");
        assertThat(mq.nodePorts()).isEqualTo(nodePorts);
        assertThat(files()).isEqualTo(files);
        assertThat(namespace.get("Secret", "mq-default-user").path("data").properties())
                .containsAll(user.properties());
        assertThat(namespace.secretValue("mq-erlang-cookie", ".erlang.cookie")).isEqualTo("their-cookie");

        operator.awaitQuiet();
        AuditLog.Mark mark = namespace.auditLog().mark();
        operator.restart().awaitQuiet();
        assertThat(mark.writes()).isEmpty();

        namespace.patch(Mq.KIND, "mq", "metadata: {labels: {team: null}, annotations: {warrener.dev/accepted: null}}");
        mq.edit("{replicas: 5, persistence: {storage: 11Gi}, override: null}").awaitReady();
        namespace.edit(
                "StatefulSet",
                "mq-server",
                found -> found.withObject("/spec/template/spec/containers/0").put("image", "broken"));
        Wait.untilAsserted(() -> assertThat(template()).isEqualTo(template));
        mq.awaitReady();
        assertThat(mq.podUids()).containsAll(pods);
        assertThat(files().path("operatorDefaults.conf").asString()).contains("size_hint = 5");
        JsonNode service = namespace.get("Service", "mq");
        assertThat(service.at("/metadata/labels").has("team")).isFalse();
        assertThat(service.at("/metadata/annotations").has("balancer.example/id"))
                .isTrue();
        assertThat(nodePorts.entrySet()).containsAll(mq.nodePorts().entrySet());
        assertThat(mq.nodePorts()).doesNotContainKey("extra");

        mq.edit("rabbitmq: {additionalConfig: heartbeat = 31}").awaitReady();
        mq.awaitReason("TemplateCurrent", "NothingDeferred");
        assertThat(Mq.restarts(mark)).hasSize(5).doesNotHaveDuplicates();
        assertThat(template().toString()).doesNotContain("their", "THEIR", "lastRestartAt", "nodeAffinity");
        assertThat(mq.broker().path("securityContext").propertyNames())
                .contains("runAsNonRoot")
                .doesNotContain("readOnlyRootFilesystem");
        assertThat(files().propertyNames()).containsOnly("operatorDefaults.conf", "userDefinedConfiguration.conf");
    }

    @Test
    void whatTheyHadNotDoneWaitsForAnEditOrApproval() {
        namespace.patch(Mq.KIND, "mq", "spec: {replicas: 1, image: 'rabbitmq:4.1.9'}");
        // They stopped in the middle of a roll.
        namespace.editAs(Predecessor.MANAGER, "StatefulSet", "mq-server", found -> {
            found.withObject("/spec/updateStrategy/rollingUpdate").put("partition", 3);
            found.withObject("/spec/template/metadata/annotations").put("rabbitmq.com/lastRestartAt", "2026-04-01");
        });
        namespace.await(
                "StatefulSet",
                "mq-server",
                "has a new revision",
                found -> !found.at("/status/updateRevision").equals(found.at("/status/currentRevision")));
        List<String> pods = mq.podUids();

        operator.start();
        assertThat(mq.awaitReason("RestartPending", "AwaitingApproval")).contains("warrener.dev/approve-takeover");
        assertThat(mq.refusedFields()).containsExactlyInAnyOrder("spec.image", "spec.replicas");
        // As `kubectl replace` would.
        namespace.patch(Mq.KIND, "mq", "metadata: {annotations: null}");
        mq.edit("service: {labels: {unrelated: edit}}");
        operator.awaitQuiet();
        assertThat(mq.refusedFields()).hasSize(2);
        assertThat(mq.podUids()).isEqualTo(pods);
        assertThat(mq.statefulSet().at("/spec/replicas").asInt()).isEqualTo(3);

        assertThat(mq.edit("replicas: 3").refusedFields()).containsExactly("spec.image");
        AuditLog.Mark mark = namespace.auditLog().mark();
        namespace.patch(Mq.KIND, "mq", APPROVAL);
        mq.awaitReady();
        assertThat(Mq.restarts(mark)).hasSize(3);
        assertThat(mq.broker().path("image").asString()).isEqualTo("rabbitmq:4.1.9");
    }

    @Test
    void aRolloutRestartTakesOurTemplateAndNeitherAReleaseNorTheirReturnRestartsAnything() {
        operator.start();
        mq.awaitReady();
        AuditLog.Mark mark = namespace.auditLog().mark();
        askForRestart("first");
        assertThat(Mq.restarts(mark)).hasSize(3);

        operator.stop();
        rewriteAsAnEarlierRelease();
        List<String> pods = mq.podUids();
        JsonNode template = template();
        operator.start();
        assertThat(mq.awaitReason("TemplateCurrent", "KeptFromEarlierRelease")).contains("rabbitmq.lifecycle");
        // An approval that is still there from the takeover is none of this.
        namespace.patch(Mq.KIND, "mq", APPROVAL);
        mq.edit("replicas: 4").awaitReady();
        assertThat(template()).isEqualTo(template);
        assertThat(mq.podUids()).containsAll(pods);
        askForRestart("second");
        assertThat(template().toString()).doesNotContain("earlier-hook");

        operator.stop();
        namespace.patch(Mq.KIND, "mq", "metadata: {annotations: {warrener.dev/approve-takeover: null}}");
        namespace.patch(Mq.KIND, "mq", "spec: {terminationGracePeriodSeconds: 99}");
        namespace.editAs(Predecessor.MANAGER, "StatefulSet", "mq-server", found -> {
            found.withObject("/spec/updateStrategy").put("type", "RollingUpdate");
            found.withObject("/spec/template/spec").put("terminationGracePeriodSeconds", 99);
        });
        Predecessor.awaitRolledOut(namespace);
        pods = mq.podUids();
        operator.start();
        mq.awaitReason("TemplateCurrent", "KeptFromUpstream");
        assertThat(mq.awaitReady().podUids()).isEqualTo(pods);
    }

    @Test
    @LongScenario
    void theEditThatCorrectsAnAdoptedSpecReachesThePodsAndRetainedDataKeepsItsSecrets() {
        namespace.patch(Mq.KIND, "mq", """
                spec:
                  tls: {secretName: gone}
                  override:
                    statefulSet:
                      spec:
                        updateStrategy: {rollingUpdate: {partition: 0}}
                        persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}
                """);
        List<String> pods = mq.podUids();
        operator.start();
        mq.awaitReason("Stalled", "TLSError");
        assertThat(mq.podUids()).isEqualTo(pods);

        mq.edit("tls: null").awaitReason("TemplateCurrent", "NothingDeferred");

        assertThat(template().toString()).doesNotContain("their-hook");
        assertThat(namespace.list("Secret"))
                .filteredOn(secret -> secret.at("/metadata/name").asString().startsWith("mq-"))
                .hasSize(2)
                .allMatch(secret -> secret.at("/metadata/ownerReferences").isEmpty());
    }

    @Test
    @LongScenario
    void theirPodsAreLabelledBeforeAllStopAndComeBackAsOurs() {
        operator.start();
        mq.awaitReady();
        AuditLog.Mark mark = namespace.auditLog().mark();

        mq.edit("replicas: 0").awaitReason("TemplateCurrent", "NothingDeferred");

        assertThat(mark.childWrites())
                .extracting(AuditLog.Request::resource)
                .filteredOn(resource -> !resource.equals("configmaps"))
                .containsSubsequence("pods", "pods", "pods", "statefulsets")
                .endsWith("statefulsets");
        assertThat(template().toString()).doesNotContain("their-hook");
    }

    private void askForRestart(String when) {
        namespace.patch(
                "StatefulSet",
                "mq-server",
                "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: %s}}}}".formatted(when));
        mq.awaitReason("TemplateCurrent", "NothingDeferred");
        Predecessor.awaitRolledOut(namespace);
        mq.awaitReady();
    }

    /** The same spec, rendered with another script. */
    private void rewriteAsAnEarlierRelease() {
        namespace.editAs("warrener", "StatefulSet", "mq-server", found -> {
            found.withObject("/metadata/annotations")
                    .put("warrener.dev/template-hash", "earlier")
                    .put("warrener.dev/applied-hash", "earlier");
            found.withObject("/spec/template/spec/containers/0/lifecycle/preStop/exec")
                    .putArray("command")
                    .add("earlier-hook");
        });
        namespace.await(
                "StatefulSet",
                "mq-server",
                "is observed",
                found -> found.at("/status/observedGeneration").equals(found.at("/metadata/generation")));
        namespace.client().pods().delete();
        Predecessor.awaitRolledOut(namespace);
    }

    private JsonNode template() {
        return mq.statefulSet().at("/spec/template");
    }

    private JsonNode files() {
        return namespace.get("ConfigMap", "mq-server-conf").path("data");
    }
}
