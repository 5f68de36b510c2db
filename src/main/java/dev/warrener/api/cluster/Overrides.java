package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.ShapedLike;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * {@code spec.override}. What is merged into a generated object stays a JSON tree, because typed models drop the empty
 * lists and maps that carry meaning here. The trees are mutable: copy one before changing it.
 */
public record Overrides(
        @Doc("Changes to the StatefulSet.") StatefulSetOverride statefulSet,
        @Doc("Changes to the client Service.") ServiceOverride service) {

    public Overrides {
        statefulSet = requireNonNullElse(statefulSet, StatefulSetOverride.none());
        service = requireNonNullElse(service, ServiceOverride.none());
    }

    static Overrides none() {
        return new Overrides(StatefulSetOverride.none(), ServiceOverride.none());
    }

    public record ServiceOverride(
            @Doc("Metadata for the Service.") Metadata metadata,

            @Doc("Merged over the generated spec. Ports are matched by `port`.") @ShapedLike(ServiceSpec.class)
            ObjectNode spec) {

        public ServiceOverride {
            metadata = requireNonNullElse(metadata, Metadata.EMPTY);
            spec = Absent.asEmpty(spec);
        }

        static ServiceOverride none() {
            return new ServiceOverride(Metadata.EMPTY, Absent.tree());
        }
    }

    public record Metadata(
            @Doc("Merged by key over the generated labels.") Map<String, String> labels,

            @Doc("Merged by key over the generated annotations.")
            Map<String, String> annotations) {

        static final Metadata EMPTY = new Metadata(Map.of(), Map.of());

        public Metadata {
            labels = Absent.asEmpty(labels);
            annotations = Absent.asEmpty(annotations);
        }
    }
}
