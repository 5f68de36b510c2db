package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.SimulatedKubelet;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The third and fourth promises, and the third founding fault. */
class RefusalIT extends Simulated {
    private static final String POD = "spec.override.statefulSet.spec.template.spec.";

    @Test
    void aShrinkIsHeldWhileAConfigChangeGoesAhead() {
        Mq mq = Mq.create(namespace, "{persistence: {storage: 8Gi}, rabbitmq: {additionalConfig: channel_max = 200}}")
                .awaitReady();
        AuditLog.Mark mark = settle();

        mq.edit("{persistence: {storage: 4Gi}, rabbitmq: {additionalConfig: channel_max = 300}}");

        assertThat(mq.awaitReason("ReconcileSuccess", "FailedReconcilePVC"))
                .contains("spec.persistence.storage", "8Gi", "4Gi");
        assertThat(mq.refusedFields()).containsExactly("spec.persistence.storage");
        assertThat(mq.userConfig()).containsPattern("channel_max +=  ?300");
        Wait.until("the pod is restarted", () -> !Mq.restarts(mark).isEmpty());
        namespace.awaitCondition("mq", "AllReplicasReady", "True");
        Wait.until(
                "nothing else is awaited",
                () -> !TestNamespace.condition(mq.get(), "Reconciling").has("message"));
        assertAtRest();

        mq.edit("persistence: {storage: 8Gi}").awaitReady();
        namespace.awaitCondition("mq", "ReconcileSuccess", "True");
        assertThat(Mq.restarts(mark)).containsExactly("mq-server-0");
    }

    @Test
    void eachBadFieldIsNamedAndHeldAndRevertingRecovers() {
        Mq mq = Mq.create(namespace, "service: {type: NodePort, nodePorts: {amqp: 30030}}")
                .awaitReady();
        JsonNode good = mq.get().get("spec");
        JsonNode template = mq.statefulSet().at("/spec/template");
        AuditLog.Mark mark = settle();

        mq.edit("""
                persistence: {storageClassName: fixed}
                resources: {limits: {memory: 100Mi}}
                tolerations: [{key: a, operator: Exists, value: b}]
                tls: {secretName: absent}
                rabbitmq: {additionalConfig: "heartbeat = 5\\ndefault_pass hunter2"}
                service:
                  annotations: {goes: ahead}
                  nodePorts: {amqp: 35672, management: 30030, prometheus: 30031, mqt: 30032}
                override:
                  statefulSet:
                    metadata: {labels: {also: this}}
                    spec:
                      podManagementPolicy: OrderedReady
                      template:
                        spec:
                          hostNetwork: true
                          securityContext: {runAsUser: 0}
                          containers: [{name: rabbitmq, env: [{name: A, value: $(B)}, {name: B, value: $(A)}]}]
                """);

        assertThat(mq.refusedFields())
                .containsExactlyInAnyOrder(
                        "spec.persistence.storageClassName",
                        "spec.resources",
                        "spec.tolerations",
                        "spec.tls.secretName",
                        "spec.rabbitmq.additionalConfig",
                        "spec.service.nodePorts.amqp",
                        "spec.service.nodePorts.management",
                        "spec.service.nodePorts.mqt",
                        "spec.override.statefulSet.spec.podManagementPolicy",
                        POD + "hostNetwork",
                        POD + "securityContext.runAsUser",
                        POD + "containers");
        assertThat(mq.awaitRefusal("spec.resources").get("message").asString()).contains("100Mi", "512Mi");
        assertThat(mq.awaitRefusal("spec.service.nodePorts.amqp").get("message").asString())
                .contains("35672", "30000-32767");
        assertThat(mq.awaitRefusal(POD + "containers").get("message").asString())
                .contains("A -> B -> A");
        assertThat(mq.get().get("status").toString() + operator.log())
                .contains("line 2")
                .doesNotContain("hunter2");

        assertThat(mq.nodePorts()).containsEntry("amqp", 30030).containsEntry("prometheus", 30031);
        assertThat(namespace
                        .get("Service", "mq")
                        .at("/metadata/annotations/goes")
                        .asString())
                .isEqualTo("ahead");
        assertThat(mq.statefulSet().at("/metadata/labels/also").asString()).isEqualTo("this");
        assertThat(mq.statefulSet().at("/spec/template")).isEqualTo(template);

        // The held values are stored, not just remembered.
        operator.stop();
        namespace.delete("Service", "mq");
        operator.start();
        namespace.await("Service", "mq");
        assertThat(mq.nodePorts()).containsEntry("amqp", 30030);

        namespace.edit(Mq.KIND, "mq", cluster -> cluster.set("spec", good));
        assertThat(mq.awaitReady().refusedFields()).isEmpty();
        assertThat(Mq.restarts(mark)).isEmpty();
    }

    @Test
    void aNewClusterNeverStartsWithoutItsTls() {
        Mq mq = Mq.create(namespace, "tls: {secretName: certificate, disableNonTLSListeners: true}");
        assertThat(mq.awaitRefusal("spec.tls.secretName").get("reason").asString())
                .isEqualTo("TLSError");
        operator.restart().awaitQuiet();
        assertThat(namespace.find("StatefulSet", "mq-server")).isEmpty();

        namespace.apply("{apiVersion: v1, kind: Secret, metadata: {name: certificate}, stringData: {tls.crt: a}}");
        namespace.await(
                Mq.KIND,
                "mq",
                "names the missing key",
                cluster -> cluster.get("status").toString().contains("no tls.key"));
        namespace.patch("Secret", "certificate", "stringData: {tls.key: b}");

        assertThat(mq.awaitReady().nodePorts()).containsOnlyKeys("amqps", "management-tls", "prometheus-tls");
        assertThat(namespace.secretValue("mq-default-user", "port")).isEqualTo("5671");

        // Without the Secret a new pod could not start, so none is replaced; and TLS stays on.
        AuditLog.Mark mark = settle();
        namespace.delete("Secret", "certificate");
        mq.awaitRefusal("spec.tls.secretName");
        mq.edit("rabbitmq: {additionalConfig: heartbeat = 5}");
        operator.awaitQuiet();
        assertThat(Mq.restarts(mark)).isEmpty();
        assertThat(mq.userConfig()).contains("listeners.ssl.default");
    }

    @Test
    void aServiceIsNotOpenedUpWithoutTheLimitsMeantForIt() {
        Mq mq = Mq.create(namespace, "{}").awaitReady();

        mq.edit(
                "{service: {type: LoadBalancer}, override: {service: {spec: {loadBalancerSourceRanges: [10.0.0.0/88]}}}}");

        assertThat(mq.refusedFields())
                .containsExactlyInAnyOrder("spec.service.type", "spec.override.service.spec.loadBalancerSourceRanges");
        assertThat(namespace.get("Service", "mq").at("/spec/type").asString()).isEqualTo("ClusterIP");

        mq.edit("{override: null, tls: {secretName: absent}}");

        assertThat(mq.refusedFields()).containsExactlyInAnyOrder("spec.service.type", "spec.tls.secretName");
        assertThat(namespace.get("Service", "mq").at("/spec/type").asString()).isEqualTo("ClusterIP");
    }

    @Test
    void theAdministratorCanAllowAPrivilegeByName() {
        Mq mq = Mq.create(namespace, Mq.podOverride("hostNetwork: true"));
        assertThat(mq.awaitRefusal(POD + "hostNetwork").get("message").asString())
                .contains("ALLOWED_PRIVILEGED_OVERRIDES");
        assertThat(namespace.find("StatefulSet", "mq-server")).isEmpty();

        operator.env("ALLOWED_PRIVILEGED_OVERRIDES", "hostPath, hostNetwork").restart();

        assertThat(mq.awaitReady()
                        .statefulSet()
                        .at("/spec/template/spec/dnsPolicy")
                        .asString())
                .isEqualTo("ClusterFirstWithHostNet");
    }

    @Test
    void aBadResourceTroublesNoOtherAlsoAtStartUp() {
        operator.stop();
        String longName = "a".repeat(46);
        namespace.apply(
                "{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: %s}}".formatted(longName));
        namespace.apply("{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: %s}}"
                .formatted("b".repeat(45)));
        namespace.apply(
                "{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: odd}, spec: {persistence: {storage: '1e1.5'}}}");
        Mq mq = Mq.create(namespace, "annotations: {warrener.dev/accepted: rubbish}", "{}");
        operator.start();

        mq.awaitReady();
        namespace.awaitReady("b".repeat(45));
        assertThat(namespace
                        .awaitCondition(longName, "Stalled", "True")
                        .get("message")
                        .asString())
                .contains("metadata.name", "45");
        assertThat(namespace
                        .awaitCondition("odd", "Stalled", "True")
                        .get("message")
                        .asString())
                .contains("spec.persistence.storage");
        assertThat(namespace.find("StatefulSet", "odd-server")).isEmpty();
    }

    @Test
    void podsThatCannotBeCreatedOrScheduledShowTheirCause() {
        namespace.kubelet().runPods(pod -> SimulatedKubelet.PodState.UNTOUCHED);
        namespace.apply(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: small}, spec: {hard: {requests.memory: 1Mi}}}");
        namespace.await(
                "ResourceQuota",
                "small",
                "is counted",
                quota -> quota.at("/status").has("used"));
        Mq mq = Mq.create(namespace, "{}");
        assertThat(mq.awaitReason("Ready", "PodsNotCreated")).contains("exceeded quota");

        namespace.delete("ResourceQuota", "small");
        namespace.await("Pod", "mq-server-0");
        namespace.patchStatus("Pod", "mq-server-0", """
                status: {conditions: [{type: PodScheduled, status: "False", message: Insufficient cpu, lastTransitionTime: "2020-01-01T00:00:00Z"}]}
                """);
        assertThat(mq.awaitReason("Stalled", "Unschedulable")).contains("mq-server-0", "Insufficient cpu");
        assertThat(TestNamespace.condition(mq.get(), "ReconcileSuccess")
                        .get("status")
                        .asString())
                .isEqualTo("False");
    }
}
