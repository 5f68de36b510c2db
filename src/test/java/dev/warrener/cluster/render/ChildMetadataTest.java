package dev.warrener.cluster.render;

import static dev.warrener.cluster.Fixtures.assertYaml;
import static dev.warrener.cluster.Fixtures.model;
import static dev.warrener.cluster.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.warrener.kube.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ChildMetadataTest {
    @Test
    void aChildIsLabelledAndOwned() {
        ClusterModel cluster = model(
                yaml(
                        "{labels: {team: a, app.kubernetes.io/name: other, app.kubernetes.io/instance: x}, annotations: {note: b}}"),
                Json.object());

        assertYaml(Json.tree(ChildMetadata.of(cluster, cluster.names().serverConf())), """
                name: mq-server-conf
                namespace: shop
                labels:
                  team: a
                  app.kubernetes.io/name: mq
                  app.kubernetes.io/component: rabbitmq
                  app.kubernetes.io/part-of: rabbitmq
                annotations: {note: b}
                ownerReferences:
                  - {apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, name: mq, uid: uid-1, controller: true, blockOwnerDeletion: true}
                """);
    }

    @ParameterizedTest
    @CsvSource({
        "kubectl.kubernetes.io/last-applied-configuration, false",
        "example.k8s.io/x, false",
        "rabbitmq.com/version, false",
        "warrener.dev/accepted, false",
        "helm.sh/hook, false",
        "meta.helm.sh/release-name, false",
        "argocd.argoproj.io/tracking-id, false",
        "kustomize.toolkit.fluxcd.io/name, false",
        "helm.sh/chart, true",
        "prometheus.io/scrape, true"
    })
    void whichAnnotationsAreInherited(String key, boolean inherited) {
        ClusterModel cluster = model(yaml("annotations: {" + key + ": x}"), Json.object());

        assertThat(ChildMetadata.annotations(cluster).containsKey(key)).isEqualTo(inherited);
    }

    @Test
    void serviceLabelsOnlyAddWhileAnnotationsAndOverridesWin() {
        ClusterModel cluster = model(yaml("{labels: {team: a, tier: a}, annotations: {note: a}}"), yaml("""
                service:
                  labels: {team: b, new: b}
                  annotations: {note: b, service.beta.kubernetes.io/internal: b}
                override: {service: {metadata: {labels: {tier: c, app.kubernetes.io/name: c, app.kubernetes.io/part-of: c}}}}
                """));
        JsonNode metadata = Services.client(cluster).body().path("metadata");

        assertThat(Json.strings(metadata.path("labels")))
                .contains(
                        entry("team", "a"),
                        entry("new", "b"),
                        entry("tier", "c"),
                        entry("app.kubernetes.io/name", "mq"),
                        entry("app.kubernetes.io/part-of", "rabbitmq"));
        assertThat(Json.strings(metadata.path("annotations")))
                .contains(entry("note", "b"), entry("service.beta.kubernetes.io/internal", "b"));
    }

    @Test
    void theClustersMetadataNeverRestartsAPod() {
        ClusterModel labelled = model(yaml("{labels: {team: a}, annotations: {note: b}}"), Json.object());

        assertThat(PodTemplates.of(labelled)).isEqualTo(PodTemplates.of(model("{}")));
    }

    @Test
    void namesAreThoseThatDataDependsOn() {
        Names names = new Names("shop", "mq");

        assertThat(names.children())
                .map(child -> child.kind().name() + " " + child.name())
                .containsExactly(
                        "Service mq-nodes",
                        "Service mq",
                        "Service mq-internal",
                        "NetworkPolicy mq-server",
                        "Secret mq-erlang-cookie",
                        "Secret mq-default-user",
                        "ConfigMap mq-plugins-conf",
                        "ConfigMap mq-server-conf",
                        "ServiceAccount mq-server",
                        "Role mq-peer-discovery",
                        "RoleBinding mq-server",
                        "PodDisruptionBudget mq-server",
                        "StatefulSet mq-server");
        assertThat(names.nodeHost(2)).isEqualTo("mq-server-2.mq-nodes.shop");
    }
}
