package dev.warrener.cluster.render;

import static dev.warrener.cluster.Fixtures.assertYaml;
import static dev.warrener.cluster.Fixtures.model;
import static dev.warrener.cluster.Fixtures.texts;
import static dev.warrener.cluster.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.warrener.kube.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class VaultAgentTest {
    private static final String PREFIX = "vault.hashicorp.com/";

    @Test
    void withoutVaultThereIsNoAgent() {
        assertThat(VaultAgent.annotations(model("{}"))).isEmpty();
    }

    @Test
    void theAgentRunsForTheUsersOwnFilesAndTheirAnnotationsWin() {
        assertThat(VaultAgent.annotations(
                        vault("{role: mq, annotations: {vault.hashicorp.com/agent-init-first: 'false'}}")))
                .containsOnly(
                        entry(PREFIX + "agent-inject", "true"),
                        entry(PREFIX + "agent-init-first", "false"),
                        entry(PREFIX + "role", "mq"));
    }

    @Test
    void theDefaultUserComesFromVaultAlone() {
        ClusterModel cluster = vault("{role: mq, defaultUserPath: secret/data/mq}");

        assertThat(VaultAgent.annotations(cluster))
                .contains(
                        entry(PREFIX + "agent-init-first", "true"),
                        entry(PREFIX + "secret-volume-path-11-default_user.conf", "/etc/rabbitmq/conf.d"),
                        entry(PREFIX + "agent-inject-perms-11-default_user.conf", "0640"),
                        entry(PREFIX + "agent-inject-secret-11-default_user.conf", "secret/data/mq"),
                        entry(PREFIX + "agent-inject-template-11-default_user.conf", """
                        {{- with secret "secret/data/mq" -}}
                        default_user = {{ .Data.data.username | regexReplaceAll `^([^']*#[^']*)$` `'$1'` }}
                        default_pass = {{ .Data.data.password | regexReplaceAll `^([^']*#[^']*)$` `'$1'` }}
                        {{ end -}}
                        """));
        JsonNode pod = PodTemplates.of(cluster).path("spec");
        assertThat(pod.findValuesAsString("name")).doesNotContain("mq-default-user");
        assertThat(pod.findValuesAsString("subPath")).doesNotContain("default_user.conf");
    }

    @Test
    void allThreeFilesComeFromOneRequestThatNamesEveryNode() {
        Map<String, String> annotations = VaultAgent.annotations(model("""
                replicas: 2
                secretBackend: {vault: {tls: {pkiIssuerPath: pki/issue/mq, altNames: " a.example, b.example,", ipSans: 10.0.0.1}}}
                """));

        for (String file : List.of("tls.crt", "tls.key", "ca.crt")) {
            assertThat(annotations).containsEntry(PREFIX + "secret-volume-path-" + file, "/etc/rabbitmq-tls");
            assertThat(annotations.get(PREFIX + "agent-inject-template-" + file))
                    .startsWith("""
                    {{- with secret "pki/issue/mq" "common_name=mq.shop.svc" \
                    "alt_names=mq-server-0.mq-nodes.shop,mq-server-1.mq-nodes.shop,a.example,b.example" "ip_sans=10.0.0.1" -}}
                    """);
        }
    }

    @Test
    void theCertificateIsFollowedByEveryIssuerSinceTheLastMayBeAnIntermediate() {
        assertThat(VaultAgent.annotations(vault("tls: {pkiIssuerPath: p}"))
                        .get(PREFIX + "agent-inject-template-tls.crt"))
                .endsWith("""
                {{ .Data.certificate }}
                {{ range .Data.ca_chain }}{{ . }}
                {{ end }}{{ end -}}
                """);
    }

    @Test
    void theRootMayComeFromElsewhereAndTheUsersTextStaysAString() {
        assertThat(VaultAgent.annotations(vault("tls: {pkiIssuerPath: p, pkiRootPath: 'a\" }}'}")))
                .containsEntry(PREFIX + "agent-inject-template-ca.crt", """
                {{- with secret "a\\" }}" -}}
                {{ .Data.certificate }}
                {{ end -}}
                """);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{} | http://127.0.0.1:15672 | 1", "{secretName: t} | https://$(HOSTNAME_DOMAIN):15671 | 2"})
    void theUpdaterTalksToItsOwnBroker(String tls, String uri, int mounts) {
        ClusterModel cluster =
                model("{tls: " + tls + ", secretBackend: {vault: {defaultUserPath: p, defaultUserUpdaterImage: u}}}");
        JsonNode updater = Json.named(
                        PodTemplates.of(cluster).at("/spec/containers"), "default-user-credential-updater")
                .orElseThrow();

        assertYaml(updater.path("args"), "[--management-uri, '" + uri + "', -v, '4']");
        assertThat(texts(updater.path("env"), "name"))
                .containsExactly("MY_POD_NAME", "MY_POD_NAMESPACE", "K8S_SERVICE_NAME", "HOSTNAME_DOMAIN");
        assertYaml(
                updater.path("resources"), "{requests: {cpu: 10m, memory: 512Ki}, limits: {cpu: 500m, memory: 128Mi}}");
        assertThat(texts(updater.path("volumeMounts"), "mountPath"))
                .isEqualTo(List.of("/var/lib/rabbitmq/", "/etc/rabbitmq-tls/").subList(0, mounts));
    }

    @Test
    void anEmptyImageMeansNoUpdater() {
        assertThat(Containers.credentialUpdater(vault("{defaultUserPath: p, defaultUserUpdaterImage: ''}")))
                .isEmpty();
    }

    private static ClusterModel vault(String settings) {
        ObjectNode spec = Json.object();
        spec.putObject("secretBackend").set("vault", yaml(settings));
        return model(spec);
    }
}
