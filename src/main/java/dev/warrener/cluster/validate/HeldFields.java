package dev.warrener.cluster.validate;

import dev.warrener.api.Refusal;
import java.util.List;

/** Tells the held fields that a restarted pod would lack from those that mean nothing to it. */
public final class HeldFields {
    /** Any other is taken to bear on the pods, so that a new field errs towards holding a restart. */
    private static final List<String> APART_FROM_PODS = List.of(
            "spec.autoEnableAllFeatureFlags",
            "spec.disruptionBudget",
            "spec.override.service",
            "spec.override.statefulSet.metadata",
            "spec.override.statefulSet.spec.persistentVolumeClaimRetentionPolicy",
            "spec.override.statefulSet.spec.podManagementPolicy",
            "spec.override.statefulSet.spec.replicas",
            "spec.override.statefulSet.spec.selector",
            "spec.override.statefulSet.spec.volumeClaimTemplates",
            "spec.persistence.storage",
            "spec.persistence.storageClassName",
            "spec.replicas",
            "spec.scaling",
            "spec.service",
            "spec.skipPostDeploySteps");

    private HeldFields() {}

    /** Their paths. */
    public static List<String> affectingPods(List<Refusal> held) {
        return held.stream()
                .map(Refusal::field)
                .filter(field -> APART_FROM_PODS.stream().noneMatch(parent -> isWithin(field, parent)))
                .distinct()
                .toList();
    }

    private static boolean isWithin(String field, String parent) {
        return field.equals(parent) || field.startsWith(parent + ".") || field.startsWith(parent + "[");
    }
}
