package dev.warrener.cluster.step;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.kube.KubeObject;
import java.util.Optional;

/** Deletes a claim whose data is safe elsewhere, which the policy behind {@code spec.deletionProtection} must be told. */
public final class ClaimDeletion {
    private ClaimDeletion() {}

    public static StepResult of(Snapshot snapshot, KubeObject claim, String reason) {
        boolean isProtected = snapshot.isSet("/deletionProtection")
                && !claim.meta().annotation(Annotations.ALLOW_DELETION).equals(Optional.of("true"));
        return StepResult.writeAnnotation(claim, Annotations.ALLOW_DELETION, "true", reason)
                .onlyIf(isProtected)
                .and(StepResult.delete(claim, reason))
                .onlyIf(!claim.meta().deleting());
    }
}
