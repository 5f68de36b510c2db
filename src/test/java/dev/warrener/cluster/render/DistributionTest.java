package dev.warrener.cluster.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.kube.Json;
import dev.warrener.testing.Commands;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class DistributionTest {

    private static final String ON = "tls: {interNode: {enabled: true, secretName: peers}}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SERVER_ADDITIONAL_ERL_ARGS=+S4",
                "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS='+S4'\r\n",
                "SERVER_ADDITIONAL_ERL_ARGS=+S4 # no line end"
            })
    void theUsersOwnArgumentsStay(String envConfig) {
        String file = ConfigMaps.files(modelWith(envConfig)).get("rabbitmq-env.conf");

        assertThat(Commands.succeed("sh", "-c", file + "echo $RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS"))
                .startsWith("+S4 -proto_dist inet_tls ");
    }

    @Test
    void aSetupByHandIsFoundButNotInAComment() {
        assertThat(Distribution.usersOwnSetup(modelWith("CTL_ERL_ARGS='-proto_dist inet6_tcp'")))
                .isPresent();
        assertThat(Distribution.usersOwnSetup(modelWith("# CTL_ERL_ARGS='-proto_dist inet6_tcp'")))
                .isEmpty();
    }

    @Test
    void whatIsSwitchedOffChangesNoPod() {
        ClusterModel off = Fixtures.model(
                "{tls: {interNode: {secretName: peers}}, networkPolicy: {enabled: true}, service: {ports: [amqp]}}");

        assertThat(PodTemplates.hash(off)).isEqualTo(PodTemplates.hash(Fixtures.model("{}")));
    }

    @Test
    void aPodOfTheUpstreamOperatorShowsItsIssuerUnlessTheVolumeIsTheUsersOrIsForSomethingElse() {
        String pod =
                "spec: {volumes: [{name: certs, csi: {volumeAttributes: {csi.cert-manager.io/issuer-name: ca, csi.cert-manager.io/dns-names: '%s'}}}]}";
        JsonNode forNode = Fixtures.yaml(pod.formatted("${POD_NAME}.mq-nodes.shop"));

        assertThat(Distribution.modeOf(Distribution.signIn(forNode), Json.array()))
                .isEqualTo("issuer/ca");
        assertThat(Distribution.modeOf(Distribution.signIn(forNode), forNode.at("/spec/volumes")))
                .isEqualTo("plain");
        assertThat(Distribution.signIn(Fixtures.yaml(pod.formatted("mq.example.com")))
                        .mode())
                .isEqualTo("plain");
    }

    @Test
    void anOverrideOfOurVolumeChangesNoMode() {
        ObjectNode spec = Fixtures.podOverride("volumes: [{name: warrener-inter-node, projected: {defaultMode: 256}}]");
        ObjectNode template = PodTemplates.of(Fixtures.model(spec.setAll(Fixtures.yaml(ON))));

        assertThat(Distribution.modeOf(Distribution.signIn(template), template.at("/spec/volumes")))
                .isEqualTo("secret/peers");
    }

    private static ClusterModel modelWith(String envConfig) {
        return Fixtures.model(Fixtures.config("envConfig", envConfig).setAll(Fixtures.yaml(ON)));
    }
}
