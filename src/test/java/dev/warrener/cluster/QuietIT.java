package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Wait;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The first two promises, and the first two founding faults. */
class QuietIT extends Simulated {
    private static final String STORM = """
            replicas: 4
            resources: {requests: {cpu: 2, memory: 1Gi}, limits: {cpu: 2, memory: 1024Mi}}
            service: {type: LoadBalancer, annotations: {lb.test/internal: "true"}}
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  - topologyKey: kubernetes.io/hostname
                    labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [other]}]}
            override:
              statefulSet:
                spec:
                  template:
                    spec:
                      containers: []
                      topologySpreadConstraints:
                        - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule,
                           labelSelector: {matchLabels: {app: other}}}
            """;

    @Test
    void theStormsManifestCausesNoWritesAndIsWarnedAbout() {
        Mq mq = Mq.create(namespace, STORM).awaitReady();
        assertThat(mq.awaitReason("NoWarnings", "EvenReplicaCount"))
                .contains("pause_minority", "podAntiAffinity", "topologySpreadConstraints");

        AuditLog.Mark mark = settle();
        IntStream.range(0, 4).forEach(mq::replacePod);
        operator.awaitQuiet();
        assertThat(mark.childWrites()).isEmpty();
        assertThat(mark.statusWrites()).hasSizeLessThanOrEqualTo(3 * 4);

        mark = settle();
        mq.edit("resources: {requests: {cpu: '2'}, limits: {cpu: 2000m}}").awaitReady();
        assertThat(mark.childWrites())
                .as("another spelling of the same quantity")
                .isEmpty();
        assertAtRest();
    }

    @Test
    void aNewClusterTakesAtMostFifteenWritesAndOneForEachClaim() {
        AuditLog.Mark mark = namespace.auditLog().mark();
        Mq.create(namespace, "{replicas: 3}").awaitReady();
        settle();

        Predicate<AuditLog.Request> toAClaim = request -> request.resource().equals("persistentvolumeclaims");
        assertThat(mark.writes()).filteredOn(toAClaim).hasSize(3);
        assertThat(mark.writes()).filteredOn(toAClaim.negate()).hasSizeLessThanOrEqualTo(15);
    }

    @Test
    void aClustersConditionsAreMetricsThatGoWithIt() {
        Mq mq = Mq.create(namespace, "{}").awaitReady();
        assertThat(operator.metrics().sum("warrener_cluster_condition", "cluster_name=mq", "type=Ready"))
                .isEqualTo(1);

        mq.edit("persistence: {storage: 1Gi}");
        assertThat(operator.metrics().sum("warrener_cluster_condition", "type=Ready"))
                .isZero();
        assertThat(operator.metrics().sum("warrener_cluster_condition", "type=Stalled"))
                .isEqualTo(1);

        namespace.delete(Mq.KIND, "mq");
        Wait.until("its series are gone", () -> !operator.metrics().names().contains("warrener_cluster_condition"));
    }

    @Test
    void nodePortsNeverMove() {
        Mq mq = Mq.create(namespace, """
                service: {type: NodePort, nodePorts: {management: 30021}}
                override:
                  service:
                    spec:
                      ports:
                        - {name: side-door, protocol: TCP, port: 7400, targetPort: 7400}
                        - {name: tcp-amqp, protocol: TCP, port: 5672, targetPort: 5672, nodePort: 30020}
                """).awaitReady();
        Map<String, Integer> first = mq.nodePorts();
        assertThat(first)
                .containsOnlyKeys("side-door", "tcp-amqp", "management", "prometheus")
                .containsEntry("tcp-amqp", 30020)
                .containsEntry("management", 30021)
                .doesNotContainValue(0);

        for (int edit = 0; edit < 5; edit++) {
            String value = "v" + edit;
            namespace.patch(Mq.KIND, "mq", "metadata: {annotations: {touched: " + value + "}}");
            namespace.await(
                    "Service",
                    "mq",
                    "has the annotation",
                    service -> service.at("/metadata/annotations/touched")
                            .asString("")
                            .equals(value));
        }
        mq.edit("service: {type: LoadBalancer, nodePorts: null}").awaitReady();

        assertThat(mq.nodePorts()).containsExactlyEntriesOf(first);
        assertAtRest();
    }

    @Test
    void nodePortsStayWhenOnlyTheOverrideSetsTheType() {
        Mq mq = Mq.create(namespace, "override: {service: {spec: {type: NodePort}}}")
                .awaitReady();
        Map<String, Integer> first = mq.nodePorts();

        mq.edit("rabbitmq: {additionalPlugins: [rabbitmq_stomp]}");

        assertThat(first).doesNotContainValue(0);
        assertThat(mq.nodePorts()).containsAllEntriesOf(first).containsKey("stomp");
    }
}
