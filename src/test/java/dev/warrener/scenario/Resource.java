package dev.warrener.scenario;

import dev.warrener.testing.Manifests;
import dev.warrener.testing.TestNamespace;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The user's edits of the RabbitmqCluster. */
final class Resource {
    static final String KIND = "RabbitmqCluster";
    static final String NAME = "mq";
    static final String STATEFUL_SET = "mq-server";
    static final String MISSPELT_KEY = "hartbeat";

    /** Several clusters share a few cores, so each Erlang VM gets one scheduler, which does not spin. */
    private static final String MANIFEST = """
            apiVersion: rabbitmq.com/v1beta1
            kind: RabbitmqCluster
            metadata: {name: mq}
            spec:
              replicas: %d
              image: %s
              delayStartSeconds: 0
              persistence: {storage: 1Gi}
              resources: {requests: {cpu: 50m, memory: 512Mi}, limits: {memory: 512Mi}}
              rabbitmq: {additionalConfig: heartbeat = 60}
              override:
                statefulSet:
                  spec:
                    template:
                      spec:
                        containers:
                          - name: rabbitmq
                            env:
                              - name: RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS
                                value: +S 1:1 +SDcpu 1:1 +sbwt none +sbwtdcpu none +sbwtdio none
                              - name: RABBITMQ_CTL_ERL_ARGS
                                value: +S 1:1 +SDcpu 1:1 +SDio 1 +sbwt none +sbwtdcpu none +sbwtdio none
            """;

    private final TestNamespace namespace;
    private int largestGibibytes = 1;

    Resource(TestNamespace namespace) {
        this.namespace = namespace;
    }

    static String image(String version) {
        return "rabbitmq:" + version + "-management";
    }

    void create(Scenario scenario) {
        namespace.apply(MANIFEST.formatted(scenario.replicas(), image(scenario.version())));
    }

    Status read() {
        return new Status(namespace.get(KIND, NAME));
    }

    void setReplicas(int replicas) {
        patch("replicas: " + replicas);
    }

    void setImage(String image) {
        patch("image: '" + image + "'");
    }

    void grow(int gibibytes) {
        largestGibibytes = Math.max(largestGibibytes, gibibytes);
        patch("persistence: {storage: " + gibibytes + "Gi}");
    }

    void move(String storageClass) {
        namespace.apply("""
                apiVersion: storage.k8s.io/v1
                kind: StorageClass
                metadata: {name: second}
                provisioner: rabbitmq-lab/folder
                allowVolumeExpansion: true
                """);
        patch("persistence: {replaceVolumes: true, storageClassName: " + storageClass + "}");
    }

    void restoreSize() {
        grow(largestGibibytes);
    }

    void setHeartbeat(int seconds) {
        setConfig("heartbeat = " + seconds);
    }

    void misspell() {
        setConfig(goodConfig() + "\n" + MISSPELT_KEY + " = 30");
    }

    void revertMisspelling() {
        setConfig(goodConfig());
    }

    boolean isMisspelt() {
        return config().contains(MISSPELT_KEY);
    }

    /** The user's manifest has the spec, but nothing that the operator added to the metadata. */
    void replace(int replicas) {
        namespace.edit(KIND, NAME, cluster -> {
            cluster.withObjectProperty("metadata").retain("name", "namespace", "resourceVersion");
            cluster.withObjectProperty("spec").put("replicas", replicas);
            cluster.remove("status");
        });
    }

    /** As with {@code kubectl apply}, the export's annotations win and newer ones stay. */
    void applyExport(Status export) {
        ObjectNode patch = Manifests.parseOne("{}");
        patch.set("spec", export.resource().get("spec"));
        JsonNode annotations = export.resource().at("/metadata/annotations");
        if (annotations.isObject()) {
            patch.withObjectProperty("metadata").set("annotations", annotations);
        }
        namespace.patch(KIND, NAME, patch.toString());
    }

    /** The newest image that a pod has or would get. */
    Optional<String> newestImageInUse(Pods pods) {
        Stream<String> template = namespace.find("StatefulSet", STATEFUL_SET).stream()
                .map(set -> set.at("/spec/template/spec/containers/0/image").asString());
        return Stream.concat(template, pods.cached().stream().map(Pod::image)).max(Comparator.naturalOrder());
    }

    private String config() {
        return read().resource().at("/spec/rabbitmq/additionalConfig").asString();
    }

    private String goodConfig() {
        return config().lines().findFirst().orElseThrow();
    }

    private void setConfig(String text) {
        ObjectNode spec = Manifests.parseOne("{}");
        spec.withObjectProperty("rabbitmq").put("additionalConfig", text);
        patch(spec.toString());
    }

    private void patch(String spec) {
        namespace.patch(KIND, NAME, "{spec: " + Manifests.parseOne(spec) + "}");
    }
}
