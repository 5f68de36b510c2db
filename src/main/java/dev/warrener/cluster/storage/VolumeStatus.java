package dev.warrener.cluster.storage;

import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.VolumeResize;
import dev.warrener.kube.Json;
import java.math.BigDecimal;
import java.time.Duration;
import tools.jackson.databind.node.ObjectNode;

/** Says which volumes have not grown. One that is merely slow holds nothing up. */
final class VolumeStatus {
    private static final String REASON = "VolumeExpansionFailed";

    /** A storage driver tries again after an error, and often succeeds. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    static StepResult explain(Snapshot snapshot, ClusterModel model) {
        return StepResult.all(ClaimTemplates.of(model).stream()
                .flatMap(template -> snapshot.claimsFrom(ClaimTemplates.nameOf(template)).stream()
                        .filter(claim -> snapshot.ordinalOf(claim) < model.replicas())
                        .map(claim -> explain(snapshot, VolumeClaim.of(claim), template))));
    }

    /** Expansion follows a change of the claim template, so it skips a claim that is older than the StatefulSet. */
    static StepResult warnOfSmallClaims(Snapshot snapshot, StatefulSetView statefulSet) {
        if (snapshot.status().volumeMove() != null) {
            return StepResult.NONE;
        }
        return StepResult.all(statefulSet.claimTemplates().stream().map(found -> warnOfSmallClaim(snapshot, found)));
    }

    private static StepResult warnOfSmallClaim(Snapshot snapshot, ObjectNode template) {
        BigDecimal wanted = ClaimTemplates.sizeOf(template);
        String size = Json.text(template, ClaimTemplates.SIZE);
        String message =
                "Claim %s has %s, and not %s. Raise its request, or raise the size in the spec again to have all claims grown";
        return StepResult.all(VolumeResize.boundClaims(ClaimTemplates.nameOf(template), snapshot)
                .filter(claim ->
                        claim.requestedBytes().max(claim.capacityBytes()).compareTo(wanted) < 0)
                .limit(1)
                .map(claim ->
                        StepResult.warn("ClaimTooSmall", message.formatted(claim.name(), claim.capacity(), size))));
    }

    private static StepResult explain(Snapshot snapshot, VolumeClaim claim, ObjectNode template) {
        if (!claim.isGrowing() || claim.failure().isEmpty()) {
            return StepResult.NONE;
        }
        VolumeClaim.Failure failure = claim.failure().get();
        String what = "Claim %s has not grown from %s to %s: %s. "
                .formatted(claim.name(), claim.capacity(), claim.request(), failure.message());
        String ifTooSmall =
                "Correct what the storage driver objects to, or lower the size in the spec, at most back to ";
        String otherwise = "It has the size that the spec asks for, but Kubernetes does not let a request go all the"
                + " way back. To end the attempts, retain the volume and bind it to a new claim";
        StepResult result = claim.capacityBytes().compareTo(ClaimTemplates.sizeOf(template)) < 0
                ? StepResult.stall(REASON, what + ifTooSmall + claim.capacity())
                : StepResult.warn(REASON, what + otherwise);
        return failure.isFinal() ? result : result.notBefore(failure.since().plus(PATIENCE), snapshot);
    }
}
