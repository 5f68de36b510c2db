package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.testing.Certificates;
import dev.warrener.testing.SimulatedKubelet;
import dev.warrener.testing.Wait;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The rules of {@code spec.tls.interNode} that need no broker. */
class InterNodeSpecIT extends Simulated {

    private static final String ISSUER =
            "tls: {interNode: {enabled: true, issuerRef: {name: ca, kind: ClusterIssuer}}}";

    @Test
    void anIssuerGivesEachPodACertificateForItsOwnName() {
        Mq mq = Mq.create(namespace, ISSUER).awaitReady();

        JsonNode volume = Json.named(mq.statefulSet().at("/spec/template/spec/volumes"), "warrener-inter-node")
                .orElseThrow();
        Fixtures.assertYaml(volume.get("csi"), """
                driver: csi.cert-manager.io
                readOnly: true
                volumeAttributes:
                  csi.cert-manager.io/issuer-name: ca
                  csi.cert-manager.io/issuer-kind: ClusterIssuer
                  csi.cert-manager.io/issuer-group: cert-manager.io
                  csi.cert-manager.io/dns-names: "${POD_NAME}.mq-nodes.%s"
                  csi.cert-manager.io/key-usages: digital signature,key encipherment,server auth,client auth
                """.formatted(namespace.name()));
        assertAtRest();
    }

    @Test
    void aSingleNodeJustRestartsButCannotGrowBeforeItHas() {
        Mq mq = Mq.create(namespace, "rollout: {paused: true}").awaitReady();
        List<String> pods = mq.podUids();

        mq.edit(ISSUER).awaitReason("RestartPending", "RolloutPaused");
        assertThat(mq.edit("replicas: 3")
                        .awaitRefusal("spec.replicas")
                        .get("reason")
                        .asString())
                .isEqualTo("AwaitingApproval");
        assertThat(mq.podUids()).isEqualTo(pods);

        mq.edit("rollout: {paused: false}");
        Wait.until(
                "the pod is replaced, and has peers",
                () -> mq.podUids().size() == 3 && !mq.podUids().contains(pods.get(0)));
    }

    @Test
    void eachMistakeIsNamedAndStopsNoPod(@TempDir Path folder) {
        Mq mq = Mq.create(namespace, "{replicas: 3}").awaitReady();
        namespace.patch(Mq.KIND, "mq", "metadata: {annotations: {warrener.dev/approve-full-stop: secret/peers}}");
        List<String> pods = mq.podUids();

        assertThat(refusalOf(mq, "tls: {interNode: {enabled: true}}")).contains("either secretName or issuerRef");
        assertThat(refusalOf(mq, "tls: {interNode: {secretName: peers}}")).contains("Secret peers does not exist");
        new Certificates(folder).applyPeerSecret(namespace, "peers", "DNS:mq-server-0.mq-nodes." + namespace.name());
        Wait.until(
                "the missing name is told",
                () -> mq.get().at("/status/refusals").toString().contains("does not name mq-server-1"));
        assertThat(refusalOf(mq, "tls: {interNode: {secretName: null, issuerRef: {name: ca}}}"))
                .contains("\"issuer/ca\"");

        assertThat(mq.podUids()).isEqualTo(pods);
        mq.edit("tls: null").awaitReady();
    }

    @Test
    void neitherAnOutageNorAReplacedManifestIsAnApproval() {
        Mq mq = Mq.create(namespace, "{replicas: 3}").awaitReady();
        namespace.patch(Mq.KIND, "mq", "metadata: {annotations: {rabbitmq.com/version: 4.2.5}}");
        List<String> pods = mq.podUids();
        mq.edit(ISSUER).awaitRefusal("spec.tls.interNode");
        JsonNode files = namespace.get("ConfigMap", "mq-server-conf").get("data");

        namespace.kubelet().runPods(pod -> SimulatedKubelet.PodState.NOT_READY);
        namespace.awaitCondition("mq", "ClusterAvailable", "False");
        namespace.patch(Mq.KIND, "mq", "metadata: {annotations: {warrener.dev/accepted: null}}");
        namespace.await(
                Mq.KIND,
                "mq",
                "has a last good spec again",
                cluster -> cluster.at("/metadata/annotations").has("warrener.dev/accepted"));
        operator.awaitQuiet();

        assertThat(mq.refusedFields()).containsExactly("spec.tls.interNode");
        assertThat(mq.podUids()).isEqualTo(pods);
        assertThat(namespace.get("ConfigMap", "mq-server-conf").get("data")).isEqualTo(files);
    }

    @Test
    void aSetupByHandStaysUntilItsSuccessorStartsAndARefusedFieldHoldsTheStop() {
        Mq mq = Mq.create(namespace, "{replicas: 3, rabbitmq: {envConfig: \"CTL_ERL_ARGS='-proto_dist inet_tls'\"}}")
                .awaitReady();
        JsonNode template = mq.statefulSet().at("/spec/template");
        List<String> pods = mq.podUids();

        mq.edit("{rabbitmq: {envConfig: null}, " + ISSUER + "}");
        assertThat(mq.awaitRefusal("spec.rabbitmq.envConfig").get("message").asString())
                .contains("clusterissuer/ca");
        namespace.patch(
                Mq.KIND,
                "mq",
                "{metadata: {annotations: {warrener.dev/approve-full-stop: clusterissuer/ca}},"
                        + " spec: {rabbitmq: {additionalConfig: no equals sign}}}");
        mq.awaitRefusal("spec.rabbitmq.additionalConfig");
        operator.awaitQuiet();
        assertThat(mq.statefulSet().at("/spec/template")).isEqualTo(template);

        mq.edit("rabbitmq: {additionalConfig: null}");
        Wait.until("all pods are new", () -> mq.podUids().size() == 3 && Collections.disjoint(mq.podUids(), pods));
    }

    @Test
    void aRefusedFieldHoldsAnApprovedStop() {
        Mq mq = Mq.create(
                        namespace, "{annotations: {warrener.dev/approve-full-stop: clusterissuer/ca}}", "{replicas: 3}")
                .awaitReady();

        mq.edit("{rabbitmq: {additionalConfig: no equals sign}, " + ISSUER + "}");

        assertThat(mq.awaitRefusal("spec.tls").get("reason").asString()).isEqualTo("DependsOnRefusedField");
        assertThat(mq.statefulSet().at("/spec/replicas").asInt()).isEqualTo(3);
    }

    private static String refusalOf(Mq mq, String edit) {
        return mq.edit(edit).awaitReason("Stalled", edit.contains("issuerRef") ? "AwaitingApproval" : "TLSError");
    }
}
