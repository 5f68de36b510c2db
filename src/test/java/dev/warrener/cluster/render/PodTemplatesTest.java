package dev.warrener.cluster.render;

import static dev.warrener.cluster.Fixtures.assertYaml;
import static dev.warrener.cluster.Fixtures.model;
import static dev.warrener.cluster.Fixtures.podOverride;
import static dev.warrener.cluster.Fixtures.texts;
import static dev.warrener.cluster.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.kube.Json;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class PodTemplatesTest {
    private static final JsonNode POD = pod(Json.object());
    private static final JsonNode BROKER = broker(POD);
    private static final JsonNode SETUP = POD.at("/initContainers/0");

    @Test
    void thePod() {
        assertYaml(((ObjectNode) POD.deepCopy()).without(List.of("volumes", "containers", "initContainers")), """
                serviceAccountName: mq-server
                automountServiceAccountToken: true
                terminationGracePeriodSeconds: 604800
                securityContext: {fsGroup: 0, runAsUser: 999, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
                topologySpreadConstraints:
                  - topologyKey: topology.kubernetes.io/zone
                    maxSkew: 1
                    whenUnsatisfiable: ScheduleAnyway
                    labelSelector: {matchLabels: {app.kubernetes.io/name: mq}}
                """);
    }

    @Test
    void theDefaultSpreadCanBeTurnedOff() {
        ObjectNode metadata = yaml("annotations: {rabbitmq.com/disable-default-topology-spread-constraints: ' true '}");

        assertThat(PodTemplates.of(model(metadata, Json.object())).path("spec").has("topologySpreadConstraints"))
                .isFalse();
    }

    @Test
    void bothContainersAreRestricted() {
        for (JsonNode container : List.of(BROKER, SETUP)) {
            assertThat(Json.text(container, "/image")).isEqualTo(Fixtures.IMAGE);
            assertYaml(container.path("securityContext"), """
                    allowPrivilegeEscalation: false
                    privileged: false
                    capabilities: {drop: [ALL]}
                    readOnlyRootFilesystem: true
                    runAsNonRoot: true
                    seccompProfile: {type: RuntimeDefault}
                    """);
        }
        assertThat(Json.text(SETUP, "/name")).isEqualTo("setup-container");
        assertYaml(SETUP.path("resources"), "{limits: {cpu: 20m, memory: 64Mi}, requests: {cpu: 20m, memory: 64Mi}}");
    }

    @Test
    void theBrokersEnvironment() {
        assertYaml(BROKER.path("env"), """
                - {name: MY_POD_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
                - {name: MY_POD_NAMESPACE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}}
                - {name: K8S_SERVICE_NAME, value: mq-nodes}
                - {name: RABBITMQ_ENABLED_PLUGINS_FILE, value: /operator/enabled_plugins}
                - {name: RABBITMQ_USE_LONGNAME, value: "true"}
                - {name: RABBITMQ_NODENAME, value: rabbit@$(MY_POD_NAME).$(K8S_SERVICE_NAME).$(MY_POD_NAMESPACE)}
                - {name: K8S_HOSTNAME_SUFFIX, value: .$(K8S_SERVICE_NAME).$(MY_POD_NAMESPACE)}
                """);
    }

    @Test
    void portsAndProbes() {
        assertThat(texts(BROKER.path("ports"), "name", "containerPort"))
                .containsExactly("epmd 4369", "amqp 5672", "management 15672", "prometheus 15692");
        assertThat(BROKER.has("livenessProbe")).isFalse();
        assertYaml(BROKER.path("readinessProbe"), """
                {tcpSocket: {port: amqp}, initialDelaySeconds: 10, timeoutSeconds: 5, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
                """);
        assertYaml(
                BROKER.at("/startupProbe/httpGet"),
                "{scheme: HTTP, port: management, path: /api/health/checks/reached-target-cluster-size}");
    }

    @Test
    void tlsOnlyIsProbedOverTlsAndUnderThePathPrefix() {
        JsonNode broker = broker(pod(yaml("""
                tls: {secretName: t, disableNonTLSListeners: true}
                rabbitmq: {additionalPlugins: [rabbitmq_web_stomp], additionalConfig: management.path_prefix = /mq/}
                """)));

        assertThat(texts(broker.path("ports"), "name"))
                .containsExactly("epmd", "amqps", "management-tls", "prometheus-tls", "web-stomp-tls");
        assertYaml(broker.at("/readinessProbe/tcpSocket"), "port: amqps");
        assertYaml(
                broker.at("/startupProbe/httpGet"),
                "{scheme: HTTPS, port: management-tls, path: /mq/api/health/checks/reached-target-cluster-size}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"rabbitmq:3.13.7", "rabbitmq:4.2.4", "rabbitmq:latest", "rabbitmq@sha256:00", "own/mq:2024.10.1"
            })
    void aBrokerThatMayLackTheHttpCheckIsProbedByExec(String image) {
        assertThat(broker(pod(Json.object().put("image", image)))
                        .path("startupProbe")
                        .propertyNames())
                .contains("exec")
                .doesNotContain("httpGet");
    }

    @ParameterizedTest
    @CsvSource({
        "docker.io/bitnami/rabbitmq:4.1.3, false",
        "bitnamilegacy/rabbitmq:3.13, false",
        "mirror.example/mq:4.1.3-debian-12-r1, false",
        "rabbitmq:4.1.3-management, true"
    })
    void onlyBitnamisImagesGetAWritableRoot(String image, boolean readOnly) {
        JsonNode context = broker(pod(Json.object().put("image", image))).path("securityContext");

        assertThat(context.path("readOnlyRootFilesystem").asBoolean(false)).isEqualTo(readOnly);
        assertThat(context.path("runAsNonRoot").asBoolean()).isTrue();
    }

    @Test
    void anOverrideFindsTheBrokerBehindASidecar() {
        JsonNode pod = pod(podOverride("""
                containers:
                  - {name: sidecar, image: s, securityContext: {runAsUser: 5}}
                  - name: rabbitmq
                    securityContext: {}
                    readinessProbe: {exec: {command: ["true"]}}
                    env: [{name: B, value: $(A)}, {name: A, value: $(MY_POD_NAME)}, {name: C}]
                    volumeMounts: [{name: pod-info, mountPath: /var/lib/rabbitmq/mnesia/x}]
                """));
        JsonNode broker = broker(pod);

        assertYaml(pod.at("/containers/0/securityContext"), "runAsUser: 5");
        assertThat(broker.has("securityContext")).isFalse();
        assertYaml(broker.path("readinessProbe"), "exec: {command: ['true']}");
        assertThat(texts(broker.path("env"), "name"))
                .hasSize(10)
                .startsWith("MY_POD_NAME", "MY_POD_NAMESPACE", "K8S_SERVICE_NAME", "A", "B", "C");
        assertThat(texts(broker.path("volumeMounts"), "name"))
                .startsWith("rabbitmq-erlang-cookie", "persistence", "pod-info");
    }

    @Test
    void emptySecurityContextsHandTheIdsToOpenShift() {
        JsonNode pod = pod(
                podOverride(
                        "{securityContext: {}, containers: [], initContainers: [{name: setup-container, securityContext: {}}]}"));

        assertThat(pod.has("securityContext")).isFalse();
        assertThat(pod.at("/initContainers/0").has("securityContext")).isFalse();
        assertThat(broker(pod)).isEqualTo(BROKER);
    }

    @Test
    void theTokenIsAlwaysMounted() {
        assertThat(pod(podOverride("automountServiceAccountToken: false"))).isEqualTo(POD);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"hostNetwork: true | ClusterFirstWithHostNet", "{hostNetwork: true, dnsPolicy: None} | None"})
    void theHostNetworkGetsClusterDnsUnlessToldOtherwise(String override, String policy) {
        assertThat(Json.text(pod(podOverride(override)), "/dnsPolicy")).isEqualTo(policy);
    }

    @Test
    void schedulingFieldsReachThePod() {
        ObjectNode spec = yaml("""
                imagePullSecrets: [{name: pull}]
                tolerations: [{key: dedicated, operator: Exists}]
                affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}
                """);

        assertThat(pod(spec).properties()).containsAll(spec.properties());
    }

    private static JsonNode pod(ObjectNode spec) {
        return StatefulSets.of(model(spec), Optional.empty()).body().at("/spec/template/spec");
    }

    private static JsonNode broker(JsonNode pod) {
        return Json.named(pod.path("containers"), "rabbitmq").orElseThrow();
    }
}
