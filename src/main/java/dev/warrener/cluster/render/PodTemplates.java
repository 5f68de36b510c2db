package dev.warrener.cluster.render;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.api.cluster.StatefulSetOverride;
import dev.warrener.broker.NodeShell;
import dev.warrener.broker.PodLayout;
import dev.warrener.kube.Json;
import dev.warrener.kube.apply.Desired;
import dev.warrener.kube.apply.StrategicMerge;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The brokers' pod template: the generated one, with the user's override merged in. */
public final class PodTemplates {
    /** On the pod template, so that a change of configuration is a change of revision. */
    public static final String CONFIG_HASH = "warrener.dev/config-hash";

    private static final String NO_DEFAULT_SPREAD = "rabbitmq.com/disable-default-topology-spread-constraints";

    private static final String OVERRIDDEN_CONTEXT = "/override/statefulSet/spec/template/spec/securityContext";
    private static final List<String> IDS = List.of("runAsUser", "fsGroup");
    private static final Function<ClusterModel, byte[]> TEMPLATE =
            RenderCache.cached(model -> Json.bytes(render(model)));
    private static final Function<ClusterModel, Map<String, String>> LABELS =
            RenderCache.cached(model -> Json.strings(of(model).at("/metadata/labels")));
    private static final Function<ClusterModel, String> HASH = RenderCache.cached(model -> Desired.digestOf(of(model)));

    /** Marks, in a spec, the IDs that its override does not name as unwanted. The API server keeps no user's null. */
    public static void unsetIds(ObjectNode spec) {
        if (spec.at(OVERRIDDEN_CONTEXT).equals(Json.object())) {
            return;
        }
        ObjectNode context = spec.withObject(OVERRIDDEN_CONTEXT, JsonNode.OverwriteMode.NULLS, false);
        IDS.stream().filter(id -> !context.has(id)).forEach(context::putNull);
    }

    public static ObjectNode of(ClusterModel model) {
        return (ObjectNode) Json.parse(TEMPLATE.apply(model));
    }

    public static Map<String, String> labels(ClusterModel model) {
        return LABELS.apply(model);
    }

    private static ObjectNode render(ClusterModel model) {
        ObjectMeta generated = new ObjectMetaBuilder()
                .withLabels(ChildMetadata.baseLabels(model.names()))
                .addToAnnotations("kubectl.kubernetes.io/default-container", NodeShell.CONTAINER)
                .addToAnnotations(VaultAgent.annotations(model))
                .build();
        StatefulSetOverride.PodTemplate override = model.override().template();
        ObjectMeta metadata = ChildMetadata.overridden(
                generated, override.metadata().labels(), override.metadata().annotations());
        metadata.getAnnotations().put(CONFIG_HASH, ConfigMaps.restartHash(model));
        metadata.getAnnotations().remove(Distribution.MODE);
        if (Distribution.usesTls(model)) {
            metadata.getAnnotations().put(Distribution.MODE, Distribution.modeOf(model));
        }

        ObjectNode template = Json.object();
        template.set("metadata", Json.tree(metadata));
        template.set("spec", overridden(Json.tree(generatedSpec(model)), override.spec()));
        return template;
    }

    public static String hash(ClusterModel model) {
        return HASH.apply(model);
    }

    /** The cluster's annotations that are in effect on its pod template. */
    public static List<String> switches(ClusterModel model) {
        List<String> inEffect = new ArrayList<>();
        if (!spreadsByDefault(model)) {
            inEffect.add(NO_DEFAULT_SPREAD);
        }
        if (model.meta().annotation(PodLifecycle.LEGACY_PROBE).isPresent()) {
            inEffect.add(PodLifecycle.LEGACY_PROBE);
        }
        return inEffect;
    }

    /** Init containers and containers, by the name of their list. */
    public static Map<String, List<ObjectNode>> containersOf(JsonNode podSpec) {
        Map<String, List<ObjectNode>> lists = new LinkedHashMap<>();
        for (String list : List.of("initContainers", "containers", "ephemeralContainers")) {
            lists.put(list, Json.objects(podSpec.path(list)));
        }
        return lists;
    }

    private static PodSpec generatedSpec(ClusterModel model) {
        ClusterSpec spec = model.spec();
        PodSpecBuilder pod = new PodSpecBuilder()
                .withServiceAccountName(model.names().serviceAccount().name())
                .withNewSecurityContext()
                .withFsGroup(0L)
                .withRunAsUser(PodLayout.RABBITMQ_USER)
                .withRunAsNonRoot(true)
                .withNewSeccompProfile(null, "RuntimeDefault")
                .endSecurityContext()
                .withImagePullSecrets(spec.imagePullSecrets())
                .withTerminationGracePeriodSeconds(spec.terminationGracePeriodSeconds())
                .withAffinity(spec.affinity())
                .withTolerations(spec.tolerations())
                .withVolumes(PodVolumes.volumes(model))
                .withInitContainers(Containers.setup(model))
                .withContainers(Containers.broker(model));
        Containers.credentialUpdater(model).ifPresent(pod::addToContainers);
        if (spreadsByDefault(model)) {
            pod.addNewTopologySpreadConstraint()
                    .withTopologyKey("topology.kubernetes.io/zone")
                    .withMaxSkew(1)
                    .withWhenUnsatisfiable("ScheduleAnyway")
                    .withLabelSelector(new LabelSelector(List.of(), ChildMetadata.selector(model.names())))
                    .endTopologySpreadConstraint();
        }
        return pod.build();
    }

    private static boolean spreadsByDefault(ClusterModel model) {
        return !model.meta().annotation(NO_DEFAULT_SPREAD).orElse("").strip().equals("true");
    }

    private static ObjectNode overridden(ObjectNode generated, ObjectNode override) {
        ObjectNode pod = StrategicMerge.merge(generated, override);
        IDS.stream()
                .filter(id -> override.path("securityContext").path(id).isNull())
                .forEach(id -> pod.withObjectProperty("securityContext").remove(id));
        dropSecurityContextIfEmptied(pod, override);
        containersOf(pod)
                .forEach((list, containers) -> containers.forEach(container -> {
                    Json.named(override.path(list), Json.text(container, "/name"))
                            .ifPresent(given -> dropSecurityContextIfEmptied(container, given));
                    EnvOrder.sort(container);
                    outerMountsFirst(container);
                }));
        // Peer discovery and Vault's agent both log in with the token.
        pod.put("automountServiceAccountToken", true);
        // Without this a pod on the host's network cannot resolve its peers.
        if (pod.path("hostNetwork").asBoolean(false) && !pod.has("dnsPolicy")) {
            pod.put("dnsPolicy", "ClusterFirstWithHostNet");
        }
        return pod;
    }

    /** {@code securityContext: {}} is how users hand user and group IDs over to OpenShift. */
    private static void dropSecurityContextIfEmptied(ObjectNode merged, JsonNode override) {
        if (override.path("securityContext") instanceof ObjectNode given && given.isEmpty()) {
            merged.remove("securityContext");
        }
    }

    /** Some runtimes mount in list order, where a later mount of a parent directory would hide the user's. */
    private static void outerMountsFirst(ObjectNode container) {
        List<String> outer = List.of(PodVolumes.HOME, PodVolumes.DATA);
        List<ObjectNode> mounts = new ArrayList<>(Json.objects(container.path("volumeMounts")));
        if (Json.text(container, "/name").equals(NodeShell.CONTAINER)) {
            mounts.sort(Comparator.comparing(mount -> {
                int place = outer.indexOf(Json.text(mount, "/mountPath"));
                return place < 0 ? outer.size() : place;
            }));
            container.putArray("volumeMounts").addAll(mounts);
        }
    }
}
