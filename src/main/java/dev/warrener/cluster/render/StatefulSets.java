package dev.warrener.cluster.render;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.cluster.Overrides;
import dev.warrener.api.cluster.StatefulSetOverride;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.apply.Desired;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSetPersistentVolumeClaimRetentionPolicy;
import io.fabric8.kubernetes.api.model.apps.StatefulSetUpdateStrategy;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import tools.jackson.databind.node.ObjectNode;

/** The StatefulSet that runs the brokers. */
public final class StatefulSets {
    private static final List<String> FIXED_AT_CREATION =
            List.of("serviceName", "selector", "podManagementPolicy", "volumeClaimTemplates");
    private static final BiFunction<ClusterModel, Optional<ObjectNode>, Desired> DESIRED = RenderCache.cachedByInput(
            (model, fixed) -> Desired.of(Kind.STATEFUL_SET, body(model, fixed, model.replicas())));

    /** What cannot change is taken from the existing StatefulSet, if there is one. */
    public static Desired of(ClusterModel model, Optional<ObjectNode> existing) {
        return DESIRED.apply(model, existing.map(StatefulSets::fixedPartOf));
    }

    /** A copy of the existing StatefulSet that has only the fields which {@link #body} takes from it. */
    public static ObjectNode fixedPartOf(ObjectNode existing) {
        ObjectNode fixed = Json.object();
        FIXED_AT_CREATION.forEach(field -> existing.path("spec")
                .optional(field)
                .ifPresent(value -> fixed.withObjectProperty("spec").set(field, value.deepCopy())));
        return fixed;
    }

    /** The StatefulSet with that many replicas, which differs from the spec's count while the cluster is scaled. */
    public static ObjectNode body(ClusterModel model, Optional<ObjectNode> existing, int replicas) {
        ObjectNode statefulSet = Json.tree(withoutTemplates(model));
        ObjectNode spec = statefulSet.withObjectProperty("spec").put("replicas", replicas);
        spec.set("template", PodTemplates.of(model));
        spec.putArray("volumeClaimTemplates").addAll(ClaimTemplates.of(model));
        existing.ifPresent(live -> FIXED_AT_CREATION.forEach(
                field -> spec.set(field, live.path("spec").get(field))));
        // The policy is meant for nodes that have left. At zero they have only stopped, and hold all the data.
        if (replicas == 0) {
            spec.withObjectProperty("persistentVolumeClaimRetentionPolicy").put("whenScaled", "Retain");
        }
        return statefulSet;
    }

    private static StatefulSet withoutTemplates(ClusterModel model) {
        Names names = model.names();
        StatefulSetOverride.Spec override = model.override();
        Overrides.Metadata metadata = model.spec().override().statefulSet().metadata();
        return new StatefulSetBuilder()
                .withMetadata(ChildMetadata.overridden(
                        ChildMetadata.of(model, names.statefulSet()), metadata.labels(), metadata.annotations()))
                .withNewSpec()
                .withServiceName(requireNonNullElse(
                        override.serviceName(), names.headlessService().name()))
                .withSelector(requireNonNullElse(
                        override.selector(), new LabelSelector(List.of(), ChildMetadata.selector(names))))
                .withPodManagementPolicy(requireNonNullElse(override.podManagementPolicy(), "Parallel"))
                .withUpdateStrategy(
                        requireNonNullElse(override.updateStrategy(), new StatefulSetUpdateStrategy(null, "OnDelete")))
                .withMinReadySeconds(override.minReadySeconds() == 0 ? null : override.minReadySeconds())
                .withPersistentVolumeClaimRetentionPolicy(requireNonNullElse(
                        override.persistentVolumeClaimRetentionPolicy(),
                        new StatefulSetPersistentVolumeClaimRetentionPolicy("Retain", "Retain")))
                .endSpec()
                .build();
    }
}
