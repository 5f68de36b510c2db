package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.SimulatedKubelet.PodState;
import dev.warrener.testing.Wait;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The fifth promise, and the fourth founding fault. */
class RolloutIT extends WithSimulatedBrokers {
    private static final String THREE =
            "{replicas: 3, skipPostDeploySteps: true, scaling: {growQueues: false}, rabbitmq: {additionalConfig: \"heartbeat = 30\\nchannel_max = 9\"}}";

    @Test
    void onlyAChangeOfMeaningRestartsAndThenEachPodOnce() {
        Mq mq = Mq.create(namespace, THREE).awaitReady();
        AuditLog.Mark mark = settle();

        mq.edit(
                        "rabbitmq: {additionalConfig: \"# why\\r\\nchannel_max=9\\r\\n\\r\\n\\theartbeat = 30 # again\", advancedConfig: '% later'}")
                .awaitReady();
        mq.edit("replicas: 4").awaitReady();
        operator.env("DEFAULT_RABBITMQ_IMAGE", "rabbitmq:9.9.9-management")
                .restart()
                .awaitQuiet();
        assertThat(Mq.restarts(mark)).isEmpty();
        assertThat(mq.broker().get("image").asString()).isEqualTo(Brokers.IMAGE);
        assertThat(mq.get().get("spec").has("image")).isFalse();

        mq.edit("rabbitmq: {additionalConfig: heartbeat = 31}").awaitReady();
        assertThat(Mq.restarts(mark)).containsExactly("mq-server-3", "mq-server-2", "mq-server-1", "mq-server-0");
        assertThat(operator.log()).contains("restarted Pod mq-server-3 because the configuration changed");
        assertAtRest();
    }

    @Test
    void aBadChangeStopsAtItsFirstPodAndHealsWhenReverted() {
        namespace.kubelet().runPods(pod -> isBroken(pod) ? PodState.CRASH_LOOPING : PodState.READY);
        Mq mq = Mq.create(namespace, THREE).awaitReady();
        AuditLog.Mark mark = settle();

        mq.edit("image: broken");
        assertThat(mq.awaitReason("Ready", "CrashLoopBackOff")).contains("mq-server-2", "the image changed to broken");
        operator.awaitQuiet();
        assertThat(Mq.restarts(mark)).containsExactly("mq-server-2");

        mq.edit("image: " + Brokers.IMAGE).awaitReady();
        assertThat(Mq.restarts(mark)).containsExactly("mq-server-2", "mq-server-2");
    }

    @Test
    void aForeignReorderOfVariablesIsRepairedAndNeverRolledOut() {
        namespace
                .kubelet()
                .runPods(pod -> names(pod.at("/spec/containers/0")).get(0).equals("MY_POD_NAME")
                        ? PodState.READY
                        : PodState.CRASH_LOOPING);
        Mq mq = Mq.create(namespace, THREE).edit(Mq.podOverride("""
                containers:
                  - name: rabbitmq
                    env:
                      - {name: A_NODE_TAG, value: $(MY_POD_NAME)-on-$(Z_HOST_NODE)}
                      - {name: Z_HOST_NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
                """)).awaitReady();
        List<String> order = names(mq.broker());
        assertThat(order)
                .containsSubsequence("MY_POD_NAME", "Z_HOST_NODE", "A_NODE_TAG")
                .containsSubsequence("MY_POD_NAMESPACE", "RABBITMQ_NODENAME");
        namespace.awaitGone("Role", "mq-peer-discovery");

        operator.stop();
        namespace.edit("StatefulSet", "mq-server", set -> {
            ObjectNode broker = set.withObject("/spec/template/spec/containers/0");
            List<JsonNode> plainFirst = broker.get("env")
                    .valueStream()
                    .sorted(Comparator.comparing(variable -> variable.has("valueFrom")))
                    .toList();
            broker.putArray("env").addAll(plainFirst);
        });
        namespace.await(
                "StatefulSet",
                "mq-server",
                "is observed",
                set -> set.at("/status/observedGeneration").equals(set.at("/metadata/generation")));
        namespace.delete("Pod", "mq-server-0");
        namespace.await(
                "Pod",
                "mq-server-0",
                "crash-loops",
                pod -> pod.get("status").toString().contains("CrashLoopBackOff"));
        AuditLog.Mark mark = namespace.auditLog().mark();
        operator.start();

        namespace.await(
                "Pod",
                "mq-server-0",
                "has the right order",
                pod -> names(pod.at("/spec/containers/0")).equals(order));
        mq.awaitReady();
        assertThat(mark.childWrites())
                .extracting(write -> write.verb() + " " + write.name())
                .containsExactly("patch mq-server", "delete mq-server-0");
    }

    @Test
    void kubectlRolloutRestartWorks() {
        Mq mq = Mq.create(namespace, THREE).awaitReady();
        AuditLog.Mark mark = settle();

        namespace.patch(
                "StatefulSet",
                "mq-server",
                "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}");

        Wait.until("all pods are restarted", () -> Mq.restarts(mark).size() == 3);
        mq.awaitReady();
        assertThat(operator.log()).contains("because a restart was asked for");
    }

    @Test
    void aUsersUpdateStrategyLeavesThePodsToKubernetes() {
        Mq mq = Mq.create(namespace, THREE).awaitReady();
        List<String> pods = mq.podUids();
        AuditLog.Mark mark = settle();

        mq.edit(
                        "{rabbitmq: {additionalConfig: heartbeat = 5}, override: {statefulSet: {spec: {updateStrategy: {type: RollingUpdate}}}}}")
                .awaitReady();
        assertThat(mq.podUids()).doesNotContainAnyElementsOf(pods);
        assertThat(Mq.restarts(mark)).isEmpty();

        mq.edit("override: null").awaitReady();
        assertThat(mq.statefulSet().at("/spec/updateStrategy").toString()).isEqualTo("{\"type\":\"OnDelete\"}");
    }

    @Test
    void scalingToZeroKeepsTheClaimsAndRemembersTheSize() {
        Mq mq = Mq.create(namespace, THREE).awaitReady();

        namespace
                .client()
                .genericKubernetesResources("rabbitmq.com/v1beta1", Mq.KIND)
                .withName("mq")
                .scale(0);
        mq.awaitReason("Ready", "ScaledToZero");
        assertThat(mq.podUids()).isEmpty();
        assertThat(namespace.list("PersistentVolumeClaim")).hasSize(3);

        // All three come back before any of them may leave.
        mq.edit("replicas: 1").awaitReason("Ready", "MembershipChangeFailed");
        assertThat(mq.statefulSet().at("/spec/replicas").asInt()).isEqualTo(3);
        assertThat(mq.edit("replicas: 3").awaitReady().podUids()).hasSize(3);
        assertThat(mq.get().at("/metadata/annotations").has("rabbitmq.com/before-zero-replicas-configured"))
                .isFalse();
    }

    @Test
    void aPodThatAQueueDependsOnWaitsAndSoDoesOneThatDoesNotAnswer() {
        Mq mq = Mq.create(namespace, THREE).awaitReady();
        brokers.critical.addAll(List.of("mq-server-0", "mq-server-2"));
        brokers.silent.add("mq-server-1");
        AuditLog.Mark mark = settle();

        mq.edit("rabbitmq: {additionalConfig: heartbeat = 20}");
        namespace.await(
                Mq.KIND,
                "mq",
                "names the queue",
                cluster -> cluster.get("status").toString().contains("queue 'payouts' in vhost '/'"));
        assertThat(mq.awaitReason("Ready", "BrokerNotAnswering"))
                .contains("Pod mq-server-1 is ready", "Pod mq-server-2 waits", "the configuration changed", "3 of 3");
        assertThat(Mq.restarts(mark)).isEmpty();
        assertThat(mq.awaitReason("NoWarnings", "TooFewMembers")).contains("payouts");

        brokers.silent.clear();
        Wait.until("the free pod has gone first", () -> Mq.restarts(mark).equals(List.of("mq-server-1")));
        brokers.critical.clear();
        mq.awaitReady();
        assertThat(Mq.restarts(mark)).containsExactly("mq-server-1", "mq-server-2", "mq-server-0");
    }

    /** No command reaches a simulated pod. */
    @Test
    void oneOfTwoNodesIsNotStoppedUnlessItsHookCanBeTold() {
        Mq mq = Mq.create(namespace, "{replicas: 2, skipPostDeploySteps: true}").awaitReady();
        AuditLog.Mark mark = settle();

        mq.edit("rabbitmq: {additionalConfig: heartbeat = 31}");

        assertThat(mq.awaitReason("Ready", "RestartBlocked")).contains("mq-server-1", "cannot be told");
        assertThat(Mq.restarts(mark)).isEmpty();
    }

    @Test
    void aPausedRolloutShowsAsPendingWhileTheRestGoesAhead() {
        Mq mq = Mq.create(namespace, THREE).awaitReady();
        AuditLog.Mark mark = settle();

        mq.edit(
                "{rollout: {paused: true}, rabbitmq: {additionalConfig: heartbeat = 20}, service: {labels: {goes: ahead}}}");
        assertThat(mq.awaitReason("RestartPending", "RolloutPaused")).contains("the configuration changed");
        mq.awaitReady();
        assertThat(namespace.get("Service", "mq").at("/metadata/labels").has("goes"))
                .isTrue();
        assertThat(Mq.restarts(mark)).isEmpty();

        mq.edit("rollout: null").awaitReady();
        assertThat(Mq.restarts(mark)).hasSize(3);
    }

    @Test
    void onlySoManyClustersRollAtOnceAndAStuckOneGivesUpItsSlot() {
        operator.env("MAX_CONCURRENT_ROLLS", "1").restart();
        Mq mq = Mq.create(namespace, THREE).awaitReady();
        namespace.apply("{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: other}}");
        namespace.awaitReady("other");
        namespace.kubelet().runPods(pod -> isBroken(pod) ? PodState.NOT_READY : PodState.READY);
        AuditLog.Mark mark = settle();

        mq.edit("image: broken");
        Wait.until("the first is rolling", () -> !Mq.restarts(mark).isEmpty());
        namespace.patch(Mq.KIND, "other", "spec: {delayStartSeconds: 1}");
        namespace.await(
                Mq.KIND,
                "other",
                "waits",
                cluster -> cluster.get("status").toString().contains("AwaitingTurn"));
        assertThat(Mq.restarts(mark)).containsExactly("mq-server-2");

        namespace.kubelet().runPods(pod -> isBroken(pod) ? PodState.CRASH_LOOPING : PodState.READY);
        namespace.awaitReady("other");
        assertThat(Mq.restarts(mark)).containsExactly("mq-server-2", "other-server-0");
    }

    private static boolean isBroken(JsonNode pod) {
        return pod.at("/spec/containers/0/image").asString().equals("broken");
    }

    private static List<String> names(JsonNode container) {
        return container
                .get("env")
                .valueStream()
                .map(variable -> variable.get("name").asString())
                .toList();
    }
}
