package dev.warrener.install;

import static dev.warrener.cluster.Fixtures.assertYaml;
import static dev.warrener.cluster.Fixtures.texts;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Commands;
import dev.warrener.testing.Manifests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the packaged chart makes of its values. */
@OnBareApiServer
@ParameterizedClass
@MethodSource("dev.warrener.install.Helm#versions")
record ChartValuesIT(Helm helm) {
    private static final String OPERATOR = "Deployment warrener";
    private static final String POD = "/spec/template/spec";
    private static final String CONTAINER = POD + "/containers/0";

    @TempDir
    static Path folder;

    @BeforeAll
    static void packageTheChart() {
        Helm.newest().run("package", Helm.CHART, "--version=0.0.1", "--destination=" + folder);
    }

    @Test
    void theDefaultsAreWhatKustomizeInstalls() {
        Map<String, ObjectNode> chart = render("{}", "--set=crds.enabled=true");
        Map<String, ObjectNode> kustomized = byName(Commands.succeed("kubectl", "kustomize", "k8s")
                .replace("rabbitmq-cluster-service-binding-role", "warrener-service-binding"));
        kustomized.remove("Namespace rabbitmq-system");
        chart.remove("ConfigMap warrener-crds");
        // Kustomize does not know that these are cluster-wide, and the server ignores the namespace that it adds.
        kustomized.values().stream()
                .filter(object -> object.get("kind").asString().startsWith("ValidatingAdmissionPolicy"))
                .forEach(object -> object.withObject("/metadata").remove("namespace"));
        // Only the chart knows the namespace, and only it needs to spell out the default images.
        for (String policy : List.of("live-namespaces", "broker-volumes")) {
            kustomized
                    .get("ValidatingAdmissionPolicy warrener-" + policy)
                    .withObject("/spec/matchConditions/0")
                    .put("expression", "request.userInfo.username == 'system:serviceaccount:rabbitmq-system:warrener'");
        }
        String manual = Manifests.read(Path.of("docs/settings.md"));
        chart.get(OPERATOR)
                .withArray(CONTAINER + "/env")
                .removeIf(variable -> manual.contains("| `%s` | `%s` |"
                        .formatted(
                                variable.path("name").asString(),
                                variable.path("value").asString(""))));

        assertThat(chart.keySet()).containsExactlyInAnyOrderElementsOf(kustomized.keySet());
        chart.forEach((name, object) -> {
            object.withObject("/metadata").remove("annotations");
            object.withObject("/metadata/labels")
                    .remove(List.of(
                            "app.kubernetes.io/instance", "app.kubernetes.io/version", "app.kubernetes.io/managed-by"));
            assertThat(object).as("%s in k8s/chart and in k8s", name).isEqualTo(kustomized.get(name));
        });
    }

    @Test
    void theChartHasTheVersionOfTheJar() {
        JsonNode chart = Manifests.parseOne(Manifests.read(Path.of(Helm.CHART, "Chart.yaml")));

        assertThat(Manifests.read(Path.of("pom.xml")))
                .contains("<revision>" + chart.get("appVersion").asString() + "<");
    }

    @Test
    void aRegistryReplacesThatOfEveryImage() {
        JsonNode container = render("""
                global: {imageRegistry: "mirror.example.com:5000/mq/"}
                image: {repository: registry.example.com/team/warrener, tag: 20260101}
                brokerDefaults: {image: {digest: "sha256:%s"}, imagePullSecrets: [a, b]}
                """.formatted("0".repeat(64))).get(OPERATOR).at(CONTAINER);

        assertThat(container.get("image").asString()).isEqualTo("mirror.example.com:5000/mq/team/warrener:20260101");
        assertThat(texts(container.get("env"), "name", "value"))
                .contains(
                        "DEFAULT_RABBITMQ_IMAGE mirror.example.com:5000/mq/rabbitmq@sha256:" + "0".repeat(64),
                        "DEFAULT_USER_UPDATER_IMAGE mirror.example.com:5000/mq/rabbitmq/default-user-credential-updater:1.0.14",
                        "BACKUP_IMAGE mirror.example.com:5000/mq/restic/restic:0.18.1",
                        "DEFAULT_IMAGE_PULL_SECRETS a,b");
    }

    @Test
    void theHostNetworkGetsClusterDnsUnlessToldOtherwise() {
        JsonNode operator =
                render("{hostNetwork: true, clusterDomain: corp.example.}").get(OPERATOR);

        assertThat(operator.at(POD + "/hostNetwork").asBoolean()).isTrue();
        assertThat(operator.at(POD + "/dnsPolicy").asString()).isEqualTo("ClusterFirstWithHostNet");
        assertYaml(operator.at("/spec/strategy/rollingUpdate"), "{maxSurge: 0, maxUnavailable: 1}");
        assertThat(texts(operator.at(CONTAINER + "/env"), "name", "value"))
                .contains("MESSAGING_DOMAIN_NAME .corp.example");
        assertThat(render("{hostNetwork: true, dnsPolicy: Default}")
                        .get(OPERATOR)
                        .at(POD + "/dnsPolicy")
                        .asString())
                .isEqualTo("Default");
    }

    @ParameterizedTest
    @CsvSource({
        "auto, security.openshift.io/v1, true",
        "auto, v1, false",
        "true, v1, true",
        "false, security.openshift.io/v1, false"
    })
    void openShiftIsKnownByItsApi(String value, String api, boolean expected) {
        Map<String, ObjectNode> objects = render(
                "{backup: {enabled: false}, volumeMoves: {enabled: false}, openshift: " + value + "}",
                "--api-versions=" + api);
        List<String> deletable = objects.get("ClusterRole warrener")
                .get("rules")
                .valueStream()
                .filter(rule -> rule.get("verbs").toString().contains("delete"))
                .flatMap(rule -> rule.get("resources").valueStream().map(JsonNode::asString))
                .toList();

        assertThat(texts(objects.get(OPERATOR).at(CONTAINER + "/env"), "name", "value")
                        .contains("OPENSHIFT true"))
                .isEqualTo(expected);
        assertThat(List.of("configmaps", "persistentvolumeclaims", "secrets", "serviceaccounts"))
                .allMatch(resource -> deletable.contains(resource) == expected);
    }

    @Test
    void aShardsOwnValuesReachNoOtherShard() {
        Map<String, ObjectNode> objects = render("""
                settings: {allowed-privileged-overrides: [hostPath, hostPID], broker-poll-interval: 1000000}
                image: {digest: "sha256:%s"}
                shards:
                  - {name: canary, selector: "tier in (a, b)", replicas: 0, image: {tag: next}, ports: {metrics: 9000},
                     settings: {vault-allowed-paths: "*=teams/{namespace}/$(X)"}}
                  - {name: rest, selector: "tier notin (a, b)"}
                """.formatted("0".repeat(64)));
        JsonNode canary = objects.get(OPERATOR + "-canary");
        JsonNode rest = objects.get(OPERATOR + "-rest");

        assertThat(objects).doesNotContainKey(OPERATOR);
        assertThat(canary.at("/spec/replicas").asInt()).isZero();
        assertThat(canary.at(CONTAINER).toString())
                .contains(
                        "\"warrener:next\"",
                        "0.0.0.0:9000",
                        "=hostPath,hostPID",
                        "=1000000",
                        "=*=teams/{namespace}/$$(X)");
        assertThat(rest.at("/spec/replicas").asInt()).isEqualTo(2);
        assertThat(rest.at(CONTAINER).toString())
                .contains("warrener@sha256", "0.0.0.0:8080", "=hostPath,hostPID")
                .doesNotContain("vault");
    }

    @Test
    void aConfinedInstallCanDoWithoutAnythingClusterWide() {
        Map<String, ObjectNode> objects = render("{watchNamespaces: ['123', shop], admission: {storageShrink: none}}");

        assertThat(objects.values())
                .allMatch(object -> object.at("/metadata/namespace").isString());
    }

    @Test
    void backupCanBeSwitchedOffWithItsRightsAndCrds() {
        Map<String, ObjectNode> objects = render("backup: {enabled: false}", "--set=crds.enabled=true");

        assertThat(objects.keySet())
                .contains("CustomResourceDefinition queues.rabbitmq.com")
                .noneMatch(name -> name.contains("warrener.dev"));
        assertThat(objects.get("ClusterRole warrener").toString()).doesNotContain("warrener.dev");
        assertThat(texts(objects.get(OPERATOR).at(CONTAINER + "/env"), "name", "value"))
                .contains("BACKUP false");
    }

    @Test
    void aConfinedInstallGetsRightsToVolumesOnlyIfAsked() {
        assertThat(render("watchNamespaces: [shop]").toString()).doesNotContain("\"persistentvolumes\"");

        Map<String, ObjectNode> objects = render("{watchNamespaces: [shop], volumeMoves: {enabled: true}}");
        assertThat(objects.get("ClusterRole warrener-broker-volumes-rabbitmq-system")
                        .toString())
                .contains("\"persistentvolumes\"");
        assertThat(objects.get("ValidatingAdmissionPolicy warrener-broker-volumes-rabbitmq-system")
                        .at("/spec/validations/1/expression")
                        .asString())
                .endsWith("in [\"shop\"]");
    }

    @Test
    void theTenantRolesComeOnlyIfAskedAndAreThoseOfKustomize() {
        assertThat(render("{}").toString()).doesNotContain("aggregate-to-");

        Map<String, ObjectNode> objects = render("rbac: {tenantRoles: true}");
        assertThat(Manifests.parse(Manifests.read(Path.of("k8s/tenant-roles/roles.yaml"))))
                .hasSize(2)
                .allSatisfy(role -> {
                    ObjectNode rendered = objects.get(
                            "ClusterRole " + role.at("/metadata/name").asString());
                    assertThat(rendered.path("rules")).isEqualTo(role.path("rules"));
                    assertThat(rendered.at("/metadata/labels").properties())
                            .containsAll(role.at("/metadata/labels").properties());
                    assertThat(role.toString()).doesNotContain("/status", "rabbitmqclusters");
                });
    }

    @Test
    void theValuesOfAnEarlierChartStillRender() {
        assertThat(render(
                        "{backup: null, volumeMoves: null, admission: {deletionProtection: null}, brokerMonitor: null, brokerRules: null,"
                                + " podDisruptionBudget: null, networkPolicy: null, commonLabels: null}"))
                .isEqualTo(render("{}"));
    }

    @Test
    void theRulesAndTheDashboardAreShippedAsTheyAre() {
        Map<String, ObjectNode> objects = render("""
                podMonitor: {enabled: true, labels: {release: monitoring}}
                prometheusRule: {enabled: true}
                dashboard: {enabled: true, namespace: grafana}
                """);
        JsonNode monitor = objects.get("PodMonitor warrener");
        JsonNode dashboard = objects.get("ConfigMap warrener-dashboard");

        assertThat(objects.get("PrometheusRule warrener").get("spec"))
                .isEqualTo(Manifests.parseOne(Manifests.read(Path.of("dashboards/alerts.yaml"))));
        assertThat(render("prometheusRule: {enabled: true, runbookBaseUrl: 'https://git.example/w/'}")
                        .get("PrometheusRule warrener")
                        .findValuesAsString("runbook_url"))
                .isNotEmpty()
                .allMatch(url -> url.startsWith("https://git.example/w/docs/alerts.md#"));
        assertThat(dashboard.at("/data/warrener.json").asString())
                .isEqualToIgnoringNewLines(Manifests.read(Path.of("dashboards/warrener.json")));
        assertThat(dashboard.at("/metadata/namespace").asString()).isEqualTo("grafana");
        assertThat(dashboard.at("/metadata/labels/grafana_dashboard").asString())
                .isEqualTo("1");
        assertThat(monitor.at("/metadata/labels/release").asString()).isEqualTo("monitoring");
        assertThat(monitor.at("/spec/selector/matchLabels"))
                .isEqualTo(objects.get(OPERATOR).at("/spec/template/metadata/labels"));
        assertThat(texts(objects.get(OPERATOR).at(CONTAINER + "/ports"), "name"))
                .contains(monitor.at("/spec/podMetricsEndpoints/0/port").asString());
    }

    @Test
    void anOldKubernetesIsRefusedAndAProvidersSuffixIsNot() {
        assertThat(helm.attempt(Helm.concat(template("{}"), "--kube-version=1.29.9"))
                        .output())
                .contains("kubeVersion");
        assertThat(render("{}", "--kube-version=1.30.0-gke.1")).containsKey(OPERATOR);
    }

    @Test
    void commonLabelsAreOnEverythingButReplaceNoneAndSelectNothing() {
        Map<String, ObjectNode> objects = render("""
                commonLabels: {team: mq, app.kubernetes.io/name: other}
                rbac: {tenantRoles: true}
                podMonitor: {enabled: true}
                brokerMonitor: {enabled: true}
                brokerRules: {enabled: true}
                podDisruptionBudget: {enabled: true}
                networkPolicy: {enabled: true}
                """, "--set=crds.enabled=true");

        assertThat(objects)
                .allSatisfy((name, object) -> assertThat(
                                object.at("/metadata/labels").toString())
                        .contains("\"team\":\"mq\"", "\"app.kubernetes.io/name\":\"warrener\""));
        assertThat(objects.get(OPERATOR)
                        .at("/spec/template/metadata/labels/team")
                        .asString())
                .isEqualTo("mq");
        assertYaml(objects.get(OPERATOR).at("/spec/selector/matchLabels"), "app.kubernetes.io/name: warrener");
    }

    @Test
    void eachShardGetsItsOwnBudgetAndPolicy() throws IOException {
        Map<String, ObjectNode> objects = render("""
                podDisruptionBudget: {enabled: true}
                networkPolicy: {enabled: true, metricsFrom: [{namespaceSelector: {matchLabels: {team: monitoring}}}]}
                shards: [{name: a, selector: x=1, ports: {metrics: 9000}}, {name: b, selector: x!=1}]
                """);

        JsonNode selector = objects.get(OPERATOR + "-a").at("/spec/selector");
        ObjectNode budget = objects.get("PodDisruptionBudget warrener-a");
        ObjectNode policy = objects.get("NetworkPolicy warrener-a");
        assertThat(List.of(budget.at("/spec/selector"), policy.at("/spec/podSelector")))
                .containsOnly(selector);
        assertThat(policy.at("/spec/ingress").findValuesAsString("port")).containsExactly("8081", "9000");
        assertThat(objects).containsKeys("PodDisruptionBudget warrener-b", "NetworkPolicy warrener-b");
        for (ObjectNode object : List.of(budget, policy)) {
            object.withObject("/metadata").put("namespace", "default");
            Path file = Files.writeString(folder.resolve("object.json"), object.toString());
            Commands.succeed("kubectl", "create", "--dry-run=server", "--filename=" + file);
        }
    }

    @Test
    void theBrokersAreScrapedWhereTheOperatorServes() {
        Map<String, ObjectNode> objects = render(
                "{watchNamespaces: [shop], brokerMonitor: {enabled: true, queues: false}, brokerRules: {enabled: true}}");

        JsonNode monitor = objects.get("ServiceMonitor warrener-brokers").get("spec");
        assertYaml(monitor.get("namespaceSelector"), "matchNames: [shop]");
        assertThat(texts(monitor.get("endpoints"), "port", "scheme"))
                .containsExactly("prometheus http", "prometheus-tls https");
        assertThat(objects.get("PrometheusRule warrener-brokers").get("spec"))
                .isEqualTo(Manifests.parseOne(Manifests.read(Path.of("dashboards/broker-alerts.yaml"))));
    }

    @Test
    void theApiServerAcceptsEveryPodOption() throws IOException {
        ObjectNode operator = render("""
                imagePullPolicy: Always
                imagePullSecrets: [pull]
                dnsPolicy: None
                dnsConfig: {nameservers: [127.0.0.99]}
                podLabels: {team: mq, app.kubernetes.io/name: other}
                podAnnotations: {note: "{{ text }}"}
                priorityClassName: system-cluster-critical
                nodeSelector: {kubernetes.io/os: linux}
                tolerations: [{operator: Exists}]
                affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack}]}}
                topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]
                extraEnv: [{name: SSL_CERT_DIR, value: /roots}]
                extraVolumes: [{name: roots, configMap: {name: authorities}}]
                extraVolumeMounts: [{name: roots, mountPath: /roots}]
                """).get(OPERATOR);
        operator.withObject("/metadata").put("namespace", "default");
        Path file = Files.writeString(folder.resolve("operator.json"), operator.toString());

        assertThat(Commands.succeed("kubectl", "create", "--dry-run=server", "--output=yaml", "--filename=" + file))
                .contains(
                        "imagePullPolicy: Always",
                        "name: pull",
                        "127.0.0.99",
                        "team: mq",
                        "{{ text }}",
                        "system-cluster-critical",
                        "os: linux",
                        "operator: Exists",
                        "topologyKey: rack",
                        "topologyKey: zone",
                        "SSL_CERT_DIR",
                        "authorities",
                        "mountPath: /roots");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replicaCount: 3                                              | replicaCount
            topology: {enabled: "no"}                                    | enabled
            admission: {storageShrink: off}                              | storageShrink
            image: {tag: 1.10}                                           | tag
            watchNamespaces: [Shop]                                      | watchNamespaces
            shards: [{name: a}]                                          | selector
            shards: [{name: a, selector: x=1}, {name: a, selector: x=2}] | two have the name a
            shards: [{name: a, selector: x=1}, {name: b, selector: x=1}] | two have the selector x=1
            settings: {enable-topology: false}                           | use topology.enabled
            settings: {log-fromat: json}                                 | settings.log-fromat is not a flag
            shards: [{name: a, selector: x=1, settings: {log: debug}}]   | settings.log is not a flag
            """)
    void aMistakeIsNamed(String values, String cause) {
        Commands.Result result = helm.attempt(template(values));

        assertThat(result.status()).isNotZero();
        assertThat(result.output()).contains(cause);
    }

    private Map<String, ObjectNode> render(String values, String... flags) {
        return byName(helm.run(Helm.concat(template(values), flags)));
    }

    private static String[] template(String values) {
        Path file = folder.resolve("values.yaml");
        try {
            Files.writeString(file, values);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String chart = folder.resolve("warrener-0.0.1.tgz").toString();
        return new String[] {
            "template", chart, "--namespace=rabbitmq-system", "--values=" + file, "--set=crds.enabled=false"
        };
    }

    /** Of objects that share a name in several namespaces, the last. */
    private static Map<String, ObjectNode> byName(String yaml) {
        return Manifests.parse(yaml).stream()
                .collect(toMap(
                        object -> object.get("kind").asString() + " "
                                + object.at("/metadata/name").asString(),
                        Function.identity(),
                        (earlier, later) -> later));
    }
}
