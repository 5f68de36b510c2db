package dev.warrener.cluster.render;

import static dev.warrener.cluster.Fixtures.assertYaml;
import static dev.warrener.cluster.Fixtures.model;
import static dev.warrener.cluster.Fixtures.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PodVolumesTest {
    @Test
    void theDefaultVolumes() {
        assertYaml(Json.trees(PodVolumes.volumes(model("{}"))), """
                - {name: plugins-conf, configMap: {name: mq-plugins-conf}}
                - name: rabbitmq-confd
                  projected:
                    sources:
                      - configMap:
                          name: mq-server-conf
                          items:
                            - {key: operatorDefaults.conf, path: operatorDefaults.conf}
                            - {key: userDefinedConfiguration.conf, path: userDefinedConfiguration.conf}
                      - secret: {name: mq-default-user, items: [{key: default_user.conf, path: default_user.conf}]}
                - {name: rabbitmq-erlang-cookie, emptyDir: {}}
                - {name: erlang-cookie-secret, secret: {secretName: mq-erlang-cookie}}
                - {name: rabbitmq-plugins, emptyDir: {}}
                - name: pod-info
                  downwardAPI:
                    items:
                      - path: skipPreStopChecks
                        fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['skipPreStopChecks']"}
                """);
    }

    @Test
    void theBrokersMounts() {
        ClusterModel cluster = model(
                "{tls: {secretName: t}, rabbitmq: {envConfig: A=1, advancedConfig: '[].', erlangInetConfig: a.}}");

        assertThat(texts(Json.trees(PodVolumes.brokerMounts(cluster)), "name", "mountPath", "subPath", "readOnly"))
                .containsExactly(
                        "rabbitmq-erlang-cookie /var/lib/rabbitmq/",
                        "persistence /var/lib/rabbitmq/mnesia/",
                        "rabbitmq-plugins /operator",
                        "rabbitmq-confd /etc/rabbitmq/conf.d/10-operatorDefaults.conf operatorDefaults.conf",
                        "rabbitmq-confd /etc/rabbitmq/conf.d/90-userDefinedConfiguration.conf userDefinedConfiguration.conf",
                        "pod-info /etc/pod-info/",
                        "rabbitmq-confd /etc/rabbitmq/conf.d/11-default_user.conf default_user.conf",
                        "server-conf /etc/rabbitmq/rabbitmq-env.conf rabbitmq-env.conf",
                        "server-conf /etc/rabbitmq/advanced.config advanced.config",
                        "server-conf /etc/rabbitmq/erl_inetrc erl_inetrc",
                        "rabbitmq-tls /etc/rabbitmq-tls/ true");
        assertYaml(volume(cluster, "server-conf").path("configMap"), "name: mq-server-conf");
    }

    @Test
    void theSetupContainersMounts() {
        assertThat(texts(Json.trees(PodVolumes.setupMounts(model("{}"))), "name", "mountPath", "subPath"))
                .containsExactly(
                        "plugins-conf /tmp/rabbitmq-plugins/",
                        "rabbitmq-erlang-cookie /var/lib/rabbitmq/",
                        "erlang-cookie-secret /tmp/erlang-cookie-secret/",
                        "rabbitmq-plugins /operator",
                        "persistence /var/lib/rabbitmq/mnesia/",
                        "rabbitmq-confd /tmp/default_user.conf default_user.conf");
    }

    @Test
    void theKeyIsReadableByOwnerAndGroupAlone() {
        assertYaml(
                volume(model("tls: {secretName: own, caSecretName: ca}"), "rabbitmq-tls")
                        .path("projected"),
                """
                defaultMode: %d
                sources:
                  - secret: {name: own, optional: true, items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]}
                  - secret: {name: ca, optional: true, items: [{key: ca.crt, path: ca.crt}]}
                """.formatted(0440));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "'0'", "0Gi"})
    void noStorageMeansAnEmptyDir(String zero) {
        ClusterModel cluster =
                model("persistence: {storage: " + zero + ", emptyDir: {medium: Memory, sizeLimit: 1Gi}}");

        assertYaml(volume(cluster, "persistence").path("emptyDir"), "{medium: Memory, sizeLimit: 1Gi}");
        assertThat(ClaimTemplates.of(cluster)).isEmpty();
    }

    @Test
    void anExternalSecretTakesThePlaceOfOurs() {
        ClusterModel cluster = model("secretBackend: {externalSecret: {name: theirs}}");

        assertThat(cluster.generatesUser()).isFalse();
        assertThat(Json.text(volume(cluster, "rabbitmq-confd"), "/projected/sources/1/secret/name"))
                .isEqualTo("theirs");
    }

    private static JsonNode volume(ClusterModel cluster, String name) {
        return Json.named(Json.trees(PodVolumes.volumes(cluster)), name).orElseThrow();
    }
}
