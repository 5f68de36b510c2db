package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Wait;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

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
    void aConvergedPassMakesNoRequestAndLogsNothing() {
        Mq.create(namespace, "{}").awaitReady();
        AuditLog.Mark mark = settle();
        String log = operator.log();
        double passes = operator.metrics().sum("warrener_reconciles_total", "controller=cluster");

        namespace.patch(Mq.KIND, "mq", "metadata: {annotations: {example.kubernetes.io/not-inherited: x}}");
        Wait.until(
                "a pass has run",
                () -> operator.metrics().sum("warrener_reconciles_total", "controller=cluster") > passes);
        operator.awaitQuiet();

        assertThat(mark.requests())
                .filteredOn(request -> !request.verb().equals("watch"))
                .isEmpty();
        assertThat(operator.log()).isEqualTo(log);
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
    void foreignMetadataStaysAndOursGoesWhenUnwanted() {
        Mq mq = Mq.create(
                        namespace,
                        "labels: {team: payments}",
                        "service: {annotations: {lb.test/scheme: internal, lb.test/idle-seconds: '900'}}")
                .awaitReady();
        List<String> pods = mq.podUids();
        AuditLog.Mark mark = settle();
        double passes = operator.metrics().sum("warrener_reconciles_total", "controller=cluster");

        String foreign = "metadata: {labels: {audit.test/seen: 'yes'}, annotations: {audit.test/by: scanner}}";
        Map.of("mq", "Service", "mq-nodes", "Service", "mq-server-conf", "ConfigMap", "mq-default-user", "Secret")
                .forEach((name, kind) -> namespace.patch(kind, name, foreign));
        operator.awaitQuiet();
        assertThat(operator.metrics().sum("warrener_reconciles_total", "controller=cluster"))
                .isEqualTo(passes);
        namespace.patch("StatefulSet", "mq-server", foreign);
        namespace.edit(
                "Service",
                "mq",
                service -> service.withArray("/spec/ports")
                        .addObject()
                        .put("name", "theirs")
                        .put("port", 9999));
        operator.awaitQuiet();
        assertThat(mark.writes()).isEmpty();

        mq.edit("service: {annotations: {lb.test/idle-seconds: null}}").awaitReady();
        namespace.patch(Mq.KIND, "mq", "metadata: {labels: {team: null}}");
        operator.awaitQuiet();

        JsonNode service = namespace.get("Service", "mq");
        assertThat(service.at("/metadata/annotations").propertyNames())
                .contains("lb.test/scheme", "audit.test/by")
                .doesNotContain("lb.test/idle-seconds");
        assertThat(mq.nodePorts()).containsKey("theirs");
        for (JsonNode child : List.of(service, mq.statefulSet(), namespace.get("Secret", "mq-default-user"))) {
            assertThat(child.at("/metadata/labels").propertyNames())
                    .contains("audit.test/seen")
                    .doesNotContain("team");
        }
        assertThat(mq.podUids()).isEqualTo(pods);
        assertAtRest();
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
