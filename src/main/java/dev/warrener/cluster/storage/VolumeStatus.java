package dev.warrener.cluster.storage;

import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.math.BigDecimal;
import java.time.Duration;

/** Says which volumes have not grown. One that is merely slow holds nothing up. */
final class VolumeStatus {
    private static final String REASON = "VolumeExpansionFailed";

    /** A storage driver tries again after an error, and often succeeds. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private VolumeStatus() {}

    static StepResult explain(Snapshot snapshot, ClusterModel model) {
        return StepResult.all(ClaimTemplates.of(model).stream()
                .flatMap(template -> snapshot.claimsFrom(ClaimTemplates.nameOf(template)).stream()
                        .filter(claim ->
                                model.names().ordinalOfClaim(claim.name()).orElseThrow() < model.replicas())
                        .map(VolumeClaim::of)
                        .filter(claim -> claim.isGrowing() && claim.failure().isPresent())
                        .map(claim -> explain(snapshot, claim, ClaimTemplates.sizeOf(template)))));
    }

    /** Expansion follows a change of the claim template, so it passes over a claim that is older than the StatefulSet. */
    static StepResult warnOfSmallClaims(Snapshot snapshot, KubeObject statefulSet) {
        String message =
                "Claim %s has %s, and not %s. Raise its request, or raise the size in the spec again to have all claims grown";
        return StepResult.all(ClaimTemplates.in(statefulSet.tree()).stream()
                .flatMap(template -> snapshot.claimsFrom(ClaimTemplates.nameOf(template)).stream()
                        .map(VolumeClaim::of)
                        .filter(VolumeClaim::isBound)
                        .filter(claim -> claim.requestedBytes()
                                        .max(claim.capacityBytes())
                                        .compareTo(ClaimTemplates.sizeOf(template))
                                < 0)
                        .limit(1)
                        .map(claim -> message.formatted(
                                claim.name(), claim.capacity(), Json.text(template, ClaimTemplates.SIZE))))
                .map(text -> StepResult.warn(new StatusReason("ClaimTooSmall", text))));
    }

    private static StepResult explain(Snapshot snapshot, VolumeClaim claim, BigDecimal wanted) {
        VolumeClaim.Failure failure = claim.failure().orElseThrow();
        String what = "Claim %s has not grown from %s to %s: %s. "
                .formatted(claim.name(), claim.capacity(), claim.request(), failure.message());
        StepResult result = claim.capacityBytes().compareTo(wanted) < 0
                ? StepResult.waitFor(StatusReason.stall(
                        REASON,
                        what
                                + "Correct what the storage driver objects to, or lower the size in the spec, at most back to "
                                + claim.capacity()))
                : StepResult.warn(new StatusReason(
                        REASON,
                        what
                                + "It has the size that the spec asks for, but Kubernetes does not let a request go all the"
                                + " way back. To end the attempts, retain the volume and bind it to a new claim"));
        return failure.isFinal() ? result : result.notBefore(failure.since().plus(PATIENCE), snapshot);
    }
}
