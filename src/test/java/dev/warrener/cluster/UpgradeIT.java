package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.SimulatedKubelet.PodState;
import dev.warrener.testing.Wait;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The upgrade gate, and the status that the brokers' answers give. */
class UpgradeIT extends WithSimulatedBrokers {
    @Test
    void anImageIsHeldUntilThePathAndTheFlagsAllowIt() {
        brokers.disabledFlags.add("message_containers_deaths_v2");
        Mq mq = Mq.create(namespace, "image: 'registry.test:5000/rabbitmq:3.13.7-debian-12'")
                .awaitReady();
        namespace.await(
                Mq.KIND,
                "mq",
                "knows its version",
                cluster -> cluster.at("/status/version").asString("").equals("3.13.7"));
        AuditLog.Mark mark = settle();

        assertThat(refusalOf(mq, "rabbitmq:4.3.0-management")).contains("Go through 4.2");
        assertThat(refusalOf(mq, "rabbitmq:4.1.3@sha256:" + "0".repeat(64))).contains("message_containers_deaths_v2");
        assertThat(Mq.restarts(mark)).isEmpty();

        brokers.disabledFlags.clear();
        namespace.await(
                Mq.KIND,
                "mq",
                "is upgraded",
                cluster -> cluster.at("/status/version").asString("").equals("4.1.3"));
        assertThat(refusalOf(mq, "rabbitmq:3.13.7")).contains("downgrade");
        assertThat(Mq.restarts(mark)).hasSize(1);

        namespace.patch(Mq.KIND, "mq", "metadata: {annotations: {warrener.dev/force-image: 'rabbitmq:3.13.7'}}");
        namespace.await(
                "Pod",
                "mq-server-0",
                "is forced back",
                pod -> pod.at("/spec/containers/0/image").asString().equals("rabbitmq:3.13.7"));
    }

    @Test
    void anUpgradeCanBeRevertedOnlyUntilAContainerHasRun() {
        namespace.kubelet().runPods(pod -> switch (pod.at("/spec/containers/0/image")
                .asString()) {
            case "rabbitmq:4.2.0" -> PodState.UNTOUCHED;
            case "rabbitmq:4.2.1" -> PodState.CRASH_LOOPING;
            default -> PodState.READY;
        });
        Mq mq = Mq.create(namespace, "image: 'rabbitmq:4.1.3'").awaitReady();
        Exports.awaitVersion(mq, "4.1.3");

        mq.edit("image: 'rabbitmq:4.2.0'");
        awaitPodOn("rabbitmq:4.2.0");
        assertThat(mq.edit("image: 'rabbitmq:4.1.3'").awaitReady().refusedFields())
                .isEmpty();

        mq.edit("image: 'rabbitmq:4.2.1'").awaitReason("Ready", "CrashLoopBackOff");
        assertThat(refusalOf(mq, "rabbitmq:4.1.3")).contains("downgrade");
        assertThat(mq.edit("image: 'rabbitmq:4.2.5'").awaitReady().refusedFields())
                .isEmpty();

        assertThat(mq.edit("{image: 'rabbitmq:management', rollout: {paused: true}}")
                        .awaitReason("NoWarnings", "UpgradeUnchecked"))
                .contains("rabbitmq:management");
        assertThat(mq.refusedFields()).isEmpty();
    }

    @Test
    void theStatusShowsAlarmsAndPartitionsAndIsWrittenOnlyWhenTheyChange() {
        operator.env("BROKER_POLL_INTERVAL", "1").restart();
        Mq mq = Mq.create(namespace, "{replicas: 3, image: 'rabbitmq:3.12.14'}").awaitReady();
        assertThat(mq.awaitReason("NoWarnings", "UnsupportedVersion")).contains("3.12.14");

        brokers.shortOfDisk.add("mq-server-1");
        assertThat(mq.awaitReason("BrokersHealthy", "ResourceAlarm")).contains("mq-server-1", "disk");
        brokers.partitioned.add("mq-server-2");
        brokers.critical.add("mq-server-0");
        assertThat(mq.awaitReason("Ready", "Partitioned")).contains("mq-server-2");
        namespace.await(
                Mq.KIND,
                "mq",
                "names the critical node",
                cluster -> cluster.at("/status/quorumStatus").asString().equals("quorum-critical: mq-server-0"));

        AuditLog.Mark mark = namespace.auditLog().mark();
        operator.restart();
        AtomicInteger polls = new AtomicInteger();
        brokers.intercept((call, broker) -> {
            if (call.host().equals("mq-server-0") && call.path().equals("/api/overview")) {
                polls.incrementAndGet();
            }
            return broker.get();
        });
        Wait.until("it has polled the brokers twice", () -> polls.get() >= 2);
        operator.awaitQuiet();
        assertThat(mark.writes()).isEmpty();
    }

    @Test
    void anOldExportIsHeldAtWhatRanEvenWithNoStatefulSet() {
        Mq mq = Mq.create(namespace, "{image: 'rabbitmq:4.1.3', persistence: {storage: 1Gi}}")
                .awaitReady();
        Exports.awaitVersion(mq, "4.1.3");
        JsonNode saved = mq.get();
        mq.edit("{image: 'rabbitmq:4.2.5', persistence: {storage: 2Gi}, service: {labels: {added: later}}}");
        Exports.awaitVersion(mq, "4.2.5");
        AuditLog.Mark mark = settle();

        Exports.restore(mq, saved);
        assertHeldAtWhatRan(mq);
        assertThat(namespace.get("Service", "mq").at("/metadata/labels").has("added"))
                .isFalse();
        operator.awaitQuiet();
        assertThat(Mq.restarts(mark)).isEmpty();

        operator.kill();
        namespace.delete("StatefulSet", "mq-server");
        namespace.awaitGone("Pod", "mq-server-0");
        Exports.restore(mq, saved);
        operator.start();
        awaitPodOn("rabbitmq:4.2.5");
        assertHeldAtWhatRan(mq);
    }

    @Test
    void theRestOfAHalfRefusedEditRestartsNothingWhoeverDoesTheRestarts() {
        Mq mq = Mq.create(namespace, "override: {statefulSet: {spec: {updateStrategy: {type: RollingUpdate}}}}")
                .awaitReady();
        List<String> pods = mq.podUids();

        mq.edit("{tls: {secretName: absent}, rabbitmq: {additionalConfig: auth_mechanisms.1 = EXTERNAL}}");
        assertThat(mq.awaitReason("RestartPending", "RestartHeld")).contains("spec.tls");
        assertThat(mq.userConfig()).contains("EXTERNAL");
        mq.edit("override: null");
        assertAtRest();
        assertThat(mq.podUids()).isEqualTo(pods);
        assertThat(operator.metrics().sum("warrener_cluster_outdated_pods", "state=held"))
                .isEqualTo(1);

        mq.edit("{tls: null, persistence: {storage: 1Gi}}").awaitRefusal("spec.persistence.storage");
        Wait.until(
                "the pod is replaced",
                () -> !mq.podUids().isEmpty() && !mq.podUids().equals(pods));
    }

    private void assertHeldAtWhatRan(Mq mq) {
        assertThat(mq.awaitRefusal("spec.image").get("message").asString()).contains("downgrade");
        assertThat(mq.refusedFields()).containsExactlyInAnyOrder("spec.image", "spec.persistence.storage");
        assertThat(mq.broker().path("image").asString()).isEqualTo("rabbitmq:4.2.5");
        assertThat(mq.statefulSet().at("/spec/volumeClaimTemplates").findValuesAsString("storage"))
                .containsExactly("2Gi");
    }

    private void awaitPodOn(String image) {
        namespace.await(
                "Pod",
                "mq-server-0",
                "has " + image,
                pod -> pod.at("/spec/containers/0/image").asString().equals(image));
    }

    private String refusalOf(Mq mq, String image) {
        return mq.edit("image: '" + image + "'")
                .awaitRefusal("spec.image")
                .get("message")
                .asString();
    }
}
