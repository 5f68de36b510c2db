package dev.warrener.cluster.validate;

import static java.util.function.Predicate.not;

import dev.warrener.api.Refusal;
import java.util.List;
import java.util.stream.Stream;

/** Tells the held fields that a restarted pod would lack from those that mean nothing to it. */
public final class HeldFields {
    /** Any other field is taken to affect the pods, so that a new field errs towards holding a restart. */
    private static final List<String> APART_FROM_PODS = List.of(
            "spec.autoEnableAllFeatureFlags",
            "spec.deletionProtection",
            "spec.disruptionBudget",
            "spec.networkPolicy",
            "spec.override.service",
            "spec.override.statefulSet.metadata",
            "spec.override.statefulSet.spec.persistentVolumeClaimRetentionPolicy",
            "spec.override.statefulSet.spec.podManagementPolicy",
            "spec.override.statefulSet.spec.replicas",
            "spec.override.statefulSet.spec.selector",
            "spec.override.statefulSet.spec.volumeClaimTemplates",
            "spec.persistence.replaceVolumes",
            "spec.persistence.storage",
            "spec.persistence.storageClassName",
            "spec.replicas",
            "spec.restore",
            "spec.scaling",
            "spec.service",
            "spec.skipPostDeploySteps",
            "spec.tenants");

    /** The paths of the held fields that affect the pods. */
    public static List<String> affectingPods(List<Refusal> held) {
        Stream<String> fields = held.stream().map(Refusal::field).distinct();
        return fields.filter(not(HeldFields::isApartFromPods)).toList();
    }

    static boolean isApartFromPods(String field) {
        return APART_FROM_PODS.stream()
                .anyMatch(parent -> (field + ".").startsWith(parent + ".") || field.startsWith(parent + "["));
    }
}
