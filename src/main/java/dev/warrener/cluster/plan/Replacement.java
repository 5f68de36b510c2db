package dev.warrener.cluster.plan;

import static java.util.Objects.requireNonNull;

import dev.warrener.cluster.admit.Packed;
import dev.warrener.cluster.admit.Policy;
import dev.warrener.cluster.admit.Privilege;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A StatefulSet that is being replaced for the sake of its claim templates. It is stored on the cluster before the old
 * one is deleted, so that whoever comes next can put it back exactly as it was, other writers' fields included.
 *
 * @param managedFields who owned which field of the old one
 */
record Replacement(String oldUid, ObjectNode successor, ArrayNode managedFields) {
    static final String ANNOTATION = "warrener.dev/replacing-statefulset";

    Replacement {
        requireNonNull(oldUid);
        requireNonNull(successor);
        requireNonNull(managedFields);
    }

    static Optional<Replacement> storedOn(KubeObject cluster, Policy policy) {
        return cluster.meta()
                .annotation(ANNOTATION)
                .flatMap(text -> Packed.unpack(text, Replacement.class))
                .filter(stored -> stored.isTrusted(cluster, policy));
    }

    /** Users can edit the annotation, so it gets no more trust than an override. */
    boolean isTrusted(KubeObject cluster, Policy policy) {
        Names names = Names.of(cluster.ref());
        KubeObject statefulSet = KubeObject.of(Kind.STATEFUL_SET, successor);
        return statefulSet.ref().equals(names.statefulSet())
                && statefulSet.meta().isControlledBy(cluster)
                && Privilege.forbiddenIn(successor.at("/spec/template/spec"), names, policy.allowedPrivileges())
                        .isEmpty();
    }
}
