package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.MaximumIfChanged;
import dev.warrener.api.Schema.ShapedLike;
import dev.warrener.api.cluster.Overrides.Metadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSetPersistentVolumeClaimRetentionPolicy;
import io.fabric8.kubernetes.api.model.apps.StatefulSetUpdateStrategy;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** {@code spec.override.statefulSet}. */
public record StatefulSetOverride(
        @Doc("Metadata for the StatefulSet.") Metadata metadata,
        @Doc("Changes to the StatefulSet's spec.") Spec spec) {

    public StatefulSetOverride {
        metadata = requireNonNullElse(metadata, Metadata.EMPTY);
        spec = requireNonNullElse(spec, Spec.none());
    }

    static StatefulSetOverride none() {
        return new StatefulSetOverride(Metadata.EMPTY, Spec.none());
    }

    public record Spec(
            @Doc("Takes the place of `spec.replicas`.") @MaximumIfChanged(ClusterSpec.MAX_REPLICAS) @Nullable
            Integer replicas,

            @Doc("Replaces the pod selector. It cannot change after creation.") @Nullable
            LabelSelector selector,

            @Doc("Changes to the pods.") PodTemplate template,

            @Doc("Replaces all claim templates, so it must include one named `persistence`. After creation the sizes"
                    + " can grow. A smaller size or another storage class needs `persistence.replaceVolumes`, and nothing"
                    + " else can change.")
            List<@ShapedLike(ClaimTemplate.class) ObjectNode> volumeClaimTemplates,

            @Doc("Replaces the name of the governing Service, without renaming the headless Service. It cannot change"
                    + " after creation.")
            @Nullable
            String serviceName,

            @Doc("`Parallel` (when absent) or `OrderedReady`. It cannot change after creation.") @Nullable
            String podManagementPolicy,

            @Doc("Hands the replacing of pods to Kubernetes, under this strategy. When absent, the strategy is"
                    + " `OnDelete` and the operator replaces the pods itself.")
            @Nullable
            StatefulSetUpdateStrategy updateStrategy,

            @Doc("How long a pod must be ready before it counts as available.") @Absent.AsZero
            int minReadySeconds,

            @Doc("What becomes of the claims. When absent, they are deleted with the cluster and kept when it is"
                    + " scaled.")
            @Nullable
            StatefulSetPersistentVolumeClaimRetentionPolicy persistentVolumeClaimRetentionPolicy) {

        public Spec {
            template = requireNonNullElse(template, PodTemplate.none());
            volumeClaimTemplates = Absent.asEmpty(volumeClaimTemplates);
            serviceName = Absent.ifEmpty(serviceName);
            podManagementPolicy = Absent.ifEmpty(podManagementPolicy);
        }

        static Spec none() {
            return new Spec(null, null, PodTemplate.none(), List.of(), null, null, null, 0, null);
        }
    }

    public record PodTemplate(
            @Doc("Metadata for the pods.") TemplateMetadata metadata,

            @Doc(
                    "Merged over the generated pod spec as a strategic merge patch: containers, volumes and variables are"
                            + " matched by name. `containers` is required and may be `[]`. An empty `securityContext` removes the"
                            + " generated one. Privileged settings are refused unless the operator's administrator allows them.")
            @ShapedLike(PodSpec.class)
            ObjectNode spec) {

        public PodTemplate {
            metadata = requireNonNullElse(metadata, TemplateMetadata.EMPTY);
            spec = Absent.asEmpty(spec);
        }

        static PodTemplate none() {
            return new PodTemplate(TemplateMetadata.EMPTY, Absent.tree());
        }
    }

    public record TemplateMetadata(
            @Doc("Names a claim template. It has no effect on pods.") @Nullable
            String name,

            @Doc("Has no effect: pods and claims are in the cluster's namespace.") @Nullable
            String namespace,

            @Doc("Labels for each object made from the template.")
            Map<String, String> labels,

            @Doc("Annotations for each object made from the template.")
            Map<String, String> annotations) {

        static final TemplateMetadata EMPTY = new TemplateMetadata(null, null, Map.of(), Map.of());

        public TemplateMetadata {
            name = Absent.ifEmpty(name);
            namespace = Absent.ifEmpty(namespace);
            labels = Absent.asEmpty(labels);
            annotations = Absent.asEmpty(annotations);
        }
    }

    /** The shape of an entry of {@code volumeClaimTemplates}. */
    record ClaimTemplate(
            @Doc("`v1`, if given.") @Nullable String apiVersion,

            @Doc("`PersistentVolumeClaim`, if given.") @Nullable
            String kind,

            @Doc("Metadata for the claims.") @Nullable TemplateMetadata metadata,

            @Doc("The volume that each pod asks for.") @Nullable
            PersistentVolumeClaimSpec spec) {}
}
