package dev.warrener.job;

import dev.warrener.broker.NodeShell;
import dev.warrener.broker.PodLayout;
import dev.warrener.kube.Json;
import dev.warrener.kube.Quantities;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a Job takes over from the brokers' pod template. With the same user, account and tolerations it can use their
 * volumes, and with the same files and variables its command-line tools can reach them.
 */
public record BrokerTemplate(JsonNode podSpec) {
    /** The types that the restricted Pod Security Standard allows, less those that hold a node's data. */
    private static final List<String> SHARED_VOLUME_TYPES =
            List.of("configMap", "csi", "downwardAPI", "emptyDir", "projected", "secret");

    private static final List<String> SHARED_FIELDS = List.of(
            "dnsConfig",
            "hostAliases",
            "imagePullSecrets",
            "nodeSelector",
            "priorityClassName",
            "runtimeClassName",
            "serviceAccountName",
            "tolerations");

    private static final BigDecimal LEAST_MEMORY_LIMIT = BigDecimal.valueOf(1L << 30);

    public static BrokerTemplate of(JsonNode podTemplate) {
        return new BrokerTemplate(podTemplate.path("spec"));
    }

    public String image() {
        return Json.text(broker(), "/image");
    }

    /** The volume, and the path within it, of the brokers' data folder, as in {@code persistence/}. */
    public String dataFolder() {
        return Json.objects(broker().path("volumeMounts")).stream()
                .filter(mount -> Json.text(mount, "/mountPath").matches(PodLayout.DATA_FOLDER + "/?"))
                .map(mount -> Json.text(mount, "/name") + "/" + Json.text(mount, "/subPath"))
                .findFirst()
                .orElse("/");
    }

    /** A pod that has no containers or volumes yet. Its labels are not the brokers', which their Services select. */
    ObjectNode pod() {
        ObjectNode pod = Json.object().put("restartPolicy", "Never").put("terminationGracePeriodSeconds", 10);
        pod.put("automountServiceAccountToken", false).put("enableServiceLinks", false);
        SHARED_FIELDS.forEach(field -> podSpec.optional(field).ifPresent(value -> pod.set(field, value.deepCopy())));
        podSpec.path("affinity")
                .optional("nodeAffinity")
                .ifPresent(nodes -> pod.putObject("affinity").set("nodeAffinity", nodes.deepCopy()));

        ObjectNode context = pod.putObject("securityContext").put("runAsNonRoot", true);
        context.putObject("seccompProfile").put("type", "RuntimeDefault");
        for (JsonNode given : List.of(podSpec.path("securityContext"), broker().path("securityContext"))) {
            Stream.of("runAsUser", "runAsGroup", "fsGroup", "supplementalGroups")
                    .filter(given::has)
                    .forEach(field -> context.set(field, given.path(field).deepCopy()));
        }
        if (context.path("runAsUser").asLong(PodLayout.RABBITMQ_USER) == 0) {
            context.put("runAsUser", PodLayout.RABBITMQ_USER);
        }
        return pod;
    }

    /** A Job may use as much as a broker. Unless it stands in for one, it asks for little, so that it finds room beside one. */
    ObjectNode resources(boolean standsIn) {
        ObjectNode resources = Json.object();
        ObjectNode requests = resources.putObject("requests").put("cpu", "10m").put("memory", "64Mi");
        if (standsIn && broker().at("/resources/requests") instanceof ObjectNode brokers) {
            requests.setAll(brokers.deepCopy().retain("cpu", "memory"));
        }
        JsonNode limits = broker().at("/resources/limits");
        limits.optional("cpu")
                .ifPresent(cpu -> resources.withObjectProperty("limits").set("cpu", cpu));
        Quantities.of(limits.path("memory"))
                .ifPresent(bytes -> resources
                        .withObjectProperty("limits")
                        .put("memory", bytes.max(LEAST_MEMORY_LIMIT).toPlainString()));
        return resources;
    }

    /** The broker's container with only its image, its variables and its files. */
    ObjectNode tools() {
        ObjectNode tools = broker().deepCopy().retain("image", "imagePullPolicy", "env", "envFrom", "volumeMounts");
        tools.withArrayProperty("volumeMounts").removeIf(mount -> !isShared(mount));
        tools.findParents("containerName").forEach(reference -> ((ObjectNode) reference).remove("containerName"));
        return tools;
    }

    List<ObjectNode> sharedVolumes() {
        return Json.objects(podSpec.path("volumes")).stream()
                .filter(volume -> SHARED_VOLUME_TYPES.stream().anyMatch(volume::has))
                .toList();
    }

    /** The override's init containers that prepare files for the broker and touch no data, as one that fetches plugins. */
    List<ObjectNode> preparingContainers() {
        return Json.objects(podSpec.path("initContainers")).stream()
                .filter(container -> !Json.text(container, "/name").equals(PodLayout.SETUP_CONTAINER))
                .filter(container -> !container.has("restartPolicy")
                        && !container.path("volumeMounts").isEmpty())
                .filter(container ->
                        container.path("volumeMounts").valueStream().allMatch(this::isShared))
                .map(ObjectNode::deepCopy)
                .toList();
    }

    private boolean isShared(JsonNode mount) {
        return sharedVolumes().stream().anyMatch(volume -> volume.path("name").equals(mount.path("name")));
    }

    private ObjectNode broker() {
        return Json.named(podSpec.path("containers"), NodeShell.CONTAINER).orElseGet(Json::object);
    }
}
