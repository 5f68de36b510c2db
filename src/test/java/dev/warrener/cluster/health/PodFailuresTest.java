package dev.warrener.cluster.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A failure that Kubernetes ends by itself is named at once, but needs a person only when it lasts. */
class PodFailuresTest {
    private static final Instant BEGAN = Instant.parse("2026-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "RunContainerError, 59, ContainerNotStarted, false",
        "RunContainerError, 60, ContainerNotStarted, true",
        "ErrImagePull, 0, ImagePullFailed, true"
    })
    void aContainerThatDoesNotStart(String waiting, int seconds, String reason, boolean needsPerson) {
        KubeObject pod = KubeObject.of(Kind.POD, Fixtures.yaml("""
                metadata: {name: mq-server-0, namespace: shop}
                status:
                  conditions: [{type: Ready, status: 'False', lastTransitionTime: '%s'}]
                  containerStatuses: [{name: rabbitmq, state: {waiting: {reason: %s}}}]
                """.formatted(BEGAN, waiting)));

        StatusReason found = findAfter(seconds, List.of(BrokerPod.of(pod)), List.of());

        assertThat(found.reason()).isEqualTo(reason);
        assertThat(found.needsPerson()).isEqualTo(needsPerson);
    }

    @ParameterizedTest
    @CsvSource({
        "pvc persistence-mq-server-0 is being deleted, 5, false",
        "pvc persistence-mq-server-0 is being deleted, 180, true",
        "exceeded quota, 5, true"
    })
    void aPodThatIsNotCreated(String message, int seconds, boolean needsPerson) {
        StatusReason found = findAfter(seconds, List.of(), List.of(new Snapshot.CreateFailure("set", BEGAN, message)));

        assertThat(found.reason()).isEqualTo("PodsNotCreated");
        assertThat(found.message()).contains(message);
        assertThat(found.needsPerson()).isEqualTo(needsPerson);
    }

    private static StatusReason findAfter(int seconds, List<BrokerPod> pods, List<Snapshot.CreateFailure> failures) {
        KubeObject cluster = KubeObject.of(Kind.RABBITMQ_CLUSTER, Fixtures.yaml("""
                metadata: {name: mq, namespace: shop}
                status: {conditions: [{type: AllReplicasReady, status: 'False', lastTransitionTime: '%s'}]}
                """.formatted(BEGAN)));
        KubeObject statefulSet = KubeObject.of(
                Kind.STATEFUL_SET,
                Fixtures.yaml("{metadata: {name: mq-server, namespace: shop, uid: set}, spec: {replicas: 1}}"));
        Snapshot snapshot = Snapshot.of(
                cluster,
                Map.of(),
                pods,
                failures,
                List.of(),
                true,
                new LookupResults(),
                new ClusterMemory(Fixtures.UID),
                GeneratedCredentials.draw(),
                BEGAN.plusSeconds(seconds));
        return PodFailures.first(snapshot, Pods.of(snapshot, StatefulSetView.of(statefulSet)))
                .waits()
                .get(0);
    }
}
