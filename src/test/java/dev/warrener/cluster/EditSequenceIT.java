package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Whatever edits came before, the children depend on the last spec alone. */
@OnApiServer
class EditSequenceIT {
    private static final int EDITS = 10;

    /** For each field: values that the operator must apply, the first of which is none, and values that it must refuse. */
    private record Choices(String pointer, List<String> good, List<String> bad) {}

    private static final String POD = "/override/statefulSet/spec/template/spec";
    private static final List<Choices> FIELDS = List.of(
            new Choices(
                    "/image",
                    List.of("'rabbitmq:4.2.5-management'", "'rabbitmq:4.2.6-management'"),
                    List.of("'two words'")),
            new Choices("/service/type", List.of("null", "NodePort", "LoadBalancer"), List.of()),
            new Choices(
                    "/service/annotations", List.of("null", "{a: b}", "{c: d, e: ''}"), List.of("{'not a key': x}")),
            new Choices("/service/nodePorts", List.of("null"), List.of("{amqp: 80}", "{nothing: 30001}")),
            new Choices(
                    "/resources",
                    List.of("null", "{limits: {memory: 1Gi}}", "{requests: {cpu: 2000m}}"),
                    List.of("{requests: {cpu: 2}, limits: {cpu: 1}}")),
            new Choices(
                    "/tolerations",
                    List.of("null", "[]", "[{key: a, operator: Exists}]"),
                    List.of("[{operator: Maybe}]")),
            new Choices("/persistence/storageClassName", List.of("null"), List.of("fixed")),
            new Choices("/persistence/storage", List.of("null"), List.of("1Gi", "0")),
            new Choices(
                    "/rabbitmq/additionalConfig",
                    List.of("null", "heartbeat = 5", "'auth_mechanisms.1 = PLAIN'"),
                    List.of("nonsense")),
            new Choices("/rabbitmq/envConfig", List.of("null", "A=b"), List.of()),
            new Choices(
                    "/rabbitmq/additionalPlugins",
                    List.of("null", "[rabbitmq_mqtt]", "[rabbitmq_stream, rabbitmq_shovel]"),
                    List.of()),
            new Choices(
                    "/tls",
                    List.of(
                            "null",
                            "{secretName: tls}",
                            "{secretName: tls, caSecretName: tls, disableNonTLSListeners: true}"),
                    List.of("{secretName: absent}", "{disableNonTLSListeners: true}")),
            new Choices(
                    "/override/service/spec",
                    List.of("null", "{ports: [{name: extra, port: 7}]}", "{sessionAffinity: ClientIP}"),
                    List.of("{ports: [{name: amqp, port: 7}, {name: amqp, port: 8}]}")),
            new Choices("/override/statefulSet/spec/minReadySeconds", List.of("null", "5"), List.of("-1")),
            new Choices(
                    "/override/statefulSet/spec/updateStrategy",
                    List.of("null", "{type: RollingUpdate, rollingUpdate: {partition: 1}}"),
                    List.of("{type: Sometimes}")),
            new Choices(
                    POD,
                    List.of(
                            "null",
                            "{containers: [{name: side, image: busybox}]}",
                            "{securityContext: {}, containers: [{name: rabbitmq, env: [{name: X, value: y}], readinessProbe: {exec: {command: [a]}}}]}"),
                    List.of("{containers: [], hostPID: true}", "{containers: [{name: rabbit}]}")));

    /** What the server allocates or fixes at creation, and what names the particular object. */
    private static final List<String> INCIDENTAL = List.of(
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "managedFields",
            "status",
            "clusterIP",
            "clusterIPs",
            "nodePort",
            "warrener.dev/applied-hash",
            "rabbitmq.com/pluginsUpdatedAt",
            ".erlang.cookie",
            "username",
            "password",
            "default_user.conf",
            "connection_string");

    @Test
    void theChildrenEqualThoseOfAFreshCreate(TestNamespace namespace) {
        editAndCompare(1, namespace);
    }

    @ParameterizedTest
    @ValueSource(longs = {2, 3})
    @LongScenario
    void soTheyDoAfterOtherEdits(long seed, TestNamespace namespace) {
        editAndCompare(seed, namespace);
    }

    private void editAndCompare(long seed, TestNamespace namespace) {
        Random random = new Random(seed);
        namespace.apply(
                "{apiVersion: v1, kind: Secret, metadata: {name: tls}, stringData: {tls.crt: a, tls.key: b, ca.crt: c}}");
        OperatorProcess operator = namespace.startOperator();
        Mq mq = Mq.create(namespace, "{}");
        namespace.awaitObserved("mq");

        for (int edit = 0; edit < EDITS; edit++) {
            replaceSpec(namespace, randomSpec(random, 0.3));
            // Some edits are left to overtake the reconcile for the one before.
            if (random.nextBoolean()) {
                namespace.awaitObserved("mq");
            }
        }
        ObjectNode last = randomSpec(random, 0);
        replaceSpec(namespace, last);
        assertThat(namespace.awaitObserved("mq").at("/status/refusals")).isEmpty();
        namespace.awaitPodsOf("mq-server");
        operator.awaitQuiet();
        AuditLog.Mark mark = namespace.auditLog().mark();
        operator.restart().awaitQuiet();
        assertThat(mark.writes()).isEmpty();
        List<String> edited = children(namespace);

        namespace.delete(Mq.KIND, "mq");
        Wait.until(
                "the children are gone",
                () -> children(namespace).isEmpty() && namespace.list("Pod").isEmpty());
        namespace.apply(
                Manifests.parseOne("{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: mq}}")
                        .set("spec", last));
        namespace.await("StatefulSet", "mq-server");

        assertThat(mq.refusedFields()).isEmpty();
        assertThat(edited).hasSize(8).isEqualTo(children(namespace));
    }

    private static void replaceSpec(TestNamespace namespace, ObjectNode spec) {
        namespace.edit(Mq.KIND, "mq", cluster -> cluster.set("spec", spec));
    }

    private static ObjectNode randomSpec(Random random, double shareBad) {
        ObjectNode spec = Json.object();
        for (Choices field : FIELDS) {
            List<String> values = random.nextDouble() < shareBad && !field.bad().isEmpty() ? field.bad() : field.good();
            JsonNode value = Manifests.parseOne("value: " + values.get(random.nextInt(values.size())))
                    .get("value");
            JsonPointer pointer = JsonPointer.compile(field.pointer());
            if (!value.isNull()) {
                spec.withObject(pointer.head()).set(pointer.last().getMatchingProperty(), value);
            }
        }
        return spec;
    }

    private static List<String> children(TestNamespace namespace) {
        return Stream.of("Service", "Secret", "ConfigMap", "ServiceAccount", "Role", "RoleBinding", "StatefulSet")
                .flatMap(kind -> namespace.list(kind).stream())
                .filter(object -> object.at("/metadata/labels").has("app.kubernetes.io/name"))
                .map(object -> withoutIncidentals(object).toPrettyString())
                .toList();
    }

    private static JsonNode withoutIncidentals(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.remove(INCIDENTAL);
        }
        node.forEach(EditSequenceIT::withoutIncidentals);
        return node;
    }
}
