package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Commands;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code spec.service.ports} and {@code spec.networkPolicy}, on a real API server. */
class ExposureIT extends Simulated {

    private static final String POLICY = "NetworkPolicy";

    @Test
    void choosingPortsMovesNoNodePortAndRestartsNothing() {
        Mq mq = Mq.create(namespace, "service: {type: NodePort}").awaitReady();
        int amqp = mq.nodePorts().get("amqp");
        List<String> pods = mq.podUids();

        mq.edit("service: {ports: [amqp, amqps]}").awaitReady();

        assertThat(mq.nodePorts()).isEqualTo(Map.of("amqp", amqp));
        JsonNode internal = namespace.get("Service", "mq-internal").get("spec");
        assertThat(internal.get("type").asString()).isEqualTo("ClusterIP");
        assertThat(internal.get("ports").findValuesAsString("name")).containsExactly("management", "prometheus");
        assertAtRest();

        mq.edit("service: {ports: null}").awaitReady();
        assertThat(mq.nodePorts()).containsEntry("amqp", amqp).containsKeys("management", "prometheus");
        namespace.awaitGone("Service", "mq-internal");
        assertThat(mq.podUids()).isEqualTo(pods);
    }

    @Test
    void theDefaultUsersAddressFollowsAmqp() {
        Mq.create(namespace, "service: {ports: [management]}").awaitReady();

        assertThat(namespace.secretValue("mq-default-user", "host"))
                .isEqualTo("mq-internal." + namespace.name() + ".svc");
    }

    @Test
    void aListThatIsRefusedPublishesNothing() {
        Mq mq = Mq.create(namespace, "service: {type: NodePort, ports: [AMQP]}");

        assertThat(mq.awaitRefusal("spec.service.ports").get("message").asString())
                .contains("\"AMQP\"", "amqp, management");
        assertThat(mq.nodePorts().values()).containsOnly(0);
        assertThat(mq.edit("service: {ports: [mqtt]}")
                        .awaitRefusal("spec.service.ports")
                        .get("message")
                        .asString())
                .contains("none of these");
    }

    @Test
    void thePolicyComesOnRequestIsRepairedAndGoes() {
        Mq mq = Mq.create(namespace, "{}").awaitReady();
        List<String> pods = mq.podUids();
        assertThat(namespace.list(POLICY)).isEmpty();

        mq.edit("networkPolicy: {enabled: true}").awaitReady();
        JsonNode rules = namespace.get(POLICY, "mq-server").at("/spec/ingress");
        assertThat(rules.at("/1/ports").findValuesAsString("port")).containsExactly("5672", "15672", "15692");
        assertThat(rules.get(1).has("from")).isFalse();

        mq.edit(
                        "networkPolicy: {clients: [{podSelector: {}}, {namespaceSelector: {}, podSelector: {matchLabels: {app: shop}}}]}")
                .awaitReady();
        Fixtures.assertYaml(
                namespace.get(POLICY, "mq-server").at("/spec/ingress/1/from"), """
                - podSelector: {}
                - {namespaceSelector: {}, podSelector: {matchLabels: {app: shop}}}
                - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
                  podSelector: {matchLabels: {app.kubernetes.io/component: rabbitmq-operator}}
                """.formatted(namespace.name()));
        assertAtRest();

        namespace.delete(POLICY, "mq-server");
        namespace.await(POLICY, "mq-server");
        mq.edit("networkPolicy: {clients: [{ipBlock: {cidr: 192.0.2.0}}]}").awaitRefusal("spec.networkPolicy");
        assertThat(namespace.get(POLICY, "mq-server").at("/spec/ingress/1/from"))
                .hasSize(3);

        operator.stop();
        namespace.patch(Mq.KIND, "mq", "spec: {networkPolicy: null}");
        operator.start();
        namespace.awaitGone(POLICY, "mq-server");
        assertThat(mq.awaitReady().podUids()).isEqualTo(pods);
    }

    @Test
    void aRoleFromBeforeThePolicyStillWorksAndSaysWhatItLacks() {
        operator.stop();
        ObjectNode role = Manifests.parseOne(Manifests.read(Path.of("k8s/rbac/cluster-role.yaml")))
                .put("kind", "Role");
        role.withArrayProperty("rules").removeIf(rule -> rule.toString().contains("networkpolicies"));
        namespace.apply(role);
        String binding = namespace.name() + "-warrener-0-as-warrener";
        ObjectNode narrower = Manifests.parseOne(
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: narrower},"
                        + " roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: warrener}}");
        namespace.apply(
                narrower.set("subjects", namespace.get("RoleBinding", binding).get("subjects")));
        namespace.delete("RoleBinding", binding);
        Wait.until(
                "the right has gone",
                () -> Commands.run(
                                        "kubectl",
                                        "auth",
                                        "can-i",
                                        "list",
                                        "networkpolicies",
                                        "--namespace=" + namespace.name(),
                                        "--as=" + operator.user())
                                .status()
                        != 0);

        operator.start();
        Mq mq = Mq.create(namespace, "{}").awaitReady();
        assertThat(operator.log()).doesNotContain("networkpolicies");

        JsonNode refusal = mq.edit("networkPolicy: {enabled: true}").awaitRefusal("spec.networkPolicy");
        assertThat(refusal.get("reason").asString()).isEqualTo("MissingRights");
    }
}
